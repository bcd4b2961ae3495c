// The texels that one thread's fetches blend, and how much each counts.
#include "trace/texels.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/names.hpp"
#include "base/text.hpp"
#include "viz/text/numbers.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/event_view.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"

namespace warpwatch::viz {
namespace {

std::string share_text(std::uint32_t weight) {
  return decimal(100. * weight / trace::kWholeWeight,
                 weight * 100 % trace::kWholeWeight == 0 ? 0 : 1) +
         "%";
}

class TexelsView : public EventView {
 public:
  TexelsView(const Subject& subject, const trace::BlockLog& block) : EventView(subject, block) {
    find_fetches(subject.selection.warp, subject.selection.lane);
    if (events_.empty()) find_fetches({}, {});
    story_.steps = events_.size();
    story_.shown = {block.launch, block.block, event_of(0).warp, lane_};
    story_.least_width = kNarrowStage;
    story_.key_step = 1;
    story_.footnote = words_("memory.texels.footnote");
    add_moment(0, words_("view.start"), rich(words_, "memory.texels.caption.start"));
    add_moment(1, words_("memory.texels.moment"), caption_of(1));
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    const trace::WarpEvent& event = event_of(cursor.done());
    const trace::Fetch fetch = trace::fetch_of(trace_, block_, event, lane_);
    const trace::Texture& texture = *fetch.texture;
    draw_stage_heading(canvas, stage, story_,
                       analysis::array_at(trace_, block_.launch, texture.start).name,
                       words_("memory.texels.remark", {{"size", shape_text(texture.size)}}));
    Rect area = stage.inset(kPadding, 16);
    if (cursor.done() > 0) {
      draw_sum(canvas, area.cut_right(360), event, fetch);
    } else {
      area.cut_right(360);
    }
    area.cut_right(kPadding + 40);
    draw_texels(canvas, area, event, fetch, cursor.done() > 0);
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    return step == 0 ? std::nullopt : std::optional(caption_of(step));
  }
  SourceMarks marks(std::size_t step) const override {
    return {{{event_of(step).line, std::to_string(thread())}}, event_of(step).line};
  }

 private:
  static std::size_t count_used(const trace::Taps& taps) {
    return std::ranges::count_if(taps, [](const trace::Tap& tap) { return tap.weight > 0; });
  }

  /// With no lane given, it is the one that blends most in the first fetch.
  void find_fetches(std::optional<trace::WarpIndex> warp, std::optional<int> lane) {
    for (trace::EventIndex at = 0; at < block_.events.size(); ++at) {
      const trace::WarpEvent& event = block_.events[at];
      if (trace_.site(event).kind != trace::SiteKind::kFetch ||
          event.warp != warp.value_or(event.warp)) {
        continue;
      }
      std::size_t most = 0;
      for (const int each : trace::Lanes{lane ? event.mask & trace::lane_bit(*lane) : event.mask}) {
        const std::size_t used = count_used(trace::fetch_of(trace_, block_, event, each).taps);
        if (used > most) lane_ = each;
        most = std::max(most, used);
      }
      if (most == 0) continue;
      warp = event.warp;
      lane = lane_;
      events_.push_back(at);
    }
  }

  std::uint32_t thread() const { return event_of(0).warp * trace::kWarpSize + lane_; }

  RichText caption_of(std::size_t step) const {
    const trace::Fetch fetch = trace::fetch_of(trace_, block_, event_of(step), lane_);
    const std::size_t used = count_used(fetch.taps);
    const char* const key = trace_.site(event_of(step)).lookup == trace::Lookup::kGather ? "gathers"
                            : used > 1                                                   ? "blends"
                            : fetch.taps.begin()->is_border                              ? "border"
                                                                                         : "takes";
    std::string point = decimal(fetch.taps.point[0], 2);
    for (int axis = 1; axis < fetch.texture->dimensions; ++axis) {
      point += ", " + decimal(fetch.taps.point[axis], 2);
    }
    return rich(words_, std::string("memory.texels.caption.") + key,
                {{"thread", thread()}, {"number", used}, {"point", point}});
  }

