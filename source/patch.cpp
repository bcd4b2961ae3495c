#include "source/patch.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace warpwatch::source {
namespace {

void sort_by_place(Patch& patch) {
  std::ranges::stable_sort(
      patch, {}, [](const Replacement& each) { return std::pair(each.file, each.offset); });
}

/// Each with its line end.
std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

}  // namespace

Patch operator+(Patch first, const Patch& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool overlaps_itself(Patch patch) {
  sort_by_place(patch);
  return std::ranges::adjacent_find(patch, [](const Replacement& one, const Replacement& next) {
           return one.file == next.file && (one.offset + one.length > next.offset || one == next);
         }) != patch.end();
}

PatchedText apply_patch(std::string_view text, FileId file, Patch patch) {
  std::erase_if(patch, [&](const Replacement& each) { return each.file != file; });
  sort_by_place(patch);
  patch.push_back({file, static_cast<std::uint32_t>(text.size())});
  const auto breaks = [](std::string_view part) {
    return static_cast<std::uint32_t>(std::ranges::count(part, '\n'));
  };

  PatchedText patched{.origins = {1}};
  // For each new line, the last of the old ones that it may be a copy of.
  std::vector<std::uint32_t> lasts = {1};
  std::uint32_t line = 1, copied = 0;
  for (const Replacement& each : patch) {
    const std::string_view kept = text.substr(copied, each.offset - copied);
    for (std::uint32_t count = breaks(kept); count > 0; --count) {
      patched.origins.push_back(lasts.emplace_back(++line));
    }
    patched.origins.insert(patched.origins.end(), breaks(each.text), line);
    line += breaks(text.substr(each.offset, each.length));
    lasts.insert(lasts.end(), breaks(each.text), line);
    patched.text.append(kept).append(each.text);
    copied = each.offset + each.length;
  }
  const std::vector<std::string_view> old_lines = whole_lines(text),
                                      new_lines = whole_lines(patched.text);
  for (std::size_t at = 0; at < new_lines.size(); ++at) {
    for (std::uint32_t old = patched.origins[at];
         old <= std::min<std::size_t>(lasts[at], old_lines.size()); ++old) {
      if (old_lines[old - 1] == new_lines[at]) patched.origins[at] = old;
    }
  }
  return patched;
}

std::optional<std::string> patched_bytes(std::string_view bytes, std::string_view text,
                                         const PatchedText& patched) {
  const std::vector<std::string_view> saved = whole_lines(bytes), old_lines = whole_lines(text),
                                      new_lines = whole_lines(patched.text);
  const bool has_lone_returns = std::ranges::any_of(saved, [](std::string_view line) {
    return line.find('\r') < line.find_last_not_of("\r\n") &&
           line.find_first_not_of("\r\n") != std::string_view::npos;
  });
  if (has_lone_returns || bytes.find('\0') != std::string_view::npos) return {};

  std::string result;
  for (std::size_t at = 0; at < new_lines.size(); ++at) {
    // What follows the file's own lines is a generated `main`.
    const std::size_t old = patched.origins[at] - 1;
    if (old >= saved.size()) break;
    std::string_view line = new_lines[at];
    if (line == old_lines[old]) {
      result += saved[old];
      continue;
    }
    // A comment may be in another encoding.
    const std::size_t comment = old_lines[old].find("//"), saved_comment = saved[old].find("//");
    if (comment != std::string_view::npos && saved_comment != std::string_view::npos &&
        line.ends_with(old_lines[old].substr(comment))) {
      line.remove_suffix(old_lines[old].size() - comment);
      result.append(line).append(saved[old].substr(saved_comment));
    } else {
      const bool ends = line.ends_with('\n');
      result += take_until(line, '\n');
      if (ends) result += saved.front().ends_with("\r\n") ? "\r\n" : "\n";
    }
  }
  return result;
}

}  // namespace warpwatch::source
