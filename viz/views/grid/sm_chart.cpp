#include "viz/views/grid/sm_chart.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

using analysis::PlacedBlock;
using analysis::Wave;

constexpr float kCloseUpTitle = 50;
/// Bars are no narrower than this: what lies under one is merged into it.
constexpr float kNarrowestBar = 24;
/// With more in use, the idle SMs get their rows too.
constexpr std::size_t kFewSms = 12;

/// Visits the items of a row that have begun by `now`, but at most one in each kNarrowestBar.
template <typename Item>
void for_each_bar(const std::vector<Item>& items, const Axis& axis, Rect row, double now,
                  const auto& visit) {
  const auto end_of = [](const Item& item) { return static_cast<double>(item.time.end); };
  const auto start_of = [](const Item& item) { return static_cast<double>(item.time.start); };
  const auto stop = std::ranges::upper_bound(items, std::min(now, axis.to), {}, start_of);
  for (auto item = std::ranges::upper_bound(items, axis.from, {}, end_of); item < stop;) {
    const double reach = axis.value(axis.x(std::max(start_of(*item), axis.from)) + kNarrowestBar);
    const auto next = std::ranges::upper_bound(item + 1, stop, reach, {}, end_of);
    Rect bar = axis.bar(row, start_of(*item), std::min(now, end_of(*(next - 1))));
    bar.w = std::max(bar.w, 2.F);
    visit(*item, bar, next - item == 1);
    item = next;
  }
}

/// Launches that shared the SM for longer than a hand-over split its row.
int count_lanes(const analysis::SmSchedule& sm) {
  std::int64_t busy_until = 0;
  for (const auto& [launch, waves] : sm.waves) {
    const trace::TimeSpan own{waves.front().time.start, waves.back().time.end};
    if (std::exchange(busy_until, own.end) > own.start + own.duration() / 10) return 2;
  }
  return 1;
}

}  // namespace

SmChart::SmChart(const trace::Trace& trace, const analysis::BlockSchedule& schedule,
                 const std::vector<trace::LaunchId>& launches, const Selection& shown,
                 std::uint64_t blocks_per_sm)
    : schedule_(schedule), launches_(launches), shown_(shown), blocks_per_sm_(blocks_per_sm) {
  const auto& spans = trace.launches[*shown.launch].spans;
  close_up_ =
      spans[shown.block && *shown.block < spans.size() ? *shown.block : spans.size() - 1].sm;
  for (const auto& [sm, own] : schedule.sms) {
    rows_.push_back(sm);
    if (!shown.block && own.waves.size() > schedule.sms.at(close_up_).waves.size()) close_up_ = sm;
  }
  if (rows_.size() > kFewSms && rows_.back() < trace.device().sm_count) {
    rows_.resize(trace.device().sm_count);
    std::iota(rows_.begin(), rows_.end(), 0);
  }
}

void SmChart::draw(const Canvas& canvas, Rect area, const Axis& axis, double now) const {
  const auto slots = static_cast<float>(schedule_.sms.at(close_up_).slots.size());
  const Rect close_up = area.cut_bottom(kCloseUpTitle + std::min(36 * slots, 208.F));
  draw_overview(canvas, area, axis, now);
  draw_close_up(canvas, close_up, axis, now);
  if (!axis.shows(now)) return;
  draw_playhead(canvas, axis.x(now), area.y, area.bottom());
  draw_playhead(canvas, axis.x(now), close_up.y + kCloseUpTitle, close_up.bottom());
}

Role SmChart::role_of(trace::LaunchId launch) const {
  return kLaunchRoles[(std::ranges::find(launches_, launch) - launches_.begin()) %
                      kLaunchRoles.size()];
}

/// A wave is as thick as it is full, where its row has the pixels for that.
void SmChart::draw_waves(const Canvas& canvas, Rect row, const std::vector<Wave>& waves, Role role,
                         const Axis& axis, double now) const {
  const auto full = static_cast<float>(std::max<std::uint64_t>(blocks_per_sm_, 1));
  for_each_bar(waves, axis, row, now, [&](const Wave& wave, Rect bar, bool alone) {
    const float thickness = 0.35F + 0.45F * std::min(1.F, static_cast<float>(wave.blocks) / full);
    // Bright means running; finished waves take two dim shades in turn.
    const float dim = !alone ? 0.5F : wave.number % 2 == 0 ? 0.6F : 0.35F;
    const bool runs = static_cast<double>(wave.time.end) > now;
    canvas.box(Rect::around(bar.centre(), bar.w, bar.h * (row.h < 6 ? 1 : thickness)),
               {role, runs ? 1 : dim}, row.h < 6 ? 0 : 4);
  });
}

void SmChart::draw_overview(const Canvas& canvas, Rect area, const Axis& axis, double now) const {
  const int count = static_cast<int>(rows_.size());
  area.h = std::min(area.h - 4, 48.F * static_cast<float>(count));
  const int interval =
      label_interval(area.h / static_cast<float>(count) / (count > 32 ? 2.F : 1.F));
  for (int i = 0; i < count; ++i) {
    const Rect whole = area.row(i, count);
    const Rect row = whole.inset(0, whole.h < 6 ? 0 : whole.h * 0.1F);
    if (i % interval == 0) {
      canvas.text({axis.left - 10, row.centre().y},
                  canvas.words()("grid.sms.sm", {{"sm", rows_[i]}}), kNote.right());
    }
    canvas.box(axis.bar(row, axis.from, axis.to), {Role::kRaised, 0.4F});
    const auto sm = schedule_.sms.find(rows_[i]);
    if (sm == schedule_.sms.end()) continue;
    const int lanes = count_lanes(sm->second);
    int lane = 0;
    for (const auto& [launch, waves] : sm->second.waves) {
      draw_waves(canvas, row.row(lane++ % lanes, lanes), waves, role_of(launch), axis, now);
    }
    const PlacedBlock& first = sm->second.slots[0][0];
    canvas.hotspot({area.x, whole.y, kSmColumn, whole.h},
                   Select{{first.launch, first.block}, "grid/sms"});
  }
}

void SmChart::draw_close_up(const Canvas& canvas, Rect area, const Axis& axis, double now) const {
  const auto& slots = schedule_.sms.at(close_up_).slots;
  draw_heading(canvas, area.cut_top(kCloseUpTitle).cut_bottom(38),
               canvas.words()("grid.sms.sm", {{"sm", close_up_}}),
               canvas.words()("grid.sms.close_up"));
  const int count = static_cast<int>(slots.size());
  for (int i = 0; i < count; ++i) {
    const Rect row =
        area.row(i, count).inset(0, std::min(1.F, area.h / static_cast<float>(count) / 8));
    canvas.box(axis.bar(row, axis.from, axis.to), {Role::kRaised, 0.6F}, 4);
    for_each_bar(slots[i], axis, row, now, [&](const PlacedBlock& block, Rect bar, bool alone) {
      const bool runs = static_cast<double>(block.time.end) > now;
      const Role role = role_of(block.launch);
      bar.w = std::max(bar.w - 2, 2.F);
      canvas.box(bar, {role, runs ? 1 : 0.4F}, 4);
      if (!alone) return;
      if (block.launch == shown_.launch && block.block == shown_.block) draw_focus(canvas, bar, 4);
      const Role ink = runs ? ink_on(role) : Role::kText;
      canvas.text_if_fits(bar.inset(2, -0.1F), std::to_string(block.block), kNote.in(ink));
      canvas.hotspot(bar, Select{{block.launch, block.block}, "grid/sms"});
    });
  }
}

}  // namespace warpwatch::viz
