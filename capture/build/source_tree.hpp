// The user's files as the compiler gets them: a copy of their folders that holds the edited texts.
//
// nvcc hands paths to a shell, so it is given none of the user's. It gets links with plain names:
// first to the copies of the include folders, and then to the real ones, for what we did not find.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture/build/unit.hpp"

namespace warpwatch::capture {

class SourceTree {
 public:
  explicit SourceTree(const Unit& unit);

  /// Writes the tree into `folder`, with these texts in the order of `Source::files`.
  void write(const std::filesystem::path& folder, const std::vector<std::string>& texts) const;

  /// What to compile, and where to find headers, relative to where the tree was written.
  const std::string& input_file() const { return input_file_; }
  /// As with plain nvcc, the source's own folder serves only names in quotes, unless told so.
  std::vector<std::string> include_options(bool own_folder_for_all) const;

  /// Which of the user's files a path in PTX or debug information means, if any.
  std::optional<FileId> file_at(std::string_view compiled_path) const;
  /// See trace/ptx_places.hpp.
  std::string with_files_named(std::string_view ptx) const;
  /// Where a file of the user's really is.
  const std::filesystem::path& real_file(FileId file) const { return files_[file]; }

  /// A compiler's messages, with the user's names for the files.
  std::string in_users_names(std::string messages) const;

 private:
  struct Link {
    std::string name;
    std::filesystem::path folder;
    bool is_to_copy = false;
    /// What a path through it starts with for the user.
    std::string shown;
  };

  std::string input_name_, input_file_;
  std::vector<std::filesystem::path> files_;
  std::vector<Link> links_;
};

}  // namespace warpwatch::capture
