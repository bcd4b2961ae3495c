#include "capture/project/project_copy.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/files.hpp"
#include "source/decode.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

constexpr int kFoldersAbove = 5;
constexpr std::size_t kMostEntries = 50'000, kMostNeighbours = 2000;

bool is_within(const fs::path& path, const fs::path& folder) {
  return !folder.empty() && (path / "").string().starts_with((folder / "").string());
}

void link_neighbours(const fs::path& real, const fs::path& stand_in) {
  std::error_code ignored;
  std::size_t count = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(real, ignored)) {
    if (++count > kMostNeighbours) break;
    fs::create_symlink(entry, stand_in / entry.path().filename(), ignored);
  }
}

/// A large file is data or an old result, so only its name is copied.
void copy_entry(const fs::directory_entry& entry, const fs::path& to) {
  std::error_code unreadable;
  if (entry.is_symlink()) {
    fs::copy_symlink(entry, to, unreadable);
  } else if (entry.is_directory()) {
    fs::create_directory(to);
  } else if (entry.is_regular_file() && entry.file_size() > source::kLargestSource) {
    write_file(to, "");
  } else if (entry.is_regular_file() && fs::copy_file(entry, to, unreadable)) {
    fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  }
}

bool is_source_or_header(const fs::path& file) {
  constexpr std::array kEndings = {".cu", ".cuh", ".c",   ".cc",  ".cpp", ".cxx",
                                   ".h",  ".hh",  ".hpp", ".inc", ".inl", ".def"};
  return std::ranges::count(kEndings, file.extension()) > 0;
}

}  // namespace

std::vector<fs::directory_entry> project_entries(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code absent;
  for (fs::recursive_directory_iterator entry(folder,
                                              fs::directory_options::skip_permission_denied);
       entry != end(entry); ++entry) {
    const fs::path name = entry->path().filename();
    if (name == ".git" || name == "CMakeFiles" ||
        fs::exists(entry->path() / "CMakeCache.txt", absent)) {
      entry.disable_recursion_pending();
    } else if (entries.size() < kMostEntries) {
      entries.push_back(*entry);
    } else {
      throw Error(Failure::kUnsupported, "'" + folder.string() + "' holds more than " +
                                             std::to_string(kMostEntries) +
                                             " files; name the program's sources instead");
    }
  }
  return entries;
}

ProjectCopy::ProjectCopy(fs::path project, const fs::path& root)
    : project_(std::move(project)), root_(real_path(root)), folder_(root_) {
  fs::remove_all(root_);
  const std::vector<fs::directory_entry> entries = project_entries(project_);
  // Names of our own, since most Makefiles break in a path with a space.
  for (int level = 0; level < kFoldersAbove; ++level) folder_ /= "warpwatch-folder";
  fs::create_directories(folder_);
  for (fs::path real = project_, copy = folder_; copy != root_ && real.has_relative_path();
       real = real.parent_path(), copy = copy.parent_path()) {
    std::error_code same_name;
    fs::create_directory_symlink(copy, copy.parent_path() / real.filename(), same_name);
    link_neighbours(real.parent_path(), copy.parent_path());
  }
  for (const fs::directory_entry& entry : entries) {
    copy_entry(entry, folder_ / entry.path().lexically_relative(project_));
  }
}

std::string ProjectCopy::name_of(const fs::path& path) const {
  fs::path real = (path / "").lexically_normal().parent_path();
  if (is_within(real, build_folder_)) {
    real = project_ / "build" / real.lexically_relative(build_folder_);
  } else if (is_within(real, root_)) {
    real = project_ / real.lexically_relative(folder_);
  }
  return (real / "").lexically_normal().parent_path().lexically_relative(project_);
}

std::vector<SourceFile> ProjectCopy::generated_files() const {
  std::vector<SourceFile> generated;
  for (const fs::path& folder : {folder_, build_folder_}) {
    if (folder.empty()) continue;
    for (const fs::directory_entry& entry : project_entries(folder)) {
      if (entry.is_symlink() || !entry.is_regular_file() || !is_source_or_header(entry)) continue;
      const std::string name = name_of(entry), bytes = read_file(entry);
      const bool is_the_users = fs::is_regular_file(project_ / name) &&
                                (bytes.empty() || read_file(project_ / name) == bytes);
      if (!is_the_users) generated.push_back({name, source::decode_source(bytes).text});
    }
  }
  return generated;
}

}  // namespace warpwatch::capture
