#include "app/serve/folder.hpp"

#include <algorithm>
#include <array>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "source/decode.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;

bool is_source_name(const fs::path& path) {
  constexpr std::array kKinds = {".cu", ".cuh", ".c",   ".cc",  ".cpp",   ".cxx",
                                 ".h",  ".hpp", ".inl", ".txt", ".cmake", ".mk"};
  return std::ranges::count(kKinds, path.extension()) > 0 || path.filename() == "Makefile";
}

bool is_hidden(const fs::path& part) { return part.string().starts_with('.'); }

std::string version_of(const fs::path& path) {
  return fs::exists(path) ? digest({read_file(path, source::kLargestSource)}) : "";
}

}  // namespace

ServedFolder::ServedFolder(const fs::path& root) : root_(real_path(root)) {}

std::vector<std::string> ServedFolder::sources() const {
  constexpr int kMostLookedAt = 20'000;
  std::vector<std::string> names;
  int looked_at = 0;
  for (fs::recursive_directory_iterator entry(root_, fs::directory_options::skip_permission_denied),
       end;
       entry != end && ++looked_at < kMostLookedAt; ++entry) {
    if (is_hidden(entry->path().filename()) || entry->is_symlink()) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() && is_source_name(entry->path())) {
      names.push_back(entry->path().lexically_relative(root_));
    }
  }
  std::ranges::sort(names);
  return names;
}

fs::path ServedFolder::path_of(const std::string& name) const {
  fs::path path = real_path(root_ / name);
  // ".." is hidden too. A link to nothing is the one kind that is still there.
  if (name.find('\0') != std::string::npos ||
      std::ranges::any_of(path.lexically_relative(root_), is_hidden) || !is_source_name(path) ||
      fs::is_symlink(path) || (fs::exists(path) && !fs::is_regular_file(path))) {
    throw OutsideFolder(name);
  }
  return path;
}

VersionedText ServedFolder::read(const std::string& name) const {
  const std::string bytes = read_file(path_of(name), source::kLargestSource);
  return {source::decode_source(bytes).text, digest({bytes})};
}

bool ServedFolder::write(const std::string& name, VersionedText& file) {
  const fs::path path = path_of(name);
  const std::scoped_lock lock(writing_);
  const std::string present = version_of(path), wanted = digest({file.text});
  // The answer to an earlier try may have been lost.
  const bool may_write = file.version == present || wanted == present;
  if (may_write) write_file(path, file.text, Durability::kOnDisk);
  file.version = may_write ? wanted : present;
  return may_write;
}

}  // namespace warpwatch::app
