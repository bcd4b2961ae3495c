// A read of constant memory, which serves one address at a time to all the lanes that want it.
#include <algorithm>

#include "analysis/checks/costs/sectors.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/lanes.hpp"
#include "viz/views/sectors/request.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kArrayColumn = 120, kConstantRowHeight = 44, kHostHeight = 72, kTurnsHeight = 190;

class ConstantRequestView : public RequestView {
 public:
  ConstantRequestView(const Subject& subject, const analysis::LaneEvent& access)
      : RequestView(subject, access, trace::Space::kConstant),
        turns_(analysis::lanes_by_address(access_)),
        array_(array()) {
    find_fill(access.address().region());
    place_cells();
    story_.steps = turns_.size();
    story_.cost = static_cast<int>(steps());
    story_.cost_name = words_("sectors.constant.cost");
    story_.least_width = kNarrowStage;
    story_.footnote = words_("sectors.constant.footnote");
    story_.key_step = (steps() + 3) / 4;
    const Fields fields = {{"count", trace::lane_count(access_.mask)},
                           {"turns", steps()},
                           {"cell", cell(access.lane)}};
    add_moment(0, words_("banks.request"),
               rich(words_, "sectors.constant.caption.request", fields));
    if (steps() == 1) {
      add_moment(1, words_("sectors.constant.broadcast"),
                 rich(words_, "sectors.constant.caption.broadcast", fields));
      return;
    }
    add_moment(*story_.key_step, words_("sectors.constant.queue"),
               rich(words_, "sectors.constant.caption.queue", fields));
    add_moment(steps(), words_("view.end"), rich(words_, "sectors.constant.caption.end", fields));
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    const std::size_t done = cursor.done();
    draw_stage_heading(
        canvas, stage, story_, words_("view.warp_title", {{"warp", event_.warp}}),
        words_("sectors.constant.reads", {{"array", array_text(array_)}, {"line", event_.line}}));
    const Rect cost = stage.cut_bottom(kTurnsHeight);
    draw_divider(canvas, cost, cost.y);
    draw_turns(canvas, cost.inset(kPadding, 14), cursor);

    Rect area = stage.inset(kPadding, 8);
    const Rect labels = area.cut_left(kArrayColumn);
    draw_host(canvas, labels.x, area.cut_bottom(kHostHeight + 20));
    const Rect lanes = area.cut_top(kConstantRowHeight),
               cells = area.cut_bottom(kConstantRowHeight);
    canvas.text({labels.x, lanes.centre().y}, words_("view.lane"), kStrongLabel);
    canvas.text({labels.x, cells.centre().y}, array_.name,
                kCode.with(Face::kMonoBold).within(kArrayColumn - 8));
    for (int slot = 0; slot < slots_; ++slot) {
      canvas.outline(cells.column(slot, slots_).inset(1.5F, 0), {}, 5);
    }
    trace::PerLane<Role> roles{};
    for (const Role role : {Role::kRaised, Role::kWaiting, Role::kRunning}) {
      for (std::size_t turn = 0; turn < steps(); ++turn) {
        if (role_of(turn, done) != role) continue;
        const Rect target = cells.column(slot_of_[turn], slots_).inset(1.5F, 0);
        for (const int lane : trace::Lanes{turns_[turn]}) {
          roles[lane] = role;
          draw_wire(canvas, {target.centre().x, target.y},
                    {lanes.column(lane, trace::kWarpSize).centre().x, lanes.bottom()},
                    role == Role::kRunning   ? Pen{role, 3.5F}
                    : role == Role::kWaiting ? Pen{{role, 0.7F}}
                                             : Pen{});
        }
        draw_tag(canvas, target, role == Role::kRunning ? role : Role::kRaised, value(turn));
        offer_cell(canvas, target, block_,
                   {block_.address(event_, trace::first_lane(turns_[turn])), access_.width});
      }
    }
    draw_lane_row(canvas, lanes, access_.mask, [&](int lane) { return roles[lane]; });
    offer_lanes(canvas, lanes, block_, event_.warp, access_.mask);
  }

  std::string progress(std::size_t step) const override {
    return words_("memory.queue.progress", {{"now", step}, {"all", steps()}});
  }

 private:
  static Role role_of(std::size_t turn, std::size_t done) {
    return turn + 1 == done ? Role::kRunning : turn < done ? Role::kRaised : Role::kWaiting;
  }

  std::string value(std::size_t turn) const {
    return analysis::format_value(trace_, block_, event_, trace::first_lane(turns_[turn]));
  }

