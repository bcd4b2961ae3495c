#include "viz/views/streams/streams.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "viz/text/run_title.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/axis.hpp"
#include "viz/views/streams/graph.hpp"
#include "viz/views/streams/host.hpp"
#include "viz/views/streams/tracks.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kTrackNameColumn = 156, kHighestTrack = 56, kHighestLoneTrack = 80,
                kTimeAxisHeight = 56, kSectionHeight = 44;

/// What the run is held against: another run, or else its own work laid end to end, which is no
/// serial run, since operations that overlap slow each other. With no overlap it has no tracks.
struct Baseline {
  std::vector<TimeTrack> tracks;
  std::int64_t duration;
  bool is_real;
};

Baseline baseline_for(const Subject& subject, const analysis::Burst& burst) {
  const auto bursts =
      subject.earlier ? analysis::find_bursts(*subject.earlier) : std::vector<analysis::Burst>();
  if (bursts.empty() && burst.peak < 2) return {{}, burst.end_to_end, false};
  if (bursts.empty()) {
    return {packed_tracks(subject.trace, subject.words, burst, burst.span.start, true),
            burst.end_to_end, false};
  }
  const analysis::Burst& other = analysis::main_burst(bursts);
  return {packed_tracks(*subject.earlier, subject.words, other, burst.span.start, false),
          other.span.duration(), true};
}

class StreamsView : public View {
 public:
  StreamsView(const Subject& subject, analysis::Burst burst)
      : trace_(subject.trace),
        words_(subject.words),
        burst_(std::move(burst)),
        baseline_(baseline_for(subject, burst_)),
        host_(host_track(trace_, words_, burst_)),
        streams_(stream_tracks(trace_, words_, burst_)),
        engines_(engine_tracks(trace_, words_, burst_)) {
    name_rows(subject);
    find_steps();
    ranges_ =
        range_tracks(trace_, words_, {static_cast<std::int64_t>(times_.front()), burst_.span.end});
    find_lines();
    const bool emulated = trace_.device().kind == trace::DeviceKind::kEmulator;
    story_.footnote =
        words_(emulated                                       ? "streams.footnote.modelled"
               : trace_.options.probes == trace::Probes::kAll ? "streams.footnote.stretched"
                                                              : "streams.footnote.timed");
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    Rect area = stage.inset(kPadding, 0);
    const double now =
        std::lerp(times_[cursor.done()], times_[std::min(cursor.done() + 1, steps())],
                  cursor.position - static_cast<double>(cursor.done()));
    const double start = burst_.span.start;
    const double end = start + std::max(baseline_.duration, burst_.span.duration());
    const Axis axis =
        Axis{times_.front(), end, area.x + name_column(), area.right()}.zoomed(cursor.zoom);
    canvas.hotspot(Rect::between(axis.left, area.y, axis.right, area.bottom()), Timeline{});

    const Rect foot = area.cut_bottom(kTimeAxisHeight);
    const bool has_baseline = !baseline_.tracks.empty();
    const float room =
        area.h - kHeadingHeight - kSectionHeight - (has_baseline ? kHeadingHeight + 12 : 0);
    const std::size_t full_rows = baseline_.tracks.size() + ranges_.size() + 1 + engines_.size();
    const float height = std::clamp(room / (full_rows + streams_.size()), 26.F,
                                    has_baseline ? kHighestTrack : kHighestLoneTrack);
    const double until = cursor.hide_future ? now : HUGE_VAL;
    Rect heading = area.cut_top(kHeadingHeight);
    draw_aspect_buttons(canvas, heading, story_);
    if (has_baseline) {
      draw_title(canvas, heading, upper_, baseline_.duration, cursor);
      for (const TimeTrack& track : baseline_.tracks) {
        draw_track(canvas, area.cut_top(height), track, axis, baseline_.is_real ? now : -HUGE_VAL,
                   until);
      }
      draw_divider(canvas, stage, area.cut_top(12).bottom());
      heading = area.cut_top(kHeadingHeight);
    }
    draw_title(canvas, heading, lower_, burst_.span.duration(), cursor);

    const float stream_height = std::min(height, (room - height * full_rows) / streams_.size());
    const Rect rows{area.x, area.y, area.w, foot.y - area.y};
    if (axis.shows(now)) draw_playhead(canvas, axis.x(now), rows.y - 6, rows.bottom() + 8);
    for (const TimeTrack& ranges : ranges_) {
      draw_track(canvas, area.cut_top(height), ranges, axis, now, until);
    }
    draw_track(canvas, area.cut_top(height), host_, axis, now, until);
    const std::size_t interval = label_interval(stream_height);
    for (std::size_t i = 0; i < streams_.size(); ++i) {
      draw_track(
          canvas, area.cut_top(stream_height), streams_[i], axis, now, until,
          i % interval == interval / 2 && (i + interval / 2 < streams_.size() || interval == 1));
    }
    const Rect section = area.cut_top(kSectionHeight);
    canvas.text({section.x, section.y + 28}, words_("streams.by_engine"), kStrongLabel);
    for (const TimeTrack& engine : engines_) {
      draw_track(canvas, area.cut_top(height), engine, axis, now, until);
    }
    if (!cursor.hide_future) draw_saving(canvas, rows, axis);
    draw_time_axis(canvas, foot, axis, start, now, cursor.hide_future);
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    return step == 0 || step == steps() ? std::nullopt : std::optional(caption_at(times_[step]));
  }

