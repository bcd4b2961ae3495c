#include "base/source.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"

namespace warpwatch {

std::optional<LineName> LineName::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const std::string_view digits = text.substr(colon + 1);
  LineName name(0, colon == std::string_view::npos ? "" : std::string(text.substr(0, colon)));
  const bool is_number = read_number(digits, name.number);
  return is_number && name.number > 0 ? std::optional(name) : std::nullopt;
}

std::string LineName::text() const {
  return (file.empty() ? "" : file + ":") + std::to_string(number);
}

std::string_view Source::text_of(Line line) const {
  std::string_view text = file_of(line).text, found;
  for (std::uint32_t number = 0; number < line.number(); ++number) found = take_until(text, '\n');
  return found;
}

std::string_view Source::call_of(const Switch& control) const {
  return std::string_view(file_of(control.line).text).substr(control.offset, control.length);
}

bool Source::is_compiled(FileId file) const {
  return file == 0 || std::ranges::count(build.files, files[file].path, &CompiledFile::path) > 0;
}

bool Source::mentions(std::string_view text) const {
  return std::ranges::any_of(
      files, [&](const SourceFile& file) { return file.text.find(text) != std::string::npos; });
}

std::string Source::spell(Line line) const {
  return file_of(line).path + (line.number() == 0 ? "" : ":" + std::to_string(line.number()));
}

LineName Source::name_of(Line line) const {
  return {line.number(), line.file() == 0 ? "" : file_of(line).path};
}

Line Source::find(const LineName& name) const {
  if (name.file.empty()) return name.number;
  const std::string typed = std::filesystem::path(name.file).lexically_normal();
  std::vector<FileId> fitting;
  std::string all;
  for (FileId id = 0; id < files.size(); ++id) {
    const std::string& path = files[id].path;
    if (path == typed) return {id, name.number};
    // The user may start further in, or further out, than the input file's folder.
    if (path.ends_with("/" + typed) || typed.ends_with("/" + path)) fitting.push_back(id);
    append_item(all, path);
  }
  if (fitting.size() == 1) return {fitting.front(), name.number};
  throw Error(Failure::kUsage, "'" + name.file + "' names " +
                                   (fitting.empty() ? "none" : "several") +
                                   " of the program's files: " + all);
}

}  // namespace warpwatch
