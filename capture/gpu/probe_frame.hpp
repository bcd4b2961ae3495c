// The PTX that sets a thread's log up, carries it across calls and closes it.
//
// Probes have no branches, so the program's basic blocks stay as they were, and with them which
// lanes run together and which multiplications and additions ptxas may fuse.
#pragma once

#include <string>
#include <vector>

#include "trace/ptx/module.hpp"
#include "trace/site.hpp"
#include "trace/warp.hpp"

namespace warpwatch::gpu {

/// The declarations of the parameters appended to kernels and to device functions.
std::string kernel_parameter();
std::string function_parameter(std::string_view name);

inline constexpr std::string_view kStateParameter = "warpwatch_state";
inline constexpr std::uint32_t kLogStateBytes = 32;

inline constexpr std::uint32_t kMostLoadsHeld = 4;

/// The registers that all probes use.
std::string probe_registers();

/// Leaves the thread's linear number in %ww_thread and its block's in %ww_block, and reports the
/// addresses of `symbols` if the argument has a place for them. That place is left in %ww_d0.
std::string locate(const std::vector<const ptx::Variable*>& symbols);
std::string load_screen_board(std::string_view into);

/// Does that too, records the block's start, and finds the thread's log.
/// `named_blocks`, if any, take the place of the even spread.
std::string open_log(const std::vector<const ptx::Variable*>& symbols,
                     const std::vector<trace::BlockIndex>& named_blocks);

/// Records the block's end and the thread's summary, in the lanes where %ww_guard is true.
std::string close_log();

/// Ends the thread if it has no log and the argument says that only logged blocks run.
std::string leave_if_unwanted();
/// Lets the host see the log so far, and that the thread has come to this site.
std::string publish_log(trace::SiteId id, const trace::Site& site);
/// Runs `probes`, and then takes back the room that their records took.
std::string undone_after(std::string_view probes);

/// A function may have only one result, so the log's state goes to a callee and back through
/// local memory. A kernel with calls makes that place; a callee is given its address.
std::string make_state_place(std::uint32_t bytes);
std::string receive_state();
std::string store_state();
std::string load_state();

}  // namespace warpwatch::gpu
