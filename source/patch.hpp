// Changes of a program's text that may add lines, unlike those of a switch or a knob.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace warpwatch::source {

struct Replacement {
  FileId file = 0;
  std::uint32_t offset = 0, length = 0;
  std::string text;

  auto operator<=>(const Replacement&) const = default;
};

/// All offsets are those of the text before any replacement.
using Patch = std::vector<Replacement>;

Patch operator+(Patch first, const Patch& second);

/// Whether two of its replacements touch the same text, so that it cannot be applied.
bool overlaps_itself(Patch patch);

struct PatchedText {
  std::string text;
  /// For each of its lines, the number of the old line that it is or that it was put at.
  std::vector<std::uint32_t> origins;
};

PatchedText apply_patch(std::string_view text, FileId file, Patch patch);

/// The file as it should be saved: `bytes` are what `text` was decoded from, and each line that
/// the patch leaves alone keeps its bytes. Empty if its lines are not bytes that end in a line
/// feed.
std::optional<std::string> patched_bytes(std::string_view bytes, std::string_view text,
                                         const PatchedText& patched);

}  // namespace warpwatch::source
