#include "web/host/drawing.hpp"

#include <bit>
#include <cstdint>
#include <optional>

#include "base/bytes.hpp"

namespace warpwatch::web {
namespace {

/// Follows the kinds of viz::Primitive.
constexpr std::uint32_t kClipKind = 4;

class DrawingWriter {
 public:
  void put(float number) { words_.put(std::bit_cast<std::uint32_t>(number)); }
  void put(viz::Color color) { words_.put(color); }
  void put_count(std::size_t count) { words_.put(static_cast<std::uint32_t>(count)); }
  void put(viz::Rect rect) { put_all(rect.x, rect.y, rect.w, rect.h); }
  void put(const std::vector<viz::Point>& points) {
    put_count(points.size());
    for (const viz::Point point : points) put_all(point.x, point.y);
  }

  void put(const viz::Box& box) {
    put_all(box.rect, box.radius, box.fill, box.stroke, box.stroke_width,
            box.hatched ? viz::kHatchPitch : 0);
  }
  void put(const viz::Polygon& polygon) { put_all(polygon.fill, polygon.corners); }
  void put(const viz::Path& path) { put_all(path.color, path.width, path.dash, path.points); }
  void put(const viz::Text& text) {
    put_all(text.color, text.box.x, text.baseline(), text.box.w, text.size());
    put_count(static_cast<std::size_t>(text.face));
    put_count(text.text.size());
    for (const char byte : text.text) words_.put(byte);
    while (words_.bytes().size() % 4 != 0) words_.put('\0');
  }
  void put_all(const auto&... parts) { (put(parts), ...); }

  const std::string& bytes() const { return words_.bytes(); }

 private:
  ByteWriter words_;
};

}  // namespace

std::string encode_drawing(const viz::Scene& scene) {
  DrawingWriter writer;
  writer.put_all(scene.width, scene.height, scene.background);
  std::optional<viz::Rect> clip;
  for (const viz::Primitive& primitive : scene.primitives) {
    if (clip != primitive.clip) {
      writer.put_count(kClipKind);
      writer.put(clip.emplace(primitive.clip));
    }
    writer.put_count(primitive.shape.index());
    std::visit([&](const auto& shape) { writer.put(shape); }, primitive.shape);
  }
  return writer.bytes();
}

}  // namespace warpwatch::web
