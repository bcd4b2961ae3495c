// Every control is an edit of the source, and no edit moves a line.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "trace/setup.hpp"

namespace warpwatch::capture {

struct Edits {
  /// The lines whose switches are off.
  std::set<trace::Line> off;
  std::map<std::string, std::string> knobs;

  auto operator<=>(const Edits&) const = default;
};

/// Throws Error for a line with no switch or a name that is no constant.
trace::Source apply_edits(std::string name, std::string_view text, const Edits& edits);

/// The source with its switched-off calls blanked.
std::string text_to_compile(const trace::Source& source);

}  // namespace warpwatch::capture
