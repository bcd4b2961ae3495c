#include "capture/emulator/grid/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warpwatch::emulator {
namespace {

struct Stretch {
  Cycles start = std::numeric_limits<Cycles>::max(), end = 0;
};

Stretch deal(SmPool& sms, const LaunchContext& launch, Cycles earliest,
             std::span<const float> lengths, double scale, std::span<trace::BlockSpan> spans) {
  Stretch all;
  sms.open(launch, earliest);
  for (trace::BlockIndex block = 0; block < launch.grid.count(); ++block) {
    const Seat seat = sms.take();
    const Cycles end =
        seat.free + std::max<Cycles>(std::llround(scale * lengths[block % lengths.size()]), 2);
    if (block < spans.size()) {
      spans[block] = {{hardware::to_nanoseconds(seat.free), hardware::to_nanoseconds(end)},
                      seat.sm};
    }
    all = {std::min(all.start, seat.free), std::max(all.end, end)};
    sms.give_back(seat, end);
  }
  sms.close();
  return all;
}

void fit_into(trace::TimeSpan room, std::span<trace::BlockSpan> spans) {
  trace::TimeSpan all = spans.front().time;
  for (const trace::BlockSpan& span : spans) {
    all = {std::min(all.start, span.time.start), std::max(all.end, span.time.end)};
  }
  const double scale = static_cast<double>(room.duration()) / static_cast<double>(all.duration());
  for (trace::BlockSpan& span : spans) {
    for (Nanoseconds* time : {&span.time.start, &span.time.end}) {
      *time = room.start + std::llround(scale * static_cast<double>(*time - all.start));
    }
  }
}

}  // namespace

trace::TimeSpan Timeline::place(const LaunchContext& launch, Nanoseconds earliest,
                                const analysis::Timing& timing, std::span<const float> lengths,
                                std::vector<trace::BlockSpan>& spans) {
  const Cycles first = hardware::to_cycles(earliest) + 2;
  const auto tail = static_cast<Cycles>(timing[analysis::Limit::kLaunch]);
  SmPool empty(0);
  const double scale = (timing.cycles - static_cast<double>(tail)) /
                       static_cast<double>(deal(empty, launch, 0, lengths, 1, {}).end);
  // Blocks that signal to each other, or ask where they are, are shown in the order that they ran.
  const bool is_alone = busy_until_ <= first;
  const bool has_run = !spans.empty() && spans[0].time != trace::TimeSpan{};
  const bool keeps_order = launch.program->shares_memory_between_blocks() && is_alone && has_run &&
                           spans.size() == launch.grid.count();
  const Stretch blocks = deal(sms_, launch, first, lengths, scale,
                              keeps_order ? std::span<trace::BlockSpan>() : spans);
  busy_until_ = std::max(busy_until_, blocks.end);
  const Nanoseconds start = hardware::to_nanoseconds(blocks.start);
  if (keeps_order) fit_into({start, hardware::to_nanoseconds(blocks.end)}, spans);
  return {start, start + hardware::to_nanoseconds(blocks.end - blocks.start + tail)};
}

}  // namespace warpwatch::emulator
