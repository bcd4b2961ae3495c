// Films a story at the pace of the Play button, as a GIF or an MP4.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/desktop/converters.hpp"
#include "viz/render/gif.hpp"
#include "viz/render/renderer.hpp"
#include "viz/views/view.hpp"

namespace warpwatch::app {

/// Turns a scene into pixels.
using Camera = std::function<viz::Image(const viz::Scene&, int width, int height)>;

inline Camera camera_of(viz::Renderer& renderer) {
  return std::bind_front(&viz::Renderer::capture, &renderer);
}

class Film {
 public:
  Film(int width, int height, Camera camera, bool is_mp4 = false);

  /// From one position to another, with a rest at both ends and at each moment.
  void play(const viz::Story& story, double from, double to,
            const std::function<viz::Scene(double position)>& scene_at);
  /// Long enough to read it.
  void show_still(viz::Scene scene);
  std::string finish();

 private:
  void show(viz::Scene scene, double seconds);
  void flush();

  int width_, height_;
  Camera camera_;
  /// One of the two.
  std::optional<viz::GifWriter> gif_;
  std::optional<Mp4Writer> mp4_;
  /// The latest scene, kept until it is known how long it stays.
  std::optional<viz::Scene> held_;
  double held_seconds_ = 0;
};

}  // namespace warpwatch::app
