// Decides how much of each launch is logged on the GPU, and how much of that the trace keeps.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "capture/gpu/log_format.hpp"
#include "trace/host.hpp"

namespace warpwatch::gpu {

/// The logs of one launch and where they lie within its piece of GPU memory.
struct LogShape {
  std::uint32_t slots = 0, warps = 0, capacity = 0;
  std::uint64_t symbol_count = 0;

  std::uint64_t summaries_offset() const;
  std::uint64_t log_offset(std::uint32_t slot, std::uint32_t warp) const;
  std::uint64_t bytes() const { return log_offset(slots, 0); }
};

/// How long a log gets is only known afterwards, so a kernel with a loop gets long logs for few
/// blocks. `wanted` is how many blocks to log if `room` bytes allow.
LogShape shape_logs(const KernelPlan& plan, trace::Dim3 block, std::uint64_t wanted,
                    std::uint64_t room);

/// The first, the last and an even spread of the slots, as many as fit the allowance.
std::vector<std::uint32_t> slots_to_keep(const std::vector<std::uint64_t>& slot_bytes,
                                         std::uint64_t allowance);

/// Shares a run's log bytes among its launches. A kernel's first launch gets the most.
class TraceBudget {
 public:
  std::vector<std::uint32_t> keep(trace::KernelId kernel,
                                  const std::vector<std::uint64_t>& slot_bytes, bool were_named);

 private:
  std::uint64_t remaining_ = 96 << 20;
  std::map<trace::KernelId, std::uint64_t> launches_;
};

/// Hands out pieces of a buffer, which come back in any order.
class Arena {
 public:
  explicit Arena(std::uint64_t bytes = 0) : taken_{{bytes, 0}} {}

  std::uint64_t largest_gap() const { return find_largest_gap().second; }
  /// The offset of a piece no larger than `largest_gap`.
  std::uint64_t take(std::uint64_t bytes);
  void give_back(std::uint64_t offset) { taken_.erase(offset); }

 private:
  std::pair<std::uint64_t, std::uint64_t> find_largest_gap() const;

  /// Sizes by offset, with an empty piece at the end.
  std::map<std::uint64_t, std::uint64_t> taken_;
};

}  // namespace warpwatch::gpu
