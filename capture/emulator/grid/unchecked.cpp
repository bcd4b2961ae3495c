// A launch that is known to take the paths and addresses of a checked one.
//
// It has no race, so its blocks run in lockstep and in any order. One that lockstep gives up on,
// as when it stores a NaN, is interpreted for what its values may show.
#include <limits>
#include <numeric>

#include "capture/emulator/grid/batch.hpp"

namespace warpwatch::emulator {

void Grid::run_unchecked() {
  Batch batch(*this);
  batch.allow_lockstep(std::numeric_limits<std::uint64_t>::max());
  const bool has_atomics = launch_->program->has_blind_atomics;
  std::uint64_t turn = 0;
  std::vector<std::size_t> order, left;
  while (batch.advance()) {
    const std::size_t started =
        batch.share_out(batch.size(), [&](std::uint32_t worker, std::size_t at) {
          BatchEntry& entry = batch[at];
          batch.run_in_lockstep(worker, entry, entry.writes);
          if (entry.is_signed && !has_atomics) entry.writes.apply();
          batch.report_progress(worker, at);
        });
    if (*launch_->stop) return;

    left.clear();
    for (std::size_t at = 0; at < started; ++at) {
      if (batch[at].is_signed && batch.work_out_atomics(at)) {
        batch.accept(at);
      } else if (has_atomics) {
        batch.interpret(runner(0), at);
        runner(0).submit_uncounted(turn++);
      } else {
        left.push_back(at);
      }
    }
    turn += batch.share_out(left.size(), [&](std::uint32_t worker, std::size_t nth) {
      batch.interpret(runner(worker), left[nth]);
      runner(worker).submit_uncounted(turn + nth);
    });
    if (*launch_->stop) return;
    order.resize(started);
    std::iota(order.begin(), order.end(), 0);
    batch.settle(order);
  }
}

}  // namespace warpwatch::emulator
