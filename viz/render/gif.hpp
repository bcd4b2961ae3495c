// An animated GIF that loops, made one frame at a time.
#pragma once

#include <memory>
#include <string>

#include "viz/render/image.hpp"

struct GifFileType;

namespace warpwatch::viz {

/// Every method throws Error if giflib fails.
class GifWriter {
 public:
  GifWriter(int width, int height);
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;
  ~GifWriter() = default;

  /// Only what differs from the frame before is stored.
  void add(Image frame, double seconds);
  /// Ends the file and gives its bytes.
  std::string finish();

 private:
  void check(int status) const;

  std::string bytes_;
  Image previous_;
  /// After `bytes_`, to which it writes as it closes.
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> file_;
};

}  // namespace warpwatch::viz
