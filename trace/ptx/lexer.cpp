#include "trace/ptx/lexer.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "trace/ptx/module.hpp"

namespace warpwatch::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_part(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

std::size_t word_length(std::string_view text, bool with_dots) {
  std::size_t length = 1;
  while (length < text.size()) {
    if (text.substr(length).starts_with("::")) {
      length += 2;
    } else if (is_name_part(text[length]) || (with_dots && text[length] == '.')) {
      ++length;
    } else {
      break;
    }
  }
  return length;
}

std::size_t number_length(std::string_view text) {
  const std::size_t length = word_length(text, true);
  const std::string_view digits = text.substr(0, length);
  const bool awaits_exponent = digits.find_first_of("xXfFdD") == std::string_view::npos &&
                               (digits.back() == 'e' || digits.back() == 'E');
  return awaits_exponent && length < text.size() ? length + word_length(text.substr(length), false)
                                                 : length;
}

std::size_t string_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

std::pair<TokenKind, std::size_t> classify(std::string_view text) {
  if (text.empty()) return {TokenKind::kEnd, 0};
  const char c = text.front();
  if (text.starts_with(kSwitchedOffMark)) return {TokenKind::kSwitchedOff, kSwitchedOffMark.size()};
  if (is_digit(c)) return {TokenKind::kNumber, number_length(text)};
  if (is_name_part(c) || c == '%') return {TokenKind::kName, word_length(text, true)};
  if (c == '.') return {TokenKind::kDirective, word_length(text, false)};
  if (c == '"') return {TokenKind::kString, string_length(text)};
  return {TokenKind::kPunctuation, 1};
}

std::size_t blank_length(std::string_view text) {
  if (text.empty() || text.starts_with(kSwitchedOffMark)) return 0;
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  return text.front() == ' ' || (text.front() >= '\t' && text.front() <= '\r') ? 1 : 0;
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) { advance(); }

void Lexer::skip_blanks() {
  while (const std::size_t length = blank_length(text_.substr(position_))) {
    line_ += std::ranges::count(text_.substr(position_, length), '\n');
    position_ += length;
  }
}

void Lexer::advance() {
  taken_end_ = position_;
  skip_blanks();
  const auto [kind, length] = classify(text_.substr(position_));
  next_ = {kind, text_.substr(position_, length), position_, line_};
  position_ += length;
}

Token Lexer::take() {
  if (at(TokenKind::kEnd)) fail("the text ends too early");
  const Token token = next_;
  advance();
  return token;
}

Token Lexer::take(TokenKind kind) {
  if (!at(kind)) fail("did not expect '" + std::string(next_.text) + "'");
  return take();
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (accept(text)) return;
  fail("expected '" + std::string(text) + "' but found '" + std::string(next_.text) + "'");
}

std::uint64_t Lexer::take_integer() {
  std::string_view digits = take(TokenKind::kNumber).text;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0X")) base = 16;
  if (digits.starts_with("0b") || digits.starts_with("0B")) base = 2;
  if (base == 16 || base == 2) digits.remove_prefix(2);
  std::uint64_t value = 0;
  if (!read_number(digits, value, base)) {
    fail("'" + std::string(digits) + "' is no integer");
  }
  return value;
}

void Lexer::skip_through(std::string_view text) {
  while (take().text != text) {
  }
}

void Lexer::fail(const std::string& problem) const {
  throw Error(Failure::kUnsupported,
              "cannot read line " + std::to_string(next_.line) + " of the PTX: " + problem);
}

}  // namespace warpwatch::ptx
