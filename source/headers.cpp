#include "source/headers.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <ranges>
#include <set>

#include "base/error.hpp"
#include "source/code.hpp"
#include "source/decode.hpp"

namespace warpwatch::source {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostHeaders = 200;

struct Include {
  std::string name;
  /// Only a name in quotes is looked for beside the file that includes it, and beside the input
  /// file.
  bool is_quoted = false;
};

std::vector<Include> includes_of(std::string_view text) {
  const Code code(text);
  std::vector<Include> includes;
  for (Code::Position at = 0; at < code.size(); ++at) {
    if (!code.is(at, "#") || !code.is(at + 1, "include")) continue;
    Code::Position name = at + 2;
    if (code.is_word(name)) name = code.find({"define", code[name].text}).value_or(-3) + 2;
    const bool is_quoted = code[name].text.starts_with('"');
    if (!is_quoted && !code.is(name, "<")) continue;
    const std::string_view rest = text.substr(code[name].offset + 1);
    includes.push_back({std::string(rest.substr(0, rest.find_first_of("\">\n"))), is_quoted});
  }
  return includes;
}

/// A Makefile's `-I` often names the toolkit's folder or the system's, which are not the user's.
bool holds_a_library(const Resources& resources, const fs::path& folder) {
  return std::ranges::any_of(std::array{"cuda_runtime.h", "stdio.h", "cub/cub.cuh"},
                             [&](const char* header) { return resources.exists(folder / header); });
}

class HeaderFinder {
 public:
  HeaderFinder(const Resources& resources, const std::vector<SourceFile>& at_hand,
               const std::vector<fs::path>& folders)
      : resources_(resources),
        at_hand_(at_hand),
        folders_(folders),
        home_(resources.resolve(folders.front())),
        source_{.files = {at_hand.front()}} {}

  Source find(const Build& build) && {
    source_.build = build;
    if (build.files.size() + kMostHeaders > Line::kMostFiles) {
      throw Error(Failure::kUnsupported, "the program has more files than a trace can hold");
    }
    for (const CompiledFile& file : build.files) {
      if (!id_of(file.path)) source_.files.push_back(read(file.path));
    }
    if (build.files.empty()) follow(0, folders_);
    for (const CompiledFile& file : build.files) {
      follow(*id_of(file.path), folders_for(resources_, file, folders_));
    }
    for (const fs::path& folder : folders_ | std::views::drop(1)) {
      if (!used_.contains(resources_.resolve(folder))) continue;
      source_.include_folders.push_back(resources_.resolve(folder).lexically_relative(home_));
    }
    return std::move(source_);
  }

 private:
  std::optional<FileId> id_of(const std::string& path) const {
    const auto found = std::ranges::find(source_.files, path, &SourceFile::path);
    return found == source_.files.end() ? std::nullopt
                                        : std::optional<FileId>(found - source_.files.begin());
  }

  SourceFile read(const std::string& path) const {
    const auto held = std::ranges::find(at_hand_, path, &SourceFile::path);
    if (held != at_hand_.end()) return *held;
    return {path, decode_source(resources_.read(home_ / path, kLargestSource)).text};
  }

  /// Adds all that a compiled file reaches.
  void follow(FileId compiled, const std::vector<fs::path>& folders) {
    std::vector<fs::path> searched;
    for (const fs::path& folder : folders | std::views::drop(1)) {
      if (!holds_a_library(resources_, folder)) searched.push_back(resources_.resolve(folder));
    }
    const auto folder_of = [&](FileId file) {
      return (home_ / source_.files[file].path).parent_path();
    };
    reached_ = {compiled};
    // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
    for (std::size_t next = 0; next < reached_.size(); ++next) {
      const FileId file = reached_[next];
      if (!includes_.contains(file)) includes_[file] = includes_of(source_.files[file].text);
      for (const Include& include : includes_[file]) {
        if (include.is_quoted &&
            (add(folder_of(file) / include.name) || add(folder_of(compiled) / include.name))) {
          continue;
        }
        const auto folder = std::ranges::find_if(
            searched, [&](const fs::path& each) { return add(each / include.name); });
        if (folder != searched.end()) used_.insert(*folder);
      }
    }
  }

  /// Says whether there is such a file.
  bool add(const fs::path& file) {
    const std::string path = file.lexically_normal().lexically_relative(home_);
    if (!id_of(path)) {
      if (std::ranges::count(at_hand_, path, &SourceFile::path) == 0 && !resources_.is_file(file)) {
        return false;
      }
      if (source_.files.size() == source_.build.files.size() + kMostHeaders) return true;
      try {
        source_.files.push_back(read(path));
      } catch (const Error&) {
        // The compiler says what is wrong with it, if it is used at all.
        return true;
      }
    }
    const FileId id = *id_of(path);
    if (std::ranges::count(reached_, id) == 0) reached_.push_back(id);
    return true;
  }

  const Resources& resources_;
  const std::vector<SourceFile>& at_hand_;
  const std::vector<fs::path>& folders_;
  fs::path home_;
  std::set<fs::path> used_;
  std::map<FileId, std::vector<Include>> includes_;
  std::vector<FileId> reached_;
  Source source_;
};

}  // namespace

Source with_headers(const Resources& resources, const std::vector<SourceFile>& at_hand,
                    const std::vector<fs::path>& folders, const Build& build) {
  return HeaderFinder(resources, at_hand, folders).find(build);
}

std::vector<fs::path> folders_for(const Resources& resources, const CompiledFile& file,
                                  std::vector<fs::path> folders) {
  std::vector<fs::path> own;
  for (const std::string& name : file.include_folders) {
    const fs::path folder = (resources.resolve(folders.front()) / name).lexically_normal();
    // Another toolkit's headers would not fit our compiler.
    if (!holds_a_library(resources, folder)) own.push_back(folder);
  }
  folders.insert(folders.begin() + 1, own.begin(), own.end());
  return folders;
}

}  // namespace warpwatch::source
