// A function's statements as a tree, which tells where a new one can go.
#pragma once

#include <vector>

#include "source/outline.hpp"

namespace warpwatch::source {

struct Statement {
  enum class Kind : std::uint8_t { kSimple, kBlock, kIf, kSwitch, kLoop };

  Kind kind = Kind::kSimple;
  Code::Range range;
  /// Without its brackets.
  Code::Range condition;
  /// Those of a block, the body of a loop, or the one or two branches of an `if`.
  std::vector<Statement> parts;
};

/// The body as one block.
Statement parse_body(const Code& code, const Function& function);

/// From a function's body down to one statement.
using Path = std::vector<const Statement*>;

/// To each of the innermost statements that have a token on the line.
std::vector<Path> paths_to(const Code& code, const Statement& body, Line line);

}  // namespace warpwatch::source
