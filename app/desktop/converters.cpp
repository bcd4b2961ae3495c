#include "app/desktop/converters.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/files.hpp"
#include "capture/build/toolkit.hpp"
#include "capture/process/child.hpp"

namespace warpwatch::app {
namespace {

std::filesystem::path find_converter(const std::string& program, const std::string& package) {
  if (auto own = capture::find_program(program)) return *own;
  try {
    return capture::install_package(capture::find_toolkit(), package, {}) / "bin" / program;
  } catch (const Error& error) {
    throw Error("that format needs " + program + ", which is not on PATH; " + error.what());
  }
}

std::string convert(std::vector<std::string> command, const capture::TemporaryFolder& folder,
                    const char* result) {
  const std::string program = std::filesystem::path(command[0]).filename();
  const trace::Outcome outcome =
      capture::run_child({.arguments = std::move(command), .folder = folder.path()}).outcome;
  if (!outcome.succeeded()) throw Error(program + " failed: " + outcome.standard_error);
  return read_file(folder.path() / result);
}

}  // namespace

std::string make_pdf(const std::vector<std::string>& pages) {
  const capture::TemporaryFolder folder;
  std::vector<std::string> command = {find_converter("rsvg-convert", "librsvg"), "--format=pdf",
                                      "--output=all.pdf"};
  for (const std::string& page : pages) {
    command.push_back(std::to_string(command.size()) + ".svg");
    write_file(folder.path() / command.back(), page);
  }
  return convert(std::move(command), folder, "all.pdf");
}

Mp4Writer::Mp4Writer() : ffmpeg_(find_converter("ffmpeg", "ffmpeg")) {}

void Mp4Writer::add(const viz::Image& image, double seconds) {
  last_file_ = std::to_string(pictures_++) + ".png";
  write_file(folder_.path() / last_file_, viz::encode_png(image));
  playlist_ +=
      "file " + last_file_ + "\nduration " + std::to_string(std::lround(seconds * 1000)) + "ms\n";
}

std::string Mp4Writer::finish() {
  // The last picture keeps its time only if another follows it.
  write_file(folder_.path() / "playlist", playlist_ + "file " + last_file_ + "\n");
  // Slide programs play H.264 with this colour format, which needs even sides.
  return convert({ffmpeg_, "-loglevel", "error", "-f", "concat", "-i", "playlist", "-vf",
                  "pad=ceil(iw/2)*2:ceil(ih/2)*2,fps=20,format=yuv420p", "-preset", "veryfast",
                  "-movflags", "+faststart", "film.mp4"},
                 folder_, "film.mp4");
}

}  // namespace warpwatch::app
