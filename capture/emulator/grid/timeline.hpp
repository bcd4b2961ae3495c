// Gives a launch that has run its place in modelled time.
//
// The order in which its warps and blocks ran exists to show races, and follows the seed. Its time
// follows from its counts alone.
#pragma once

#include <span>
#include <vector>

#include "analysis/time/time_model.hpp"
#include "capture/emulator/grid/sm_pool.hpp"

namespace warpwatch::emulator {

class Timeline {
 public:
  /// `lengths` are those of the first blocks, beside each other. `spans` come in the times of the
  /// order that was run, and leave in modelled time.
  trace::TimeSpan place(const LaunchContext& launch, Nanoseconds earliest,
                        const analysis::Timing& timing, std::span<const float> lengths,
                        std::vector<trace::BlockSpan>& spans);

 private:
  SmPool sms_{0};
  /// When the last block so far ends.
  Cycles busy_until_ = 0;
};

}  // namespace warpwatch::emulator
