#include <cmath>

#include "viz/views/barrier/sections.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

constexpr float kWarpNameColumn = 104, kHighestWarpRow = 52, kGateWidth = 10, kGateMargin = 12;
/// The shares of the track that a warp takes, and that lies beyond the gate.
constexpr float kTrainShare = 0.35F, kBeyondShare = 0.39F;

struct GateTrack {
  Rect rect;
  float gate = 0, train = 0;

  /// A warp is wholly on one side of the gate or the other.
  float left_edge(float progress) const {
    if (progress <= 1) return std::lerp(rect.x, gate - kGateMargin - train, progress);
    return std::lerp(gate + kGateMargin, rect.right() - train, progress - 1);
  }
};

/// Returns the row of its lanes.
Rect draw_train(const Canvas& canvas, Rect body, const WarpStop& stop, Role role) {
  const bool waits = stop.phase == WarpPhase::kWaiting, runs = stop.phase == WarpPhase::kRunning;
  if (waits) canvas.box(body, {role, 0.22F}, body.h);
  if (runs) draw_icon(canvas, Icon::kPointer, body, {role, 0.22F});
  const Rect lanes =
      Rect::between(body.x + 6, body.y, body.right() - (waits ? 6 : 14), body.bottom());
  for (int lane = 0; lane < trace::kWarpSize; ++lane) {
    const Rect cell = lanes.column(lane, trace::kWarpSize);
    const float size = std::min(cell.w - 2.5F, cell.h - 1);
    if (stop.phase == WarpPhase::kExited || !trace::has_lane(stop.mask, lane)) {
      canvas.circle(cell.centre(), std::min(2.5F, size / 2), Role::kMasked);
    } else if (waits) {
      canvas.circle(cell.centre(), size / 2, role);
    } else {
      canvas.box(cell.inset(1.25F, cell.h * 0.2F),
                 runs ? Paint(role) : Paint(Role::kRunning, 0.45F), 2.5F);
    }
  }
  return lanes;
}

std::string status_of(const Catalog& words, const WarpStop& stop,
                      const analysis::EarlyRead* early) {
  if (stop.phase == WarpPhase::kNotStarted) return words("barrier.status.not_started");
  if (stop.phase == WarpPhase::kWaiting) return words("barrier.status.waiting");
  if (stop.phase == WarpPhase::kExited) return words("barrier.status.exited");
  if (early) {
    return words(early->is_overwritten ? "barrier.status.overwritten" : "barrier.status.early");
  }
  const std::string action =
      stop.kind == trace::SiteKind::kBranch ? "" : action_name(words, stop.kind);
  return words(action.empty() ? "view.line" : "barrier.status.action",
               {{"line", stop.line}, {"action", action}});
}

/// Beside the warp, on whichever side has room before the gate.
void draw_status(const Canvas& canvas, const GateTrack& track, Rect body, const std::string& status,
                 Role role) {
  const TextStyle style = kNote.in(role == Role::kMasked ? Role::kSecondary : text_role(role));
  const float icon = role == Role::kWaiting ? 24 : 0;
  const float width = canvas.width(status, style) + icon + 12, y = body.centre().y;
  const bool ahead = body.right() + width + kGateMargin < track.gate;
  const float end = std::min(body.x, track.gate - kGateMargin) - 12;
  const float left = ahead ? body.right() + 12 : end - width + 12;
  if (left < track.rect.x) return;
  canvas.box({left - 8, y - 3, width + 4, 6}, Role::kPanel);
  if (icon > 0) draw_icon(canvas, Icon::kPause, {left + 8, y}, 16, role);
  canvas.text({left + icon, y}, status, style);
}

void draw_warp(const Canvas& canvas, const GateTrack& track, Rect row, const BarrierModel& model,
               int warp, Transition now) {
  const std::size_t round = model.round_at(now.events);
  const float left = std::lerp(track.left_edge(model.progress(warp, round, now.events)),
                               track.left_edge(model.progress(warp, round, now.next)), now.motion);
  const float height = std::min(row.h * 0.82F, 36.F), y = row.centre().y;
  const Rect body{left, y - height / 2, track.train, height};
  const WarpStop& stop = model.stop(warp, now.events);
  const analysis::EarlyRead* early = reads_early(model, warp, now.events);
  const Role role = early                               ? Role::kWrong
                    : stop.phase == WarpPhase::kWaiting ? Role::kWaiting
                    : stop.phase == WarpPhase::kRunning ? Role::kRunning
                                                        : Role::kMasked;
  if (left > track.rect.x + 8) canvas.line({track.rect.x, y}, {left - 8, y}, {Role::kRaised});
  offer_lanes(canvas, draw_train(canvas, body, stop, role), model.block, warp,
              model.stops[warp][0].mask);
  if (label_interval(row.h) == 1) {
    draw_status(canvas, track, body, status_of(canvas.words(), stop, early), role);
  }
}

