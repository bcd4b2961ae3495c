// Tells whether a launch does to its arrays what an earlier one did to others.
#pragma once

#include <optional>
#include <span>

#include "analysis/checks/checker.hpp"
#include "capture/emulator/lockstep/steps.hpp"
#include "capture/emulator/machine/memory.hpp"

namespace warpwatch::emulator {

/// Rewrites `then`, the earlier launch's arguments, so that each pointer to an array of `record`
/// points as far into the array that `now` has in its place. Gives the arrays that it replaced;
/// nothing if two have become one, one has become two, or their sizes differ.
std::optional<analysis::Renaming> rename_arrays(const trace::Trace& trace, DeviceMemory& memory,
                                                const analysis::LaunchRecord& record,
                                                std::span<const StackRange> pointers,
                                                std::vector<std::uint8_t>& then,
                                                std::span<const std::uint8_t> now);

}  // namespace warpwatch::emulator
