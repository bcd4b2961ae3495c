#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace warpwatch::source {

/// A definition that a knob can rewrite: `#define N 4`, `constexpr int N = 4` or `const int N = 4`.
struct Constant {
  std::string name, value;
  Line line = 0;
  /// Where the value starts in the text.
  std::uint32_t offset = 0;
};

std::vector<Constant> find_constants(std::string_view text, FileId file = 0);

/// The definitions that knobs rewrite, in all files. Where a compiled file has a name, a header's
/// constant of that name is another thing, and is left out.
std::vector<Constant> knob_constants(const Source& source);

/// The first of those with this name.
std::optional<Constant> find_constant(const Source& source, std::string_view name);

using Integers = std::map<std::string, std::int64_t, std::less<>>;

/// The value of an integer expression with `+ - * / <<`, brackets and these names.
std::optional<std::int64_t> evaluate(std::string_view expression, const Integers& known);

/// The constants whose values `evaluate` can work out.
Integers find_integers(std::string_view text);

/// Values to offer when the constant becomes a knob, its own among them. Empty unless it is a
/// number or a truth value that depends on nothing else.
std::vector<std::string> suggest_values(const Constant& constant);

}  // namespace warpwatch::source
