// The Export button's dialog. It replaces no file unless the user says so.
#pragma once

#include <optional>
#include <string>

#include "app/window/export.hpp"
#include "viz/render/renderer.hpp"

namespace warpwatch::app {

class ExportDialog {
 public:
  ExportDialog(Session& session, viz::Renderer& renderer);

  /// `shown` is what the user sees, of which it keeps what a lesson's step has added.
  void open(const viz::Frame& shown);
  void close() { closing_ = true; }
  /// Call it once a frame.
  void show();

 private:
  enum class Extent : std::uint8_t { kPresent, kMoments, kSteps };

  void choose_file();
  void choose_extent(bool is_film);
  void choose_layout();
  void offer_to_save(bool entered);
  /// Throws Error if the choices do not go together.
  Export planned() const;
  void save();

  Session& session_;
  viz::Renderer& renderer_;
  std::string path_, caption_, first_caption_;
  viz::Cue cue_;
  std::optional<viz::RichText> cue_caption_;
  bool withhold_outcome_ = false;

  PictureOptions options_;
  Extent extent_ = Extent::kPresent;
  bool with_caption_ = true, entered_ = false, closing_ = false;
  int from_percent_ = 0, to_percent_ = 100;
  /// Saving waits this many frames, so that the window can first say that it is busy.
  int frames_to_saving_ = 0;
};

}  // namespace warpwatch::app