  void draw_texels(const Canvas& canvas, Rect area, const trace::WarpEvent& event,
                   const trace::Fetch& fetch, bool has_fetched) const {
    constexpr float kIndexRoom = 56;
    const trace::Texture& texture = *fetch.texture;
    area.cut_left(kIndexRoom);
    area.cut_top(32);
    const float side = std::clamp(
        std::min(area.w / texture.size.x, area.h / std::max(texture.size.y, 1U)) - 1, 84.F, 168.F);
    const auto window = [&](int axis, std::uint32_t size, float room) {
      const int count = std::clamp(static_cast<int>(room / side), 1, static_cast<int>(size));
      const auto centre = std::ranges::max_element(fetch.taps, {}, &trace::Tap::weight)->at[axis];
      return std::pair(std::clamp(centre - count / 2, 0, static_cast<int>(size) - count), count);
    };
    const auto [left, columns] = window(0, texture.size.x, area.w);
    const auto [top, rows] = window(1, texture.size.y, area.h);
    const auto point_at = [&](double x, double y) {
      return Point{area.x + static_cast<float>(x - left) * side,
                   area.y + static_cast<float>(y - top) * side};
    };
    for (int x = left; x < left + columns; ++x) {
      canvas.text_if_fits(Rect::around({point_at(x + 0.5, 0).x, area.y - 18}, side, 28),
                          std::to_string(x), kNote);
    }
    for (int y = top; y < top + rows; ++y) {
      if (texture.size.y > 1) {
        canvas.text({area.x - 10, point_at(0, y + 0.5).y}, std::to_string(y), kNote.right());
      }
      for (int x = left; x < left + columns; ++x) {
        std::uint32_t weight = 0;
        for (const trace::Tap& tap : fetch.taps) {
          weight +=
              has_fetched && !tap.is_border && tap.at[0] == x && tap.at[1] == y ? tap.weight : 0;
        }
        const Rect box = Rect::around(point_at(x + 0.5, y + 0.5), side - 4, side - 4);
        if (weight == 0) {
          canvas.box(box, Role::kRaised, 5);
          continue;
        }
        canvas.outline(
            box, {Role::kRunning, 3}, 5,
            {Role::kRunning, 0.1F + 0.3F * static_cast<float>(weight) / trace::kWholeWeight});
        const bool is_below = texture.dimensions < 2 || fetch.taps.point[1] <= y + 0.5;
        canvas.text_if_fits({box.x, is_below ? box.bottom() - 32 : box.y + 2, box.w, 30},
                            share_text(weight), kStrongLabel);
      }
    }
    const Rect shown = Rect::between(area.x, area.y, point_at(left + columns, 0).x + 1,
                                     point_at(0, top + rows).y + 1);
    for (const int lane : trace::Lanes{has_fetched ? event.mask : 0}) {
      const trace::Fetch its = trace::fetch_of(trace_, block_, event, lane);
      const Point at =
          point_at(its.taps.point[0], texture.dimensions < 2 ? 0.5 : its.taps.point[1]);
      // A point just beyond the edge is the one to see when an address mode acts.
      if (its.texture != &texture || !shown.inset(-side / 3, -side / 3).contains(at)) continue;
      if (lane == lane_) canvas.circle(at, 11, Role::kInk);
      canvas.circle(at, lane == lane_ ? 9 : 4, lane == lane_ ? Role::kNow : Role::kSecondary);
      canvas.hotspot(Rect::around(at, 18, 18),
                     Select{thread_selection(block_.launch, block_.block,
                                             event.warp * trace::kWarpSize + lane)});
    }
  }

  void draw_sum(const Canvas& canvas, Rect area, const trace::WarpEvent& event,
                const trace::Fetch& fetch) const {
    const trace::Texture& texture = *fetch.texture;
    draw_heading(canvas, area.cut_top(44), words_("memory.texels.read"));
    for (const trace::Tap& tap : fetch.taps) {
      if (tap.weight == 0) continue;
      Rect row = area.cut_top(34);
      canvas.text(row.cut_right(84).right_middle(), share_text(tap.weight),
                  kStrongLabel.in(Role::kRunningText).right());
      std::string place = "x " + std::to_string(tap.at[0]);
      if (texture.size.y > 1) place += ", y " + std::to_string(tap.at[1]);
      if (texture.size.z > 1) place += ", z " + std::to_string(tap.at[2]);
      canvas.text(row.left_middle(), tap.is_border ? words_("memory.texels.border") : place,
                  kCode.within(row.w));
    }
    area.cut_top(20);
    std::string result;
    const trace::Site& site = trace_.site(event);
    for (std::uint32_t channel = 0;
         channel < (site.lookup == trace::Lookup::kGather ? 4U : texture.channels); ++channel) {
      append_item(result, analysis::format_value(
                              block_.planes[event.planes + trace::kResultPlanes + channel][lane_],
                              site.scalar, 4));
    }
    draw_value_card(canvas, area.cut_top(84), words_("memory.texels.result"), result,
                    Role::kWritten, tint(Role::kWritten));
    area.cut_top(12);
    const bool wraps =
        texture.normalised || texture.address_modes[0] == trace::AddressMode::kBorder;
    canvas.text(area.cut_top(30).left_middle(),
                words_(texture.blends ? "memory.texels.linear" : "memory.texels.nearest"),
                kNote.within(area.w));
    canvas.text(area.cut_top(30).left_middle(),
                words_("memory.texels.outside." +
                       std::to_string(static_cast<int>(wraps ? texture.address_modes[0]
                                                             : trace::AddressMode::kClamp))),
                kNote.within(area.w));
  }

  int lane_ = 0;
};

}  // namespace

std::unique_ptr<View> make_texels_view(const Subject& subject, const trace::BlockLog& block) {
  return std::make_unique<TexelsView>(subject, block);
}

}  // namespace warpwatch::viz
