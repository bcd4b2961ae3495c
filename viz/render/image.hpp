#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpwatch::viz {

struct Image {
  int width = 0, height = 0;
  /// Red, green and blue of each pixel, from the top left.
  std::vector<std::uint8_t> rgb;

  bool operator==(const Image&) const = default;
};

std::string encode_png(const Image& image);

}  // namespace warpwatch::viz
