// Tells how the blocks of a launch, and of those that overlap it, spread over the SMs in time.
#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/flow/cell_names.hpp"
#include "analysis/models/block_schedule.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/axis.hpp"
#include "viz/views/grid/occupancy_panel.hpp"
#include "viz/views/grid/pictures.hpp"
#include "viz/views/grid/sm_chart.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

constexpr int kSlices = 60;
constexpr float kOccupancyWidth = 262, kTimeAxisHeight = 36;

/// How long the same launches took in another run; 0 if there is none.
std::int64_t duration_in(const trace::Trace* other, const std::vector<trace::LaunchId>& launches) {
  std::vector<trace::TimeSpan> times;
  for (const trace::LaunchId launch : launches) {
    if (!other || launch >= other->launches.size()) break;
    for (const trace::BlockSpan& span : other->launches[launch].spans) times.push_back(span.time);
  }
  return times.empty() ? 0 : analysis::Progress(times).span().duration();
}

class SmsView : public View {
 public:
  SmsView(const Subject& subject, std::vector<trace::LaunchId> launches, trace::LaunchId main)
      : trace_(subject.trace),
        words_(subject.words),
        launches_(std::move(launches)),
        main_(main),
        schedule_(trace_, launches_),
        occupancy_(analysis::find_occupancy(trace_, trace_.launches[main])),
        span_(schedule_.all.span()),
        axis_end_(span_.start +
                  std::max(span_.duration(), duration_in(subject.earlier, launches_))),
        chart_(trace_, schedule_, launches_, {main, subject.selection.block}, occupancy_.blocks) {
    const auto& spans = trace_.launches[main].spans;
    story_.shown = {main, subject.selection.block};
    story_.lines = launch_lines(trace_, main);
    if (launches_.size() > 1) story_.lines.pop_back();
    for (const trace::LaunchId launch : launches_) {
      story_.lines.push_back(launch_lines(trace_, launch)[0]);
    }
    story_.least_width = kNarrowStage;
    story_.footnote = words_(spans.size() < trace_.launches[main].grid.count() ? "grid.sms.cut"
                             : trace_.device().kind != trace::DeviceKind::kGpu ? "grid.sms.modelled"
                             : trace_.options.probes == trace::Probes::kAll ? "grid.sms.stretched"
                                                                            : "grid.sms.footnote");
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_, launch_text(trace_, main_),
                       cursor.hide_future ? "" : remark());
    const std::size_t step = std::min(cursor.done(), steps());
    const double now = std::lerp(static_cast<double>(times_[step]),
                                 static_cast<double>(times_[std::min(step + 1, steps())]),
                                 cursor.position - static_cast<double>(step));
    Rect area = stage.inset(kPadding, 0);
    Rect side = area.cut_right(kOccupancyWidth);
    draw_counts(canvas, side, times_[step]);
    if (!cursor.hide_future) draw_occupancy(canvas, side, occupancy_);
    area.cut_right(kPadding + 4);
    area.cut_bottom(6);
    const Rect scale = area.cut_bottom(kTimeAxisHeight);
    const Axis axis = Axis{static_cast<double>(span_.start), static_cast<double>(axis_end_),
                           area.x + kSmColumn, area.right()}
                          .zoomed(cursor.zoom);
    canvas.hotspot(area, Timeline{});
    chart_.draw(canvas, area, axis, now);
    if (cursor.hide_future) return;
    const auto origin = static_cast<double>(span_.start);
    const TimeUnit unit = time_unit(words_, axis.to - origin);
    draw_axis_labels(canvas, {axis.from - origin, axis.to - origin, axis.left, axis.right},
                     scale.centre().y, now - origin, unit.nanoseconds, unit.name);
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    if (std::ranges::binary_search(story_.moments, step, {}, &Moment::step)) return {};
    return rich(words_, "grid.sms.caption.counts", counts(times_[step]));
  }

  SourceMarks marks(std::size_t /*step*/) const override { return {.line = story_.lines[0]}; }

  std::string progress(std::size_t step) const override {
    return duration_text(
        words_, static_cast<double>(std::max<std::int64_t>(times_[step] - span_.start, 0)));
  }

  std::optional<Instant> instant(std::size_t step) const override { return Instant{times_[step]}; }

  std::optional<std::size_t> step_at(const Instant& instant) const override {
    if (instant.time < span_.start || instant.time > span_.end) return {};
    return step_of(instant.time);
  }

 private:
  std::string remark() const {
    return words_("grid.sms.remark", {{"count", launches_.size()},
                                      {"launches", decimal(trace_.launches.size())},
                                      {"used", schedule_.sms.size()},
                                      {"all", trace_.device().sm_count}});
  }

  std::size_t step_of(std::int64_t time) const {
    return std::ranges::lower_bound(times_, time) - times_.begin();
  }

  std::size_t grids_running(std::int64_t time) const {
    return std::ranges::count_if(schedule_.each,
                                 [&](const auto& each) { return each.running(time) > 0; });
  }

  Fields counts(std::int64_t time) const {
    const analysis::Progress& all = schedule_.all;
    const auto number = [](std::size_t value) { return decimal(static_cast<double>(value)); };
    std::size_t waves = 0;
    for (const auto& [sm, own] : schedule_.sms) {
      if (own.waves.contains(main_)) waves = std::max(waves, own.waves.at(main_).size());
    }
    return {{"blocks", number(all.size())},
            {"running", number(all.running(time))},
            {"waiting", number(all.size() - all.started(time))},
            {"ended", number(all.ended(time))},
            {"grids", launches_.size()},
            {"at_once", grids_running(time)},
            {"sms", trace_.device().sm_count},
            {"used", schedule_.sms.size()},
            {"each", occupancy_.blocks},
            {"resource", resource_name(words_, occupancy_.limiter)},
            {"count", waves},
            {"time", duration_text(words_, static_cast<double>(span_.duration()))}};
  }

  /// The middle of the longest time for which two launches both had blocks running; none if they
  /// never did. `share` is that time over the shorter launch's.
  std::optional<std::int64_t> overlap(double& share) const {
    std::optional<std::int64_t> best;
    for (std::size_t i = 1; i < schedule_.each.size(); ++i) {
      const trace::TimeSpan a = schedule_.each[i - 1].span(), b = schedule_.each[i].span();
      const trace::TimeSpan both{std::max(a.start, b.start), std::min(a.end, b.end)};
      const double own = static_cast<double>(both.duration()) /
                         static_cast<double>(std::min(a.duration(), b.duration()));
      if (own <= share || grids_running(both.start + both.duration() / 2) < 2) continue;
      share = own;
      best = both.start + both.duration() / 2;
    }
    return best;
  }

  void add_moments() {
    const analysis::Progress& all = schedule_.all;
    const analysis::Progress& own =
        schedule_.each[std::ranges::find(launches_, main_) - launches_.begin()];
    const bool several = launches_.size() > 1;
    const bool queues =
        own.size() > occupancy_.blocks * trace_.device().sm_count && occupancy_.blocks > 0;
    std::map<std::int64_t, std::string> told;
    double share = 0;
    if (const auto time = overlap(share)) told[*time] = share > 0.5 ? "together" : "handover";
    // A little after the peak, where the first wave has a width to see.
    const std::int64_t first_wave = std::max(own.peak(), (own.peak() + own.first_end()) / 2);
    if (queues && share <= 0.5) told[first_wave] = "full";
    if (!queues && told.empty()) {
      told[first_wave] = own.running(first_wave) == all.size() ? "all" : "counts";
    }
    if (queues && !several) told[all.last_start() + (span_.end - all.last_start()) / 2] = "tail";
    told[span_.start - 1] = several ? "start_several" : "start";
    told[span_.end] = !several                                ? "end"
                      : share > 0.5                           ? "end_together"
                      : count_streams(trace_, launches_) == 1 ? "end_in_stream"
                      : share > 0                             ? "end_queued"
                                                              : "end_serial";

    std::set<std::int64_t> times;
    for (int i = 1; i < kSlices; ++i) times.insert(span_.start + span_.duration() * i / kSlices);
    for (const auto& [time, key] : told) times.insert(time);
    times_.assign(times.begin(), times.end());
    story_.steps = times_.size() - 1;
    for (const auto& [time, key] : told) {
      add_moment(step_of(time), words_("grid.sms.moment." + key),
                 rich(words_, "grid.sms.caption." + key, counts(time)));
    }
  }

  std::string tell_apart(trace::LaunchId launch) const {
    if (count_streams(trace_, launches_) == 1) {
      return words_("frame.launch", {{"launch", analysis::launch_number(trace_, launch)}});
    }
    const trace::StreamId stream = trace_.calls[trace_.launches[launch].call].stream;
    return words_("grid.sms.stream", {{"stream", stream == trace::kNone ? 0 : stream}});
  }

  void draw_counts(const Canvas& canvas, Rect& side, std::int64_t time) const {
    const analysis::Progress& all = schedule_.all;
    const bool over = time >= span_.end;
    draw_figure(
        canvas, side.cut_top(124),
        over ? duration_text(words_, static_cast<double>(span_.duration()))
             : decimal(static_cast<double>(all.running(time))),
        words_(over ? "grid.sms.in_all" : "grid.sms.running", {{"count", all.running(time)}}),
        over ? Role::kText : Role::kRunning);
    const auto line = [&](const std::string& label, const std::string& figure, Role role) {
      const Rect row = side.cut_top(32);
      const float taken = canvas.text(row.right_middle(), figure, kStrongNote.in(role).right()).w;
      canvas.text(row.left_middle(), label, kNote.in(role).within(row.w - taken - 12));
    };
    line(words_("grid.sms.waiting"), decimal(static_cast<double>(all.size() - all.started(time))),
         Role::kWaitingText);
    line(words_("grid.sms.ended"), decimal(static_cast<double>(all.ended(time))), Role::kSecondary);
    const bool repeats = launches_.size() > kLaunchRoles.size();
    const std::size_t named = repeats ? 2 : launches_.size() > 1 ? launches_.size() : 0;
    for (std::size_t i = 0; i < named; ++i) {
      line(trace_.kernels[trace_.launches[launches_[i]].kernel].name, tell_apart(launches_[i]),
           text_role(kLaunchRoles[i]));
    }
    if (repeats) line(words_("grid.sms.in_turn"), "", Role::kSecondary);
    side.cut_top(12);
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  std::vector<trace::LaunchId> launches_;
  trace::LaunchId main_;
  analysis::BlockSchedule schedule_;
  analysis::Occupancy occupancy_;
  trace::TimeSpan span_;
  /// Two runs side by side share one scale.
  std::int64_t axis_end_;
  SmChart chart_;
  /// For each step.
  std::vector<std::int64_t> times_;
};

}  // namespace

std::unique_ptr<View> make_sms_view(const Subject& subject, std::vector<trace::LaunchId> launches,
                                    trace::LaunchId main) {
  return std::make_unique<SmsView>(subject, std::move(launches), main);
}

}  // namespace warpwatch::viz
