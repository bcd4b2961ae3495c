// A source's tokens without its comments, with what the searches for switches and knobs share.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/source_tokens.hpp"

namespace warpwatch::capture {

class Code {
 public:
  using Position = std::ptrdiff_t;

  explicit Code(std::string_view text);

  Position size() const { return std::ssize(tokens_); }
  /// An empty token before the start and beyond the end.
  const analysis::Token& operator[](Position at) const;
  bool is(Position at, std::string_view text) const { return (*this)[at].text == text; }
  bool is_word(Position at) const { return (*this)[at].kind == analysis::TokenKind::kWord; }

  /// The bracket that pairs with the one at this position, searching in the way that it faces.
  std::optional<Position> partner(Position bracket) const;

 private:
  std::vector<analysis::Token> tokens_;
};

}  // namespace warpwatch::capture
