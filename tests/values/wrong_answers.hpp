// The program that most tests of variables and origins run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "tests/support/paths.hpp"

namespace warpwatch::testing {

inline std::string wrong_answers() {
  return checkout_path("tests/programs/values/wrong-answers.cu");
}

/// The number of its first line that holds the text.
inline std::uint32_t line_with(std::string_view text) {
  const std::string source = read_file(wrong_answers());
  return std::ranges::count(source.substr(0, source.find(text)), '\n') + 1;
}

}  // namespace warpwatch::testing
