#include "viz/render/svg.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <map>
#include <set>

#include "base/text.hpp"
#include "viz/scene/text_measure.hpp"

namespace warpwatch::viz {
namespace {

std::string svg_number(float value) {
  std::array<char, 32> digits{};
  char* const first = digits.data();
  return {first, std::to_chars(first, first + digits.size(), std::round(value * 100) / 100).ptr};
}

std::string hex(Color color) {
  std::array<char, 7> digits{};
  std::snprintf(digits.data(), digits.size(), "%02x%02x%02x", color.r, color.g, color.b);
  return digits.data();
}

std::string attribute(const std::string& name, const std::string& value) {
  return " " + name + "=\"" + value + "\"";
}
std::string attribute(const std::string& name, float value) {
  return attribute(name, svg_number(value));
}

std::string svg_paint(const std::string& name, Color color) {
  if (color.a == 0) return attribute(name, "none");
  return attribute(name, "#" + hex(color)) +
         (color.a < 255 ? attribute(name + "-opacity", color.a / 255.F) : "");
}

std::string rectangle(Rect rect, float radius, const std::string& attributes) {
  radius = std::min({radius, rect.w / 2, rect.h / 2});
  return "<rect" + attribute("x", rect.x) + attribute("y", rect.y) + attribute("width", rect.w) +
         attribute("height", rect.h) + (radius > 0 ? attribute("rx", radius) : "") + attributes +
         "/>\n";
}

std::string point_list(const std::vector<Point>& corners) {
  std::string list;
  for (const Point p : corners) append_item(list, svg_number(p.x) + "," + svg_number(p.y), " ");
  return attribute("points", list);
}

/// XML holds no control character, and no UTF-8 that is longer than it need be.
bool is_xml_character(char32_t character, std::size_t bytes) {
  const std::size_t shortest = character < 0x80      ? 1
                               : character < 0x800   ? 2
                               : character < 0x10000 ? 3
                                                     : 4;
  return bytes == shortest && character >= ' ' && character <= 0x10ffff &&
         (character < 0xd800 || character > 0xdfff) && (character < 0xfffd || character > 0xffff);
}

std::string escaped(std::string_view text) {
  std::string xml;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t character = take_character(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    xml += character == '&'                            ? "&amp;"
           : character == '<'                          ? "&lt;"
           : character == '>'                          ? "&gt;"
           : is_xml_character(character, bytes.size()) ? bytes
                                                       : "\ufffd";
  }
  return xml;
}

class SvgWriter {
 public:
  explicit SvgWriter(const Outlines& outlines) : outlines_(outlines) {}

  void add(const Primitive& primitive) {
    const auto* text = std::get_if<Text>(&primitive.shape);
    if (!text || primitive.clip != clip_ || !continues_line(*text)) end_line();
    if (clips_ == 0 || primitive.clip != clip_) clip_to(primitive.clip);
    std::visit([this](const auto& shape) { write(shape); }, primitive.shape);
  }

  std::string finish() {
    end_line();
    return "<defs>\n" + definitions_ + "</defs>\n" + body_ + (clips_ > 0 ? "</g>\n" : "");
  }

 private:
  void clip_to(Rect clip) {
    if (clips_ > 0) body_ += "</g>\n";
    clip_ = clip;
    const std::string id = "panel" + std::to_string(++clips_);
    definitions_ +=
        "<clipPath" + attribute("id", id) + ">" + rectangle(clip, 0, "") + "</clipPath>\n";
    body_ += "<g" + attribute("clip-path", "url(#" + id + ")") + ">\n";
  }

  std::string stripes(const Box& box) {
    const std::string id = "stripes" + hex(box.stroke);
    const float pitch = kHatchPitch * std::sqrt(0.5F);
    if (patterns_.insert(id).second) {
      definitions_ += "<pattern" + attribute("id", id) + attribute("width", pitch) +
                      attribute("height", pitch) + attribute("patternUnits", "userSpaceOnUse") +
                      attribute("patternTransform", "rotate(45)") + ">" +
                      rectangle({0, 0, box.stroke_width, pitch}, 0,
                                svg_paint("fill", box.stroke) + attribute("opacity", 0.55F)) +
                      "</pattern>\n";
    }
    return attribute("fill", "url(#" + id + ")");
  }

  void write(const Box& box) {
    // SVG centres an outline on the edge, while ours lies inside it.
    const float half = std::min({box.stroke_width, box.rect.w / 2, box.rect.h / 2}) / 2;
    const Rect rect = box.rect.inset(half, half);
    const std::string outline =
        half > 0 ? svg_paint("stroke", box.stroke) + attribute("stroke-width", 2 * half) : "";
    body_ += rectangle(rect, box.radius - half, svg_paint("fill", box.fill) + outline);
    if (box.hatched) body_ += rectangle(rect, box.radius - half, stripes(box));
  }