  SourceMarks marks(std::size_t step) const override {
    const TimeBar* call = host_.bar_at(times_[step]);
    if (!call) return {};
    const Role role = call->role == Role::kWaiting ? Role::kWaiting : Role::kRunning;
    return {{{call->line, words_("view.host"), role}}, call->line, role};
  }

  std::string progress(std::size_t step) const override {
    const TimeUnit unit = time_unit(words_, burst_.span.duration());
    const std::string whole = duration_text(words_, burst_.span.duration());
    const std::size_t point = whole.find('.');
    const int decimals =
        point == std::string::npos ? 0 : static_cast<int>(whole.find(' ') - point - 1);
    return decimal(std::max(0., times_[step] - burst_.span.start) / unit.nanoseconds, decimals) +
           " / " + whole;
  }

  std::optional<Instant> instant(std::size_t step) const override {
    return Instant{static_cast<std::int64_t>(times_[step])};
  }

  std::optional<std::size_t> step_at(const Instant& instant) const override {
    return step_near(static_cast<double>(instant.time));
  }

 private:
  struct Title {
    std::string name, remark;
  };

  float name_column() const { return kTrackNameColumn + (trace_.devices.size() > 1 ? 76 : 0); }

  void name_rows(const Subject& subject) {
    const trace::Trace* earlier = subject.earlier;
    const std::size_t elsewhere = trace_.operations.size() - burst_.operations.size();
    upper_ = {words_("streams.end_to_end"), words_("streams.end_to_end_remark")};
    lower_ = {words_("streams.this_run"),
              words_(elsewhere > 0 ? "streams.some_of_run" : "streams.whole_run",
                     {{"streams", words_("streams.streams", {{"count", streams_.size()}})},
                      {"count", elsewhere}})};
    if (!baseline_.is_real) return;
    upper_ = {"A   " + run_title(words_, *earlier, trace_, subject.knob_labels),
              words_("streams.earlier_remark")};
    lower_.name = "B   " + run_title(words_, trace_, *earlier, subject.knob_labels);
  }

  std::size_t step_near(double time) const {
    return std::min<std::size_t>(std::ranges::lower_bound(times_, time) - times_.begin(), steps());
  }

