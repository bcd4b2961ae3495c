// A copy of a project's folder, in which its build may write what it likes.
//
// The folders around it are stood in for by links, so that `../common` is found.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace warpwatch::capture {

class ProjectCopy {
 public:
  /// Replaces what is in `root`.
  ProjectCopy(std::filesystem::path project, const std::filesystem::path& root);

  const std::filesystem::path& folder() const { return folder_; }
  /// Takes the files in this folder for those of the project's `build`, where CMake would put them.
  void set_build_folder(std::filesystem::path folder) { build_folder_ = std::move(folder); }

  /// What an absolute path that the build named is called from the real project's folder.
  std::string name_of(const std::filesystem::path& path) const;
  /// The sources and headers that are new or changed since the copy was made.
  std::vector<SourceFile> generated_files() const;

 private:
  std::filesystem::path project_, root_, folder_, build_folder_;
};

/// The files that a build may read or write: not those of git, nor of an earlier run of CMake.
std::vector<std::filesystem::directory_entry> project_entries(const std::filesystem::path& folder);

}  // namespace warpwatch::capture