  void write(const Polygon& polygon) {
    body_ += "<polygon" + point_list(polygon.corners) + svg_paint("fill", polygon.fill) + "/>\n";
  }

  void write(const Path& path) {
    body_ += "<polyline" + point_list(path.points) + attribute("fill", "none") +
             svg_paint("stroke", path.color) + attribute("stroke-width", path.width) +
             (path.dash > 0 ? attribute("stroke-dasharray", path.dash) : "") + "/>\n";
  }

  void write(const Text& text) {
    line_.push_back(&text);
    if (outlines_) write_outlines(text);
  }

  void write_outlines(const Text& text) {
    body_ += "<g" +
             attribute("transform", "translate(" + svg_number(text.box.x) + " " +
                                        svg_number(text.baseline()) + ") scale(" +
                                        svg_number(text.size()) + "e-3)") +
             svg_paint("fill", text.color) + ">";
    float x = 0;
    for (std::string_view rest = text.text; !rest.empty();) {
      const char32_t character = take_character(rest);
      const std::string id =
          "g" + std::to_string(static_cast<int>(text.face)) + "-" + std::to_string(character);
      const auto [glyph, is_new] = glyphs_.try_emplace(id);
      if (is_new) glyph->second = outlines_(character, text.face);
      const auto& [path, advance] = glyph->second;
      if (is_new && !path.empty()) {
        definitions_ += "<path" + attribute("id", id) + attribute("d", path) + "/>\n";
      }
      if (!path.empty()) {
        body_ += "<use" + attribute("xlink:href", "#" + id) + attribute("x", x) + "/>";
      }
      x += 1000 * advance;
    }
    body_ += "</g>\n";
  }

  bool continues_line(const Text& text) const {
    if (line_.empty()) return false;
    const Text& last = *line_.back();
    return text.face == last.face && text.box.y == last.box.y && text.size() == last.size() &&
           std::abs(text.box.x - last.box.right()) < 0.5F;
  }

  /// Pieces that differ only in colour make one element, so that a wider font cannot pile them up.
  void end_line() {
    if (line_.empty()) return;
    const Text& text = *line_.front();
    std::string content;
    for (const Text* piece : line_) {
      const std::string words = escaped(piece->text);
      content += piece->color == text.color
                     ? words
                     : "<tspan" + svg_paint("fill", piece->color) + ">" + words + "</tspan>";
    }
    constexpr std::array kWeights = {"400", "600", "700", "500", "700"};
    const bool is_code = text.face == Face::kMono || text.face == Face::kMonoBold;
    // The length holds the layout together where the reader lacks our fonts.
    body_ += "<text" + attribute("x", text.box.x) + attribute("y", text.baseline()) +
             attribute("font-size", text.size()) +
             attribute("font-weight", kWeights[static_cast<int>(text.face)]) +
             (is_code ? attribute("font-family", "'Source Code Pro','Noto Sans CJK SC',monospace")
                      : "") +
             attribute("textLength", line_.back()->box.right() - text.box.x) +
             attribute("lengthAdjust", "spacingAndGlyphs") + attribute("xml:space", "preserve") +
             svg_paint("fill", text.color) + (outlines_ ? attribute("fill-opacity", 0.F) : "") +
             ">" + content + "</text>\n";
    line_.clear();
  }

  const Outlines& outlines_;
  std::map<std::string, GlyphOutline> glyphs_;
  std::string definitions_, body_;
  std::vector<const Text*> line_;
  std::set<std::string> patterns_;
  Rect clip_;
  int clips_ = 0;
};

}  // namespace

std::string encode_svg(const Scene& scene, int width, int height, const Outlines& outlines) {
  SvgWriter writer(outlines);
  for (const Primitive& primitive : scene.primitives) writer.add(primitive);
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg" +
         attribute("xmlns", "http://www.w3.org/2000/svg") +
         (outlines ? attribute("xmlns:xlink", "http://www.w3.org/1999/xlink") : "") +
         attribute("width", std::to_string(width)) + attribute("height", std::to_string(height)) +
         attribute("viewBox", "0 0 " + svg_number(scene.width) + " " + svg_number(scene.height)) +
         attribute("font-family", "'IBM Plex Sans',Arial,Helvetica,'Noto Sans CJK SC',sans-serif") +
         attribute("stroke-linecap", "round") + attribute("stroke-linejoin", "round") + ">\n" +
         rectangle({0, 0, scene.width, scene.height}, 0, svg_paint("fill", scene.background)) +
         writer.finish() + "</svg>\n";
}

}  // namespace warpwatch::viz
