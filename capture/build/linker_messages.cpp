#include "capture/build/linker_messages.hpp"

#include <charconv>

#include "base/text.hpp"
#include "capture/build/diagnostics.hpp"
#include "capture/build/host_lines.hpp"
#include "capture/ptx/layout.hpp"

namespace warpwatch::capture {
namespace {

std::string error_at(const Source& source, Line line, const std::string& message) {
  return source.spell(line) + ": error: " + message + "\n";
}

/// Reads "PATH:12:(.text+0x1a)" or "object3.o:PATH:12". `otherwise` is for a place with neither.
Line place_in(std::string_view text, const std::vector<Object>& objects, Line otherwise) {
  const CompiledFiles files(objects);
  while (!text.empty()) {
    std::string_view part = take_until(text, ':');
    part.remove_prefix(part.starts_with(' ') ? 1 : 0);
    if (const std::optional<FileId> file = files.file_at(part)) {
      std::uint32_t number = 0;
      std::from_chars(text.begin(), text.end(), number);
      return {*file, number};
    }
    for (std::size_t at = 0; at < objects.size(); ++at) {
      if (part.find(object_link_name(at)) != std::string_view::npos) {
        otherwise = {objects[at].unit.ids.front(), 0};
      }
    }
  }
  return otherwise;
}

}  // namespace

std::string object_link_name(std::size_t index) { return "object" + std::to_string(index) + ".o"; }

void throw_link_error(const Source& source, const std::vector<Object>& objects,
                      std::string_view messages) {
  std::string text;
  Line in_object = 0;
  for (std::string_view rest = messages; !rest.empty();) {
    const std::string_view line = take_until(rest, '\n');
    const std::size_t at =
        std::min(line.find("undefined reference to `"), line.find("multiple definition of `"));
    if (line.find(": in function") != std::string_view::npos) {
      in_object = place_in(line, objects, 0);
    }
    if (at == std::string_view::npos) continue;
    const std::size_t end = line.find("'; ", at);
    std::string message(line.substr(at, end == std::string_view::npos ? end : end + 1 - at));
    if (end != std::string_view::npos) {
      message += "; the first is in " + source.spell(place_in(line.substr(end + 2), objects, 0));
    }
    message = error_at(source, place_in(line.substr(0, at), objects, in_object), message);
    if (text.find(message) == std::string::npos) text += message;
  }
  if (text.empty()) {
    text = error_at(source, 0, "the linker refuses the program:") + std::string(messages);
  }
  text.pop_back();
  throw_explained(source, text);
}

void throw_device_link_error(const Source& source, const std::vector<Object>& objects,
                             const std::vector<ptx::LinkProblem>& problems) {
  std::string text;
  for (const auto& [kind, symbol, input, line] : problems) {
    const std::string name = "`" + ptx::demangle(symbol) + "'";
    using enum ptx::LinkProblem::Kind;
    text += error_at(source, line == 0 ? Line(objects[input].unit.ids.front(), 0) : line,
                     kind == kDefinedTwice ? "multiple definition of " + name + " in device code"
                     : kind == kUndefined
                         ? "undefined reference to " + name + " in device code"
                         : name +
                               " is device code of another file, so both must be compiled "
                               "with -rdc=true (in CMake, CUDA_SEPARABLE_COMPILATION)");
  }
  text.pop_back();
  throw_explained(source, text);
}

}  // namespace warpwatch::capture
