// PDF and MP4, which other programs make from our pictures. A checkout installs each when it is
// first needed.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "capture/process/folders.hpp"
#include "viz/render/image.hpp"

namespace warpwatch::app {

/// A page for each SVG, by `rsvg-convert`. Throws Error.
std::string make_pdf(const std::vector<std::string>& pages);

/// By `ffmpeg`. Its functions throw Error.
class Mp4Writer {
 public:
  Mp4Writer();

  void add(const viz::Image& image, double seconds);
  std::string finish();

 private:
  std::filesystem::path ffmpeg_;
  capture::TemporaryFolder folder_;
  std::string playlist_, last_file_;
  int pictures_ = 0;
};

}  // namespace warpwatch::app
