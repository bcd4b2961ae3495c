#include "capture/source/code.hpp"

namespace warpwatch::capture {

Code::Code(std::string_view text) : tokens_(analysis::tokenise(text)) {
  std::erase_if(tokens_, [](const analysis::Token& token) {
    return token.kind == analysis::TokenKind::kComment;
  });
}

const analysis::Token& Code::operator[](Position at) const {
  static constexpr analysis::Token kNothing;
  return at >= 0 && at < size() ? tokens_[at] : kNothing;
}

std::optional<Code::Position> Code::partner(Position bracket) const {
  constexpr std::string_view kPairs = "()[]{}<>";
  const std::string_view own = (*this)[bracket].text;
  const std::size_t index = own.size() == 1 ? kPairs.find(own) : std::string_view::npos;
  if (index == std::string_view::npos) return std::nullopt;
  const std::string_view other = kPairs.substr(index ^ 1, 1);
  const Position direction = index % 2 == 0 ? 1 : -1;
  int depth = 0;
  for (Position at = bracket; at >= 0 && at < size(); at += direction) {
    if (is(at, own)) ++depth;
    if (is(at, other) && --depth == 0) return at;
  }
  return std::nullopt;
}

}  // namespace warpwatch::capture
