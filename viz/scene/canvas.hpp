// Builds a scene: colours are given by meaning, and text is measured, aligned and cut to fit.
#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "viz/scene/rich_text.hpp"
#include "viz/scene/scene.hpp"
#include "viz/scene/text_measure.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::viz {

enum class Align : std::uint8_t { kLeft, kCentre, kRight };

struct TextStyle {
  float size = 22;
  Face face = Face::kRegular;
  Paint paint = Role::kText;
  Align align = Align::kLeft;
  /// Longer text is cut and ends in an ellipsis.
  float max_width = std::numeric_limits<float>::infinity();

  constexpr TextStyle in(Paint other) const { return {size, face, other, align, max_width}; }
  constexpr TextStyle with(Face other) const { return {size, other, paint, align, max_width}; }
  constexpr TextStyle centred() const { return {size, face, paint, Align::kCentre, max_width}; }
  constexpr TextStyle right() const { return {size, face, paint, Align::kRight, max_width}; }
  constexpr TextStyle within(float width) const { return {size, face, paint, align, width}; }
};

inline constexpr TextStyle kHeadline{64, Face::kBold};
inline constexpr TextStyle kTitle{28, Face::kBold};
inline constexpr TextStyle kHeading{24, Face::kSemibold};
inline constexpr TextStyle kLabel{22};
inline constexpr TextStyle kStrongLabel{22, Face::kSemibold};
inline constexpr TextStyle kCode{22, Face::kMono};
inline constexpr TextStyle kAxisLabel{27, Face::kRegular, Role::kSecondary};
/// The smallest text. When space runs out, group or scroll.
inline constexpr TextStyle kNote{20, Face::kRegular, Role::kSecondary};
inline constexpr TextStyle kStrongNote{20, Face::kSemibold};

struct Pen {
  Paint paint = Role::kRule;
  float width = 2;
  float dash = 0;
};

/// All that a picture takes from outside the trace.
struct Look {
  const Theme& theme;
  const TextMeasure& measure;
  const Catalog& words;
};

/// A cheap handle on a scene, confined to one panel of it.
class Canvas {
 public:
  Canvas(Scene& scene, Look look);

  Canvas clipped(Rect panel) const;
  const Catalog& words() const { return look_.words; }

  void box(Rect rect, Paint fill, float radius = 0) const;
  void outline(Rect rect, Pen pen, float radius = 0, Paint fill = {}) const;
  /// Tinted, striped and outlined: time spent waiting.
  void hatch(Rect rect, Role role, float radius = 4) const;
  void circle(Point centre, float radius, Paint fill) const;
  void polygon(std::vector<Point> corners, Paint fill) const;
  void line(Point from, Point to, Pen pen = {}) const;
  void path(std::vector<Point> points, Pen pen) const;
  /// A cubic Bezier curve.
  void curve(Point from, Point pull_from, Point pull_to, Point to, Pen pen) const;

  /// The anchor is at the text's left, centre or right, and at half its height. Returns its box.
  Rect text(Point anchor, std::string_view text, TextStyle style = {}) const;
  Rect text(Point anchor, const RichText& text, TextStyle style = {}) const;
  /// Centres the text in the rectangle if it fits whole, and says whether it did.
  bool text_if_fits(Rect rect, std::string_view text, TextStyle style) const;
  float width(std::string_view text, TextStyle style) const;
  /// Cut to `style.max_width`, as `text` would draw it.
  std::string elide(std::string_view text, TextStyle style) const;
  /// Breaks text at newlines, and at spaces where it can, into lines of at most `style.max_width`.
  std::vector<RichText> wrap(const RichText& text, TextStyle style) const;

  void hotspot(Rect rect, Action action, std::optional<Lattice> lattice = {}) const;
  /// All that the scene has so far.
  const std::vector<Hotspot>& hotspots() const { return scene_->hotspots; }

 private:
  /// How many bytes of the text fit in the width.
  std::size_t fitting(std::string_view text, TextStyle style, float width) const;

  Scene* scene_;
  Look look_;
  Rect clip_;
};

}  // namespace warpwatch::viz
