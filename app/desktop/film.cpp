#include "app/desktop/film.hpp"

#include <utility>

#include "player/playback.hpp"

namespace warpwatch::app {
namespace {

constexpr double kFilmFrameSeconds = 0.1, kRestSeconds = 2, kStillSeconds = 4;

}  // namespace

Film::Film(int width, int height, Camera camera, bool is_mp4)
    : width_(width), height_(height), camera_(std::move(camera)) {
  if (is_mp4) {
    mp4_.emplace();
  } else {
    gif_.emplace(width, height);
  }
}

void Film::play(const viz::Story& story, double from, double to,
                const std::function<viz::Scene(double)>& scene_at) {
  player::Playback playback;
  playback.start(story, from);
  show(scene_at(from), kRestSeconds);
  if (from < to) playback.toggle();
  for (playback.advance(kFilmFrameSeconds); playback.playing() && playback.position() < to;
       playback.advance(kFilmFrameSeconds)) {
    show(scene_at(playback.position()), kFilmFrameSeconds);
  }
  show(scene_at(to), kRestSeconds);
}

void Film::show_still(viz::Scene scene) { show(std::move(scene), kStillSeconds); }

void Film::show(viz::Scene scene, double seconds) {
  if (scene != held_) flush();
  held_ = std::move(scene);
  held_seconds_ += seconds;
}

void Film::flush() {
  if (!held_) return;
  const viz::Image image = camera_(*held_, width_, height_);
  const double seconds = std::exchange(held_seconds_, 0);
  mp4_ ? mp4_->add(image, seconds) : gif_->add(image, seconds);
}

std::string Film::finish() {
  flush();
  return mp4_ ? mp4_->finish() : gif_->finish();
}

}  // namespace warpwatch::app