void draw_count(const Canvas& canvas, Rect room, const analysis::BarrierRound& round,
                std::size_t events) {
  const Point centre = room.centre();
  const std::size_t arrived = round.arrived(events).size();
  canvas.text({centre.x, centre.y - 18},
              canvas.words()("barrier.count", {{"arrived", arrived},
                                               {"all", arrived + round.awaited(events).size()}}),
              kHeadline.centred());
  canvas.text({centre.x, centre.y + 36}, canvas.words()("barrier.have_arrived"),
              kLabel.in(Role::kSecondary).centred());
}

void draw_barrier(const Canvas& canvas, const GateTrack& track, Rect heading,
                  const BarrierModel& model, Transition now) {
  const Catalog& words = canvas.words();
  const std::size_t index = model.round_at(now.events);
  const analysis::BarrierRound& round = model.rounds[index];
  const bool closed = !round.switched_off && now.events <= round.opened;
  const char* key = round.switched_off ? "barrier.gate.off"
                    : closed           ? "barrier.gate.closed"
                                       : "barrier.gate.open";
  const std::vector<int> lines = model.lines_of(round);
  const Point above{track.gate, heading.centre().y};
  if (lines.size() > 1) {
    canvas.text(above, words("barrier.gate.mixed", {{"list", number_list(words, lines)}}),
                kStrongLabel.in(Role::kWrongText).centred().within(250));
  } else {
    canvas.text(above, words(key, {{"line", round.line}}), kStrongLabel.centred());
  }
  if (model.rounds.size() > 1) {
    canvas.text(heading.right_middle(),
                words("barrier.round", {{"round", index + 1}, {"all", model.rounds.size()}}),
                kNote.right());
  }

  const Rect post{track.gate - kGateWidth / 2, track.rect.y - 4, kGateWidth, track.rect.h + 8};
  canvas.line({track.gate, post.y}, {track.gate, post.bottom()}, {Role::kMasked, 2, 6});
  if (round.switched_off) return;
  // The two halves part as the release begins.
  const float opening = !closed ? 1 : now.next > round.opened ? std::min(1.F, 3 * now.motion) : 0;
  const float half = std::lerp(post.h / 2 + 5, 12.F, opening);
  canvas.box({post.x, post.y, post.w, half}, Role::kText, 5);
  canvas.box({post.x, post.bottom() - half, post.w, half}, Role::kText, 5);
  bool beyond_is_clear = opening == 0;
  for (int warp = 0; warp < model.warp_count(); ++warp) {
    beyond_is_clear &= model.progress(warp, index, now.events) <= 1;
  }
  if (beyond_is_clear) {
    draw_count(canvas, Rect::between(track.gate, post.y, track.rect.right(), post.bottom()), round,
               now.events);
  }
}

}  // namespace

const analysis::EarlyRead* reads_early(const BarrierModel& model, int warp, std::size_t events) {
  const WarpStop& stop = model.stop(warp, events);
  const std::size_t before = model.early_reads(stop.from);
  const bool is_early =
      stop.kind == trace::SiteKind::kLoad && model.early_reads(stop.from + std::size_t{1}) > before;
  return is_early ? &model.array->early_reads[before] : nullptr;
}

void draw_gate(const Canvas& canvas, Rect area, const BarrierModel& model, Transition now) {
  const Catalog& words = canvas.words();
  const int warps = model.warp_count();
  const Rect heading = area.cut_top(kHeadingHeight - 4);
  area.cut_bottom(14);
  const float height = std::max(std::min(area.h, kHighestWarpRow * warps), std::min(area.h, 140.F));
  area = area.inset(0, (area.h - height) / 2);
  const Rect labels = area.cut_left(kWarpNameColumn);
  const bool has_gate = !model.rounds.empty();
  const GateTrack track{area,
                        has_gate ? area.right() - area.w * kBeyondShare
                                 : 2 * area.right() - area.x - area.w * kTrainShare,
                        area.w * kTrainShare};

  draw_heading(canvas,
               Rect::between(heading.x, heading.y, std::min(heading.right(), track.gate - 130),
                             heading.bottom()),
               words("view.block_title", {{"block", model.block.block}}),
               words("barrier.block", {{"sm", model.block.sm}, {"count", warps}}));
  if (has_gate) draw_barrier(canvas, track, heading, model, now);
  for (int warp = 0; warp < warps; ++warp) {
    const Rect row = area.row(warp, warps);
    if (warp % label_interval(row.h) == 0) {
      canvas.text({labels.x, row.centre().y}, words("view.warp", {{"warp", warp}}),
                  row.h > kLabel.size ? kLabel : kNote);
    }
    offer_warp(canvas, {labels.x, row.y, labels.w - 8, row.h}, model.block, warp);
    draw_warp(canvas, track, row, model, warp, now);
  }
}

}  // namespace warpwatch::viz
