#include "trace/ptx_places.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "base/text.hpp"

namespace warpwatch::trace {
namespace {

constexpr std::string_view kUserFilePrefix = "warpwatch-file-";

/// As a `.loc` has them: the number of a `.file`, a line and a column.
using Location = std::array<std::uint32_t, 3>;

void skip_blanks(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
}

bool take_directive(std::string_view& text, std::string_view name) {
  skip_blanks(text);
  if (!text.starts_with(name) || text.find_first_of(" \t") != name.size()) return false;
  text.remove_prefix(name.size());
  return true;
}

std::uint32_t take_number(std::string_view& text) {
  skip_blanks(text);
  std::uint32_t number = 0;
  warpwatch::take_number(text, number);
  return number;
}

Location take_location(std::string_view& text) {
  return {take_number(text), take_number(text), take_number(text)};
}

struct FileDirective {
  std::uint32_t number = 0;
  std::string_view path;
};

std::optional<FileDirective> read_file_directive(std::string_view line) {
  if (!take_directive(line, ".file")) return {};
  const std::uint32_t number = take_number(line);
  take_until(line, '"');
  return FileDirective{number, line.substr(0, line.rfind('"'))};
}

std::set<std::uint32_t> files_of_libraries(std::string_view ptx) {
  constexpr std::array kFolders = {"/cccl/", "/cub/", "/thrust/", "include/cuda/",
                                   "/cooperative_groups"};
  std::set<std::uint32_t> files;
  while (!ptx.empty()) {
    const auto file = read_file_directive(take_until(ptx, '\n'));
    const auto is_in = [&](const char* folder) {
      return file->path.find(folder) != std::string_view::npos;
    };
    if (file && std::ranges::any_of(kFolders, is_in)) files.insert(file->number);
  }
  return files;
}

}  // namespace

/// The `.file` directives come last, after the code that uses them.
std::map<std::uint32_t, FileId> user_files(std::string_view ptx) {
  std::map<std::uint32_t, FileId> files;
  while (!ptx.empty()) {
    auto file = read_file_directive(take_until(ptx, '\n'));
    if (!file || !file->path.starts_with(kUserFilePrefix)) continue;
    file->path.remove_prefix(kUserFilePrefix.size());
    files[file->number] = take_number(file->path);
  }
  return files;
}

std::string name_user_files(std::string_view ptx,
                            const std::function<std::optional<FileId>(std::string_view)>& file_at) {
  std::string named;
  while (!ptx.empty()) {
    const std::string_view line = take_until(ptx, '\n');
    const auto directive = read_file_directive(line);
    if (const auto file = directive ? file_at(directive->path) : std::nullopt) {
      named += "\t.file\t" + std::to_string(directive->number) + " \"" +
               std::string(kUserFilePrefix) + std::to_string(*file) + "\"\n";
    } else {
      named.append(line) += '\n';
    }
  }
  return named;
}

std::vector<std::string_view> library_files(std::string_view ptx) {
  std::vector<std::string_view> paths;
  while (!ptx.empty()) {
    const auto file = read_file_directive(take_until(ptx, '\n'));
    if (file && !file->path.starts_with(kUserFilePrefix)) paths.push_back(file->path);
  }
  return paths;
}

std::string without_library_folders(std::string_view ptx) {
  std::string text(ptx);
  for (const std::string_view path : library_files(ptx)) {
    replace_all(text, '"' + std::string(path) + '"',
                '"' + std::string(path.substr(path.rfind('/') + 1)) + '"');
  }
  return text;
}

PtxPlaces::PtxPlaces(std::string_view ptx) {
  const std::map<std::uint32_t, FileId> files = user_files(ptx);
  const auto place_of = [&](const Location& location) {
    const auto file = files.find(location[0]);
    return file == files.end() || location[1] == 0 ? Place{} : Place{{file->second, location[1]}};
  };
  // `inlined_at` names one step of a chain, whose own `.loc` came earlier.
  std::map<Location, Place> latest;
  const std::set<std::uint32_t> libraries = files_of_libraries(ptx);
  std::set<Location> within_libraries;
  for (std::uint32_t ptx_line = 1; !ptx.empty(); ++ptx_line) {
    std::string_view line = take_until(ptx, '\n');
    if (!take_directive(line, ".loc")) continue;
    const Location location = take_location(line);
    Place place = place_of(location);
    bool is_library = libraries.contains(location[0]);
    constexpr std::string_view kInlined = "inlined_at ";
    if (const std::size_t at = line.rfind(kInlined); at != std::string_view::npos) {
      line.remove_prefix(at + kInlined.size());
      const Location call = take_location(line);
      const Place caller = latest.contains(call) ? latest[call] : place_of(call);
      // A library may go through a plain header, as for an atomic.
      is_library |= place.line == 0 && within_libraries.contains(call);
      place = place.line == 0 ? caller : Place{place.line, add_call(caller)};
    }
    places_[ptx_line] = latest[location] = place;
    in_library_[ptx_line] = is_library;
    if (is_library) {
      within_libraries.insert(location);
    } else {
      within_libraries.erase(location);
    }
  }
}

PlaceId PtxPlaces::add_call(Place call) {
  if (call.line == 0) return kNone;
  const auto [known, is_new] = call_ids_.try_emplace(call, calls_.size());
  if (is_new) calls_.push_back(call);
  return known->second;
}

bool PtxPlaces::is_in_library(std::uint32_t ptx_line) const {
  return std::prev(in_library_.upper_bound(ptx_line))->second;
}

Place PtxPlaces::at(std::uint32_t ptx_line) const {
  return std::prev(places_.upper_bound(ptx_line))->second;
}

}  // namespace warpwatch::trace
