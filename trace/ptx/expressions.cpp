#include "trace/ptx/expressions.hpp"

#include <array>
#include <string_view>

namespace warpwatch::ptx {
namespace {

/// From the loosest. A shift is written with its sign twice.
constexpr auto kOperatorLevels =
    std::to_array<std::string_view>({"|", "^", "&", "<>", "+-", "*/%"});
constexpr int kDeepestExpression = 32;

std::uint64_t parse_level(Lexer& lexer, std::size_t level, int depth);

std::uint64_t parse_factor(Lexer& lexer, int depth) {
  if (depth > kDeepestExpression) lexer.fail("an expression is nested too deeply");
  if (lexer.accept("-")) return 0 - parse_factor(lexer, depth + 1);
  if (lexer.accept("+")) return parse_factor(lexer, depth + 1);
  if (lexer.accept("~")) return ~parse_factor(lexer, depth + 1);
  if (!lexer.accept("(")) return lexer.take_integer();
  const std::uint64_t value = parse_level(lexer, 0, depth + 1);
  lexer.expect(")");
  return value;
}

std::uint64_t apply_operator(char sign, std::uint64_t a, std::uint64_t b) {
  __extension__ const __int128 left = static_cast<std::int64_t>(a);
  // clang-format off
  switch (sign) {
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return a << b % 64;
    case '>': return left >> b % 64;
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return left / static_cast<std::int64_t>(b);
    default: return a % b;
  }
  // clang-format on
}

std::uint64_t parse_level(Lexer& lexer, std::size_t level, int depth) {
  if (level == kOperatorLevels.size()) return parse_factor(lexer, depth);
  std::uint64_t value = parse_level(lexer, level + 1, depth);
  while (lexer.peek().text.size() == 1 &&
         kOperatorLevels[level].find(lexer.peek().text) != std::string_view::npos) {
    const std::string_view sign = lexer.take().text;
    if (sign == "<" || sign == ">") lexer.expect(sign);
    const std::uint64_t other = parse_level(lexer, level + 1, depth);
    if (other == 0 && (sign == "/" || sign == "%")) lexer.fail("an expression divides by zero");
    value = apply_operator(sign[0], value, other);
  }
  return value;
}

}  // namespace

bool at_integer_expression(Lexer lexer) {
  while (lexer.at("(") || lexer.at("-") || lexer.at("+") || lexer.at("~")) lexer.take();
  const std::string_view digits = lexer.peek().text;
  return lexer.at(TokenKind::kNumber) &&
         (digits.find_first_of("xX") == 1 ||
          digits.find_first_of(".eEfFdD") == std::string_view::npos);
}

std::int64_t parse_integer_expression(Lexer& lexer) {
  return static_cast<std::int64_t>(parse_level(lexer, 0, 0));
}

}  // namespace warpwatch::ptx
