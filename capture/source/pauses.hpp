// The `getchar()` or `system("pause")` that keeps a console open on Windows, and would hang a run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trace/ids.hpp"

namespace warpwatch::capture {

struct Unpaused {
  /// Spaces stand where the pauses were.
  std::string text;
  std::vector<trace::Line> lines;
};

/// Takes out each wait for a key that only tidying up follows, before the program ends.
Unpaused remove_final_pauses(std::string_view text);

}  // namespace warpwatch::capture
