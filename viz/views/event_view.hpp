// A view whose steps are some events of one block, such as one warp's matrix instructions.
#pragma once

#include <algorithm>

#include "viz/views/view.hpp"

namespace warpwatch::viz {

class EventView : public View {
 public:
  std::string progress(std::size_t step) const override {
    return std::to_string(step) + " / " + std::to_string(steps());
  }
  std::optional<Instant> instant(std::size_t step) const override {
    return instant_of(trace_, block_, index_of(step));
  }
  std::optional<std::size_t> step_at(const Instant& instant) const override {
    const auto event = event_at(trace_, block_, instant);
    if (!event) return {};
    return std::ranges::upper_bound(events_, *event) - events_.begin();
  }

 protected:
  EventView(const Subject& subject, const trace::BlockLog& block)
      : trace_(subject.trace), words_(subject.words), block_(block) {}

  /// Before the first step, it is the first event too.
  trace::EventIndex index_of(std::size_t step) const {
    return events_[std::max<std::size_t>(step, 1) - 1];
  }
  const trace::WarpEvent& event_of(std::size_t step) const { return block_.events[index_of(step)]; }

  const trace::Trace& trace_;
  const Catalog& words_;
  const trace::BlockLog& block_;
  /// Rising, and never empty.
  std::vector<trace::EventIndex> events_;
};

}  // namespace warpwatch::viz
