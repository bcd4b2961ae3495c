#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "trace/ids.hpp"

namespace warpwatch::capture {

/// A definition that a knob can rewrite: `#define N 4`, `constexpr int N = 4` or `const int N = 4`.
struct Constant {
  std::string name, value;
  trace::Line line = 0;
  /// Where the value starts in the text.
  std::uint32_t offset = 0;
};

std::vector<Constant> find_constants(std::string_view text);

}  // namespace warpwatch::capture
