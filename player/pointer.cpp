#include "player/pointer.hpp"

#include <cmath>
#include <ranges>
#include <utility>

#include "viz/frame/pointer.hpp"

namespace warpwatch::player {
namespace {

/// In design units: how far a click may slip, and how far a finger moves to scroll by a row.
constexpr float kSlip = 14, kRowOfAFinger = 36;

template <typename... Kinds>
std::optional<viz::Hotspot> topmost(const viz::Scene& scene, viz::Point place) {
  for (const viz::Hotspot& hotspot : std::views::reverse(scene.hotspots)) {
    if (hotspot.rect.contains(place) && viz::holds<Kinds...>(hotspot.action)) return hotspot;
  }
  return {};
}

double along(viz::Rect rect, float x) { return (x - rect.x) / rect.w; }

std::optional<viz::Action> click_at(const viz::Scene& scene, viz::Point place) {
  const std::optional<viz::Hotspot> target = viz::clickable_at(scene, place);
  return target ? std::optional(target->action) : std::nullopt;
}

}  // namespace

std::optional<viz::Action> Pointer::press(const viz::Scene& scene, viz::Point place,
                                          bool is_finger) {
  held_ = topmost<viz::Scrub, viz::Timeline>(scene, place);
  if (!held_ && is_finger) held_ = topmost<viz::Scroll>(scene, place);
  pressed_at_ = last_ = place;
  owes_click_ = held_ || is_finger;
  return owes_click_ ? std::nullopt : click_at(scene, place);
}

void Pointer::move(viz::Point place, Session& session) {
  owes_click_ &= std::hypot(place.x - pressed_at_.x, place.y - pressed_at_.y) < kSlip;
  if (!held_ || !session.view()) return;
  if (const auto* pane = std::get_if<viz::Scroll>(&held_->action)) {
    const int rows = static_cast<int>((last_.y - place.y) / kRowOfAFinger);
    session.viewport().scroll(*pane, rows);
    last_.y -= static_cast<float>(rows) * kRowOfAFinger;
  } else if (viz::holds<viz::Timeline>(held_->action)) {
    session.viewport().pan((std::exchange(last_, place).x - place.x) / held_->rect.w);
  } else {
    session.apply(
        viz::Seek{viz::position_on_track(session.view()->story(), along(held_->rect, place.x))});
  }
}

std::optional<viz::Action> Pointer::release(const viz::Scene& scene) {
  held_.reset();
  return std::exchange(owes_click_, false) ? click_at(scene, pressed_at_) : std::nullopt;
}

bool invites_a_press(const viz::Scene& scene, viz::Point place) {
  return viz::clickable_at(scene, place) || topmost<viz::Scrub>(scene, place);
}

void turn_wheel(const viz::Scene& scene, viz::Point place, float notches, Session& session) {
  const std::optional<viz::Hotspot> hotspot = topmost<viz::Scroll, viz::Timeline>(scene, place);
  if (!hotspot) return;
  if (const auto* pane = std::get_if<viz::Scroll>(&hotspot->action)) {
    session.viewport().scroll(
        *pane, static_cast<int>(-std::copysign(std::ceil(2 * std::abs(notches)), notches)));
  } else {
    session.viewport().zoom(std::pow(1.3, notches), along(hotspot->rect, place.x));
  }
}

}  // namespace warpwatch::player
