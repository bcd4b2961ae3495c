// A launch's arrays as pictures of their values, before it and after it.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <map>

#include "analysis/models/known_values.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/memory/matrix_panel.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::viz {
namespace {

constexpr std::size_t kMostPictures = 4;
constexpr std::int64_t kMostPixelsAcross = 64;

std::string short_number(double value) {
  char text[32];
  std::snprintf(text, sizeof text, "%.6g", value);
  return text;
}

/// One array, with neighbouring cells averaged where it has too many.
struct ValuePicture {
  explicit ValuePicture(const analysis::KnownValues& known) : matrix(known.matrix) {
    // A long flat array is wrapped into a square.
    while (!matrix.has_rows && matrix.rows() > matrix.width) matrix.width *= 2;
    for (const auto* values : {&known.before, &known.after}) {
      for (const auto& [element, value] : *values) {
        used.add(element, matrix.width);
        if (!std::isfinite(value)) continue;
        least = std::min(least, value);
        most = std::max(most, value);
      }
    }
    pixels = {pixels_of(known.before), pixels_of(known.after)};
  }

  struct Pixel {
    analysis::Bounds cells;
    double sum = 0;
    int count = 0;
  };

  std::vector<Pixel> pixels_of(const std::map<std::int64_t, double>& values) const {
    const std::int64_t down = (used.rows() - 1) / kMostPixelsAcross + 1,
                       across = (used.columns() - 1) / kMostPixelsAcross + 1;
    std::map<std::pair<std::int64_t, std::int64_t>, Pixel> grouped;
    for (const auto& [element, value] : values) {
      Pixel& pixel = grouped[{element / matrix.width / down, element % matrix.width / across}];
      pixel.cells.add(element, matrix.width);
      pixel.sum += value;
      ++pixel.count;
    }
    std::vector<Pixel> all;
    for (const auto& [place, pixel] : grouped) all.push_back(pixel);
    return all;
  }

  analysis::Matrix matrix;
  analysis::Bounds used;
  double least = HUGE_VAL, most = -HUGE_VAL;
  /// Before the launch and after it.
  std::array<std::vector<Pixel>, 2> pixels;
};

class ValuePicturesView : public View {
 public:
  ValuePicturesView(const Subject& subject, trace::LaunchId launch) : words_(subject.words) {
    for (const auto& known :
         analysis::find_known_values(subject.trace, launch, subject.row_widths)) {
      if (pictures_.size() < kMostPictures) pictures_.emplace_back(known);
    }
    story_.steps = 1;
    story_.shown = {launch};
    story_.least_width = kNarrowStage;
    story_.footnote = words_("memory.values.footnote");
    kernel_ = subject.trace.kernels[subject.trace.launches[launch].kernel].name;
    add_moment(0, words_("memory.values.before"), rich(words_, "memory.values.caption_before"));
    add_moment(1, words_("memory.values.after"),
               rich(words_, pictures_.empty() ? "memory.values.caption_none"
                                              : "memory.values.caption_after"));
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_, kernel_, "");
    const Rect area = stage.inset(kPadding, 8);
    const int count = static_cast<int>(pictures_.size());
    for (int nth = 0; nth < count; ++nth) {
      Rect room = area.column(nth, count);
      room.cut_right(nth + 1 < count ? 20 : 0);
      draw_picture(canvas, room, pictures_[nth], cursor.done());
    }
  }

 private:
  static Paint shade(double share) {
    return {Role::kRunning, 0.1F + 0.9F * static_cast<float>(share)};
  }

  void draw_picture(const Canvas& canvas, Rect room, const ValuePicture& picture,
                    std::size_t done) const {
    room.cut_bottom(76);
    const MatrixPanel panel(picture.matrix, picture.used, room);
    panel.draw_ground(canvas, Role::kBackground);
    const double range = picture.most - picture.least;
    bool has_not_finite = false;
    for (const ValuePicture::Pixel& pixel : picture.pixels[done]) {
      const double value = pixel.sum / pixel.count,
                   share = range > 0 && std::isfinite(range)
                               ? std::clamp((value - picture.least) / range, 0., 1.)
                               : 0.5;
      const Rect rect = panel.place(pixel.cells);
      has_not_finite |= !std::isfinite(value);
      canvas.box(rect, std::isfinite(value) ? shade(share) : Role::kWrong);
      const TextStyle style = kNote
                                  .in(!std::isfinite(value) ? Role::kInk
                                      : share > 0.6         ? Role::kOnRunning
                                                            : Role::kText)
                                  .centred();
      if (pixel.count == 1 && panel.is_roomy() &&
          canvas.width(short_number(value), style) + 1 <= rect.w) {
        canvas.text(rect.centre(), short_number(value), style);
      }
    }
    panel.finish(canvas, *story_.shown.launch, {});
    draw_scale(canvas, {room.x, panel.rect().bottom() + 10, std::min(room.w, 360.F), 66}, picture,
               has_not_finite);
  }

  void draw_scale(const Canvas& canvas, Rect area, const ValuePicture& picture,
                  bool has_not_finite) const {
    constexpr int kShades = 8;
    const Rect bar = area.cut_top(10), ends = area.cut_top(28);
    for (int nth = 0; nth < kShades && picture.least <= picture.most; ++nth) {
      canvas.box(bar.column(nth, kShades),
                 shade(picture.least < picture.most ? nth / (kShades - 1.) : 0.5));
    }
    if (picture.least <= picture.most) {
      canvas.text(ends.left_middle(), short_number(picture.least), kNote.within(ends.w / 2));
      canvas.text(ends.right_middle(), short_number(picture.most),
                  kNote.right().within(ends.w / 2));
    }
    if (has_not_finite) {
      canvas.text(area.left_middle(), words_("memory.values.not_finite"),
                  kStrongNote.in(Role::kWrongText).within(area.w));
    }
  }

  const Catalog& words_;
  std::string kernel_;
  std::vector<ValuePicture> pictures_;
};

}  // namespace

std::unique_ptr<View> make_value_pictures_view(const Subject& subject, trace::LaunchId launch) {
  return std::make_unique<ValuePicturesView>(subject, launch);
}

}  // namespace warpwatch::viz
