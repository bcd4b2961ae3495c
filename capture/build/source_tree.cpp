#include "capture/build/source_tree.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>

#include "base/files.hpp"
#include "base/text.hpp"
#include "trace/ptx_places.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCopiesFolder = "warpwatch-copies";

std::string harmless_name(std::string_view name, Language language) {
  name.remove_prefix(name.rfind('/') + 1);
  constexpr std::size_t kLongestStem = 64;
  std::string stem(name.substr(0, std::min(name.rfind('.'), kLongestStem)));
  std::ranges::replace_if(
      stem, [](unsigned char c) { return (c >= 0x80 || std::isalnum(c) == 0) && c != '-'; }, '_');
  if (stem.empty() || stem.front() == '-') stem.insert(0, "_");
  return stem + std::array{".cu", ".cpp", ".c"}[static_cast<int>(language)];
}

/// What follows the last folder of this name in a path.
std::optional<std::string_view> path_within(std::string_view folder, std::string_view path) {
  const std::size_t at = path.rfind(std::string(folder) + "/");
  if (at == std::string_view::npos || (at > 0 && path[at - 1] != '/')) return {};
  return path.substr(at + folder.size() + 1);
}

bool holds_text(const fs::path& file, std::string_view text) {
  std::error_code missing;
  return fs::file_size(file, missing) == text.size() && read_file(file) == text;
}

}  // namespace

SourceTree::SourceTree(const Unit& unit)
    : input_name_(unit.file.path), input_file_(harmless_name(input_name_, unit.file.language)) {
  const Request& request = unit.request;
  const fs::path home = real_path(request.include_folders.front());
  // An absolute path in normal form has no "..", so no copy can lie outside the tree.
  const auto absolute = [&](const std::string& path) { return (home / path).lexically_normal(); };
  for (const SourceFile& file : request.source.files) files_.push_back(absolute(file.path));
  const auto add_link = [&](fs::path folder, bool is_to_copy, std::string shown) {
    links_.push_back({"warpwatch-include" + std::to_string(links_.size()), std::move(folder),
                      is_to_copy, std::move(shown)});
  };
  const fs::path own_folder = fs::path(input_name_).parent_path() / "";
  add_link(files_.front().parent_path(), true, own_folder);
  add_link(files_.front().parent_path(), false, request.include_folders.front() / own_folder);
  for (const std::string& folder : request.source.include_folders) {
    add_link(absolute(folder), true, folder == "." ? "" : folder + "/");
  }
  for (const fs::path& folder : request.include_folders | std::views::drop(1)) {
    add_link(real_path(folder), false, folder / "");
  }
}

void SourceTree::write(const fs::path& folder, const std::vector<std::string>& texts) const {
  const auto copy_of = [&](const fs::path& path) {
    return folder / kCopiesFolder / path.relative_path();
  };
  write_file(folder / input_file_, texts.front());
  for (const Link& link : links_) {
    if (link.is_to_copy) fs::create_directories(copy_of(link.folder));
    fs::create_directory_symlink(link.is_to_copy ? copy_of(link.folder) : link.folder,
                                 folder / link.name);
  }
  for (FileId file = 1; file < files_.size(); ++file) {
    const fs::path copy = copy_of(files_[file]);
    fs::create_directories(copy.parent_path());
    fs::remove(copy);
    // For `#pragma once`, a link is the same file as its target, however each was reached.
    if (holds_text(files_[file], texts[file])) {
      fs::create_symlink(files_[file], copy);
    } else {
      write_file(copy, texts[file]);
    }
  }
}

std::vector<std::string> SourceTree::include_options(bool own_folder_for_all) const {
  constexpr std::size_t kLinksToOwnFolder = 2;
  std::vector<std::string> options;
  for (const Link& link : links_) {
    const bool is_for_quotes = options.size() < kLinksToOwnFolder && !own_folder_for_all;
    options.push_back((is_for_quotes ? "-Xcompiler=-iquote," : "-I") + link.name);
  }
  return options;
}

std::optional<FileId> SourceTree::file_at(std::string_view compiled_path) const {
  if (path_within("work", compiled_path).value_or(compiled_path) == input_file_) return 0;
  fs::path path = fs::path("/") / path_within(kCopiesFolder, compiled_path).value_or(compiled_path);
  for (const Link& link : links_) {
    if (const auto rest = path_within(link.name, compiled_path)) path = link.folder / *rest;
  }
  const auto file = std::ranges::find(files_, path.lexically_normal());
  return file == files_.end() ? std::nullopt : std::optional<FileId>(file - files_.begin());
}

std::string SourceTree::with_files_named(std::string_view ptx) const {
  return trace::name_user_files(ptx, [&](std::string_view path) { return file_at(path); });
}

std::string SourceTree::in_users_names(std::string messages) const {
  for (auto at = messages.find(input_file_); at != std::string::npos;
       at = messages.find(input_file_, at + 1)) {
    // It may be the end of a header's name.
    if (at > 0 && std::string_view("\n \"").find(messages[at - 1]) == std::string_view::npos) {
      continue;
    }
    messages.replace(at, input_file_.size(), input_name_);
    at += input_name_.size() - 1;
  }
  for (const Link& link : links_) replace_all(messages, link.name + "/", link.shown);
  return messages;
}

}  // namespace warpwatch::capture
