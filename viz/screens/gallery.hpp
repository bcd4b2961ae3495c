// The opening screen: a card for each lesson of a course, with a picture drawn from its trace.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viz/views/view.hpp"

namespace warpwatch::viz {

struct GalleryCard {
  std::string title, topic;

  /// Null until it is drawn, and for a lesson with no recording.
  const Scene* thumbnail = nullptr;
  /// Over the picture, such as "Continue at step 3".
  std::string remark;
};

/// Cards of one topic, by their places in the course.
using GalleryRow = std::vector<std::size_t>;

struct GalleryPage {
  /// In the order of the course, and never empty.
  std::vector<GalleryCard> cards;
  /// Those that are shown.
  std::vector<GalleryRow> rows;
  std::size_t focus = 0;
  /// What has been typed, while a search is on.
  std::optional<std::string> search;

  /// The name of a teacher's folder; empty for the shipped course.
  std::string course;
  /// Where the pictures came from, or a message.
  std::string footnote;
  /// Whether the host can run programs, or only open traces.
  bool can_run = true;
};

/// The view at its most telling step, without the words, which would be too small to read.
Scene make_thumbnail(const View& view, Look look);

/// How many cards stand side by side.
int gallery_columns(std::size_t cards);
std::size_t rows_on_a_page(std::size_t cards);
/// The number of rows if none has it.
std::size_t row_with(const std::vector<GalleryRow>& rows, std::size_t card);

/// Shows the page of cards that holds the focus.
Scene compose_gallery(const GalleryPage& page, Look look, int pixel_width, int pixel_height);

}  // namespace warpwatch::viz