  /// A step lies in the middle of each stretch in which nothing starts or ends.
  void find_steps() {
    std::vector<std::int64_t> edges;
    for (const trace::Operation* operation : burst_.operations) {
      edges.insert(edges.end(), {operation->time.start, operation->time.end});
    }
    std::ranges::sort(edges);
    const std::int64_t first_call = trace_.calls[burst_.operations.front()->call].time.start;
    times_ = {static_cast<double>(
        std::clamp(first_call, edges.front() - burst_.span.duration() / 20, edges.front()))};
    for (std::size_t i = 1; i < edges.size(); ++i) {
      if (edges[i] > edges[i - 1]) times_.push_back((edges[i - 1] + edges[i]) / 2.);
    }
    times_.push_back(edges.back());
    story_.steps = times_.size() - 1;
  }

  void find_lines() {
    for (trace::CallId id = burst_.operations.front()->call; id < trace_.calls.size(); ++id) {
      const trace::HostCall& call = trace_.calls[id];
      const bool has_switch =
          std::ranges::count(trace_.source.switches, call.line, &Switch::line) > 0;
      if (call.time.start >= burst_.span.end && !has_switch) break;
      story_.lines.push_back(call.line);
    }
  }

  RichText caption_at(double time) const {
    std::vector<const TimeBar*> running;
    for (const TimeTrack& stream : streams_) {
      if (const TimeBar* bar = stream.bar_at(time)) running.push_back(bar);
    }
    if (running.empty()) return rich(words_, "streams.caption.idle");
    RichText caption =
        rich(words_, "streams.caption.at_once",
             {{"count", running.size()}, {"number", spelled(words_, running.size())}});
    const char* separator = "streams.caption.first";
    for (const auto& [role, key] : {std::pair(Role::kOtherPath, "in"),
                                    {Role::kRunning, "kernel"},
                                    {Role::kWritten, "out"},
                                    {Role::kSecondary, "other"}}) {
      const auto count = std::ranges::count(running, role, &TimeBar::role);
      if (count == 0) continue;
      caption.push_back({words_(std::exchange(separator, "streams.caption.next"))});
      caption.push_back(
          {words_(std::string("streams.doing.") + key, {{"count", count}}), text_role(role)});
    }
    caption.push_back({words_("streams.caption.stop")});
    if (running.size() == 1) {
      const TimeBar* call = host_.bar_at(time);
      const bool waits = call && call->role == Role::kWaiting;
      const RichText host =
          rich(words_, waits ? "streams.caption.host_waits" : "streams.caption.host_free",
               {{"line", waits ? call->line : 0}});
      caption.insert(caption.end(), host.begin(), host.end());
    }
    return caption;
  }

  /// Whether the run beats the baseline by more than timing jitter would.
  bool saves() const { return baseline_.duration > burst_.span.duration() * 1.03; }

  RichText ending() const {
    const Fields fields = {{"time", duration_text(words_, burst_.span.duration())},
                           {"other", duration_text(words_, baseline_.duration)},
                           {"busy", std::lround(100. * burst_.busy / burst_.span.duration())}};
    if (baseline_.is_real) {
      return rich(words_, saves() ? "streams.caption.faster" : "streams.caption.not_faster",
                  fields);
    }
    if (saves()) return rich(words_, "streams.caption.saved", fields);
    return rich(words_, burst_.peak > 1 ? "streams.caption.little" : "streams.caption.serial",
                fields);
  }

  void add_moments() {
    add_moment(0, words_("view.start"),
               rich(words_, "streams.caption.start",
                    {{"count", burst_.operations.size()},
                     {"streams", words_("streams.streams", {{"count", streams_.size()}})}}));
    const auto add_at = [&](trace::TimeSpan time, const std::string& label) {
      const std::size_t step = step_near(static_cast<double>(time.start) + 0.25);
      add_moment(step, label, caption_at(times_[step]));
      return step;
    };
    const auto kernel = std::ranges::find(burst_.operations, trace::OperationKind::kKernel,
                                          &trace::Operation::kind);
    if (kernel != burst_.operations.end()) {
      const std::size_t step = add_at((*kernel)->time, words_("streams.moment.kernel"));
      if (streams_.size() == 1 && !baseline_.is_real) story_.key_step = step;
    }
    if (burst_.peak > 1) {
      story_.key_step =
          add_at(burst_.peak_time, words_("streams.moment.peak", {{"number", burst_.peak}}));
    }
    add_moment(steps(), words_("view.end"), ending());
  }

