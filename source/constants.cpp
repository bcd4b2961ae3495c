#include "source/constants.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "source/code.hpp"

namespace warpwatch::source {
namespace {

using Position = Code::Position;

class ConstantFinder {
 public:
  ConstantFinder(std::string_view text, FileId file) : text_(text), code_(text, file) {}

  std::vector<Constant> find() && {
    for (Position at = 0; at < code_.size(); ++at) {
      if (code_.is(at, "#") && code_.is(at + 1, "define")) read_macro(at + 2);
      const bool is_parameter = code_.is(at - 1, "(") || code_.is(at - 1, ",");
      if ((code_.is(at, "constexpr") || code_.is(at, "const")) && !is_parameter) {
        at = read_declaration(at + 1) - 1;
      }
    }
    return std::move(found_);
  }

 private:
  void add(Position name, Position first, Position end) {
    if (first == end) return;
    const std::uint32_t offset = code_[first].offset;
    found_.push_back({.name = std::string(code_[name].text),
                      .value = std::string(text_.substr(offset, code_[end - 1].end() - offset)),
                      .line = code_[name].line,
                      .offset = offset});
  }

  void read_macro(Position name) {
    const bool takes_arguments =
        code_.is(name + 1, "(") && code_[name + 1].offset == code_[name].end();
    if (code_[name].directive == 0 || takes_arguments) return;
    Position end = name + 1;
    while (code_[end].directive == code_[name].directive) ++end;
    add(name, name + 1, end);
  }

  /// Reads `unsigned int A = 1, B = 2` and gives the position after it.
  Position read_declaration(Position at) {
    while (code_.is_word(at) || code_.is(at, ":")) ++at;
    while (code_.is(at, "=") && code_.is_word(at - 1)) {
      Position end = at + 1;
      while (end < code_.size() && !code_.is(end, ",") && !code_.is(end, ";")) {
        const bool opens = code_.is(end, "(") || code_.is(end, "{") || code_.is(end, "[");
        end = (opens ? code_.partner(end).value_or(end) : end) + 1;
      }
      add(at - 1, at + 1, end);
      if (!code_.is(end, ",")) return end;
      at = end + 2;
    }
    return at;
  }

  std::string_view text_;
  Code code_;
  std::vector<Constant> found_;
};

class Evaluator {
 public:
  Evaluator(std::string_view expression, const Integers& known)
      : code_(expression), known_(known) {}

  std::optional<std::int64_t> evaluate() && {
    constexpr Position kLongest = 64;
    if (code_.size() > kLongest) return std::nullopt;
    const std::int64_t value = shifted();
    return failed_ || at_ != code_.size() ? std::nullopt : std::optional(value);
  }

 private:
  bool accept(std::string_view token) {
    const bool found = code_.is(at_, token);
    at_ += found ? 1 : 0;
    return found;
  }

  std::int64_t fail() {
    failed_ = true;
    return 1;
  }

  /// Keeps every operand so small that no operation overflows.
  std::int64_t checked(std::int64_t value) {
    return value < 0 || value > INT32_MAX ? fail() : value;
  }

  std::int64_t shifted() {
    const std::int64_t value = sum();
    if (!accept("<")) return value;
    const std::int64_t bits = accept("<") ? sum() : fail();
    return bits < 32 ? checked(value << bits) : fail();
  }

  std::int64_t sum() {
    std::int64_t value = product();
    while (code_.is_any(at_, {"+", "-"})) {
      const int sign = code_.is(at_++, "+") ? 1 : -1;
      value = checked(value + sign * product());
    }
    return value;
  }

  std::int64_t product() {
    std::int64_t value = operand();
    while (code_.is_any(at_, {"*", "/"})) {
      const bool multiplies = code_.is(at_++, "*");
      const std::int64_t other = operand();
      value = multiplies ? checked(value * other) : other == 0 ? fail() : value / other;
    }
    return value;
  }

  std::int64_t operand() {
    if (accept("(")) {
      const std::int64_t value = shifted();
      return accept(")") ? value : fail();
    }
    const std::string token(code_[at_++].text);
    if (const auto name = known_.find(token); name != known_.end()) return name->second;
    char* end = nullptr;
    const std::int64_t value = std::strtoll(token.c_str(), &end, 0);
    const bool is_integer = end != token.c_str() &&
                            std::string_view(end).find_first_not_of("uUlL") == std::string::npos;
    return is_integer ? checked(value) : fail();
  }

  Code code_;
  const Integers& known_;
  Position at_ = 0;
  bool failed_ = false;
};

}  // namespace

std::optional<std::int64_t> evaluate(std::string_view expression, const Integers& known) {
  return Evaluator(expression, known).evaluate();
}

Integers find_integers(std::string_view text) {
  Integers integers;
  for (const Constant& constant : find_constants(text)) {
    if (const auto value = evaluate(constant.value, integers)) {
      integers.emplace(constant.name, *value);
    }
  }
  return integers;
}

std::vector<std::string> suggest_values(const Constant& constant) {
  if (constant.value == "true" || constant.value == "false") return {"false", "true"};
  const std::optional<std::int64_t> own = evaluate(constant.value, {});
  if (!own) {
    const Code code(constant.value);
    const bool is_number = code.size() == 1 && code[0].kind == TokenKind::kNumber;
    return is_number ? std::vector{constant.value} : std::vector<std::string>{};
  }
  std::set<std::int64_t> numbers = {*own / 4, *own / 2, *own, *own * 2};
  if (*own < 4) numbers = {*own, 1, 2, 4};
  std::vector<std::string> values;
  values.reserve(numbers.size());
  for (const std::int64_t number : numbers) {
    values.push_back(number == *own ? constant.value : std::to_string(number));
  }
  return values;
}

std::vector<Constant> find_constants(std::string_view text, FileId file) {
  return ConstantFinder(text, file).find();
}

std::vector<Constant> knob_constants(const Source& source) {
  std::vector<Constant> own;
  for (FileId file = 0; file < source.files.size(); ++file) {
    if (!source.is_compiled(file)) continue;
    std::ranges::copy(find_constants(source.files[file].text, file), std::back_inserter(own));
  }
  std::vector<Constant> all = own;
  for (FileId file = 1; file < source.files.size(); ++file) {
    if (source.is_compiled(file)) continue;
    for (Constant& constant : find_constants(source.files[file].text, file)) {
      if (std::ranges::count(own, constant.name, &Constant::name) == 0) {
        all.push_back(std::move(constant));
      }
    }
  }
  return all;
}

std::optional<Constant> find_constant(const Source& source, std::string_view name) {
  const std::vector<Constant> constants = knob_constants(source);
  const auto found = std::ranges::find(constants, name, &Constant::name);
  return found == constants.end() ? std::nullopt : std::optional(*found);
}

}  // namespace warpwatch::source
