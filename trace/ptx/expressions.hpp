// Integer expressions, which inline PTX may write wherever it needs a constant.
#pragma once

#include <cstdint>

#include "trace/ptx/lexer.hpp"

namespace warpwatch::ptx {

/// Whether one comes next, as opposed to a float or to a call's list in brackets.
bool at_integer_expression(Lexer lexer);

/// Takes C's arithmetic and bitwise operators, with C's precedence.
std::int64_t parse_integer_expression(Lexer& lexer);

}  // namespace warpwatch::ptx