  void draw_title(const Canvas& canvas, Rect strip, const Title& title, std::int64_t duration,
                  const Cursor& cursor) const {
    const std::string figure = cursor.hide_future ? "?" : duration_text(words_, duration);
    strip.cut_right(canvas.text(strip.right_middle(), figure, kTitle.right()).w + 16);
    draw_heading(canvas, strip, title.name, title.remark);
  }

  void draw_track(const Canvas& canvas, Rect row, const TimeTrack& track, const Axis& axis,
                  double now, double until, bool named = true) const {
    if (named) canvas.text(row.left_middle(), track.name(), kNote.within(name_column() - 8));
    canvas.box(
        axis.bar(row.inset(0, row.h / 2 - 1), axis.from, std::min<double>(burst_.span.end, until)),
        {Role::kRule, 0.4F, Role::kNone});
    track.draw(canvas, row.inset(0, row.h * 0.1F), axis, now, until);
  }

  void draw_saving(const Canvas& canvas, Rect rows, const Axis& axis) const {
    const Rect gap =
        axis.bar(rows, burst_.span.end, burst_.span.start + baseline_.duration).inset(3, 0);
    if (!saves() || gap.w < 60) return;
    const Point centre = gap.centre();
    for (const float x : {gap.x, gap.right()}) {
      canvas.line({x, gap.y}, {x, gap.bottom()}, {Role::kMasked, 2, 5});
      draw_arrow(canvas, centre, {x + (x < centre.x ? 8 : -8), centre.y}, {Role::kSecondary});
    }
    const std::string saved = duration_text(words_, baseline_.duration - burst_.span.duration());
    const Rect above{gap.x + 8, centre.y - 90, gap.w - 16, 70};
    if (!canvas.text_if_fits(above, saved, kHeadline)) canvas.text_if_fits(above, saved, kTitle);
    const Rect below{above.x, centre.y + 20, above.w, 34};
    canvas.text_if_fits(below, words_(baseline_.is_real ? "streams.sooner" : "streams.less"),
                        kHeading);
    canvas.text_if_fits({below.x, below.bottom(), below.w, 30},
                        words_(baseline_.is_real ? "streams.than_a" : "streams.against"), kNote);
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  analysis::Burst burst_;
  Baseline baseline_;
  Title upper_, lower_;
  TimeTrack host_;
  std::vector<TimeTrack> streams_, engines_, ranges_;
  /// Of each step.
  std::vector<double> times_;
};

}  // namespace

std::unique_ptr<View> make_streams_view(const Subject& subject) {
  const std::vector<analysis::Burst> bursts = analysis::find_bursts(subject.trace);
  if (bursts.empty()) {
    return empty_view(rich(subject.words, "streams.none"), subject.words("streams.none_reason"));
  }
  const auto selected = std::ranges::find_if(bursts, [&](const analysis::Burst& burst) {
    return subject.selection.launch &&
           std::ranges::count(burst.operations, *subject.selection.launch,
                              &trace::Operation::launch) > 0;
  });
  const analysis::Burst& burst =
      selected == bursts.end() ? analysis::main_burst(bursts) : *selected;
  std::vector<Aspect> aspects = {
      {"streams/overlap", [&] { return std::make_unique<StreamsView>(subject, burst); }},
      {"streams/host", [&] { return make_host_view(subject, burst); }}};
  if (const trace::CallId graph = choose_graph_launch(subject); graph != trace::kNone) {
    aspects.insert(
        subject.earlier ? aspects.end() : aspects.begin(),
        {"streams/graph", [&subject, graph] { return make_graph_view(subject, graph); }});
  }
  return make_aspect(subject, aspects);
}

}  // namespace warpwatch::viz