  void find_fill(trace::RegionId region) {
    for (const trace::Operation& operation : trace_.operations) {
      if (operation.call >= trace_.launches[block_.launch].call) break;
      if (operation.kind != trace::OperationKind::kKernel &&
          operation.destination.region() == region) {
        fill_ = &operation;
      }
    }
  }

  /// Cells keep their places in the array where a run of 32 holds them all, and else close up.
  void place_cells() {
    std::vector<std::int64_t> elements;
    elements.reserve(turns_.size());
    for (const trace::LaneMask lanes : turns_) {
      elements.push_back(block_.address(event_, trace::first_lane(lanes)).offset() /
                         array_.element.bytes);
    }
    const auto [least, most] = std::ranges::minmax(elements);
    const std::int64_t first = least / trace::kWarpSize * trace::kWarpSize;
    const bool in_place =
        least >= 0 && most - first < trace::kWarpSize && access_.width >= array_.element.bytes;
    const std::int64_t length =
        trace_.region(block_.address(event_, trace::first_lane(access_.mask))).bytes /
        array_.element.bytes;
    slots_ = static_cast<int>(
        in_place ? std::clamp<std::int64_t>(length - first, most - first + 1, trace::kWarpSize)
                 : std::ssize(turns_));
    for (std::size_t turn = 0; turn < turns_.size(); ++turn) {
      slot_of_.push_back(static_cast<int>(in_place ? elements[turn] - first : turn));
    }
  }

  void draw_host(const Canvas& canvas, float label_x, Rect strip) const {
    const Rect gap = strip.cut_top(44);
    strip.cut_bottom(4);
    canvas.text({label_x, strip.centre().y}, words_("view.host"), kStrongLabel);
    if (!fill_) {
      canvas.text(strip.left_middle(), words_("sectors.constant.not_filled"),
                  kNote.within(strip.w));
      return;
    }
    const trace::HostCall& call = trace_.calls[fill_->call];
    canvas.outline(strip, {Role::kOtherPath}, 8, tint(Role::kOtherPath));
    canvas.text(strip.centre(),
                rich(words_, "sectors.constant.filled",
                     {{"call", call.name},
                      {"line", call.line},
                      {"bytes", decimal(static_cast<double>(fill_->bytes))}}),
                kLabel.centred().within(strip.w - 16));
    draw_arrow(canvas, {gap.centre().x, gap.bottom()}, {gap.centre().x, gap.y + 6},
               {Role::kOtherPath, 3});
  }

  /// Always 32 places, so that every read is drawn to one scale.
  void draw_turns(const Canvas& canvas, Rect area, const Cursor& cursor) const {
    const std::size_t done = cursor.done();
    const Rect figure = area.cut_right(200);
    area.cut_right(16);
    draw_heading(canvas, area.cut_top(44), words_("sectors.constant.turns"),
                 words_("sectors.constant.turns_remark"));
    const Rect row = area.cut_top(60).inset(0, 8);
    for (int turn = 0; turn < trace::kWarpSize; ++turn) {
      const Rect place = row.column(turn, trace::kWarpSize).inset(1, 0);
      if (std::cmp_greater_equal(turn, cursor.hide_future ? done : steps())) {
        canvas.circle(place.centre(), 3.5F, Role::kRule);
        continue;
      }
      draw_tag(canvas, place, role_of(turn, done),
               std::cmp_equal(turn + 1, done) ? std::to_string(done) : "");
      canvas.hotspot(place, Seek{turn + 1.});
    }
    if (done == 0) return;
    const std::vector<int> lanes = lanes_of(turns_[done - 1]);
    canvas.text(area.left_middle(),
                rich(words_, "sectors.constant.serves",
                     {{"turn", done},
                      {"cell", cell(lanes[0])},
                      {"value", value(done - 1)},
                      {"lanes", words_("view.lanes", {{"count", lanes.size()},
                                                      {"list", number_list(words_, lanes)}})}}),
                kLabel.within(area.w));
    if (cursor.hide_future) return;
    draw_figure(canvas, figure, std::to_string(steps()),
                words_("sectors.constant.total", {{"count", steps()}}),
                steps() > 1 ? Role::kWaiting : Role::kWritten);
  }

  std::vector<trace::LaneMask> turns_;
  analysis::Array array_;
  /// The host's latest copy into the array before the launch.
  const trace::Operation* fill_ = nullptr;
  int slots_ = 1;
  /// For each turn.
  std::vector<int> slot_of_;
};

}  // namespace

std::unique_ptr<View> make_constant_request_view(const Subject& subject,
                                                 const analysis::LaneEvent& access) {
  return std::make_unique<ConstantRequestView>(subject, access);
}

}  // namespace warpwatch::viz
