#include "viz/views/view.hpp"

#include <algorithm>
#include <utility>

#include "analysis/analysis.hpp"
#include "analysis/models/lane_event.hpp"
#include "viz/scene/widgets.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

class EmptyView : public View {
 public:
  EmptyView(RichText caption, std::string reason, std::optional<RunCommand> remedy)
      : reason_(std::move(reason)), remedy_(remedy) {
    story_.empty = true;
    story_.least_width = 600;
    add_moment(0, "", std::move(caption));
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& /*cursor*/) const override {
    constexpr float kLineHeight = 40;
    const TextStyle style{26, Face::kRegular, Role::kSecondary, Align::kCentre, stage.w * 0.7F};
    const auto lines = canvas.wrap({{reason_}}, style);
    Point at{stage.centre().x, stage.centre().y - kLineHeight * lines.size() / 2};
    for (const RichText& line : lines) {
      canvas.text(at, line, style);
      at.y += kLineHeight;
    }
    if (remedy_) {
      const std::string label =
          canvas.words()(remedy_ == RunCommand::kAsWritten ? "frame.as_written" : "frame.run");
      draw_button(canvas, Rect::around({at.x, at.y + 30}, button_width(canvas, label), 44), label,
                  *remedy_);
    }
  }

 private:
  std::string reason_;
  std::optional<RunCommand> remedy_;
};

}  // namespace

void View::add_moment(std::size_t step, std::string label, RichText caption) {
  auto& moments = story_.moments;
  auto place = std::ranges::lower_bound(moments, step, {}, &Moment::step);
  if (place == moments.end() || place->step != step) place = moments.emplace(place);
  *place = {step, std::move(label), std::move(caption)};
}

const Moment& moment_at(const Story& story, double position) {
  const auto next = std::ranges::upper_bound(story.moments, static_cast<std::size_t>(position), {},
                                             &Moment::step);
  return next == story.moments.begin() ? *next : *(next - 1);
}

RichText caption_at(const View& view, std::size_t step) {
  return view.live_caption(step).value_or(
      moment_at(view.story(), static_cast<double>(step)).caption);
}

std::unique_ptr<View> empty_view(RichText caption, std::string reason,
                                 std::optional<RunCommand> remedy) {
  return std::make_unique<EmptyView>(std::move(caption), std::move(reason), remedy);
}

std::unique_ptr<View> no_events_view(const Subject& subject) {
  const trace::Trace& trace = subject.trace;
  const auto refused = std::ranges::find_if(
      trace.launches, [&](const trace::Launch& launch) { return !trace.has_started(launch); });
  std::string reason = subject.words("view.no_events.not_logged");
  if (trace.launches.empty()) {
    reason = subject.words("view.no_events.no_launch");
  } else if (trace.options.probes != trace::Probes::kAll) {
    reason = subject.words("view.no_events.not_probed");
  } else if (trace.blocks.empty() && refused != trace.launches.end()) {
    const trace::HostCall& call = trace.calls[refused->call];
    reason = subject.words("view.no_events.refused", {{"line", call.line}, {"error", call.error}});
  } else if (trace.blocks.empty()) {
    reason = subject.words("view.no_events.lost");
  }
  return empty_view(rich(subject.words, "view.no_events.caption"), reason);
}

std::vector<const trace::Finding*> findings_in_turn(const Subject& subject) {
  std::vector<const trace::Finding*> findings;
  for (const trace::Finding& finding : subject.findings) {
    if (!finding.witnesses.empty()) findings.push_back(&finding);
  }
  std::ranges::stable_partition(findings, [&](const trace::Finding* finding) {
    return finding->witnesses[0].line == subject.selection.line;
  });
  return findings;
}

std::vector<const trace::BlockLog*> selected_blocks(const Subject& subject) {
  std::vector<const trace::BlockLog*> blocks;
  for (const trace::BlockLog& block : subject.trace.blocks) {
    if (!block.events.empty() && subject.selection.launch.value_or(block.launch) == block.launch &&
        subject.selection.block.value_or(block.block) == block.block) {
      blocks.push_back(&block);
    }
  }
  const auto is_asked_for = [&](const trace::BlockLog* block) {
    return std::ranges::count(subject.trace.options.blocks, block->block) > 0;
  };
  if (std::ranges::any_of(blocks, is_asked_for)) std::erase_if(blocks, std::not_fn(is_asked_for));
  return blocks;
}

Instant instant_of(const trace::Trace& trace, const trace::BlockLog& block,
                   trace::EventIndex event) {
  return {static_cast<std::int64_t>(analysis::event_time(trace, block, event)), &block, event};
}

std::optional<trace::EventIndex> event_at(const trace::Trace& trace, const trace::BlockLog& block,
                                          const Instant& instant) {
  if (instant.block == &block) return instant.event;
  const auto span = trace.span_of(block);
  if (!span || block.events.empty() || instant.time < span->start || instant.time >= span->end) {
    return {};
  }
  const auto clock = static_cast<std::uint64_t>(
      analysis::clock_at(trace, block, static_cast<double>(instant.time)));
  const auto next = std::ranges::upper_bound(block.events, clock, {}, &trace::WarpEvent::clock);
  return std::max<trace::EventIndex>(next - block.events.begin(), 1) - 1;
}

}  // namespace warpwatch::viz
