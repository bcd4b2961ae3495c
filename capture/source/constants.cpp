#include "capture/source/constants.hpp"

#include "capture/source/code.hpp"

namespace warpwatch::capture {
namespace {

using Position = Code::Position;

class ConstantFinder {
 public:
  explicit ConstantFinder(std::string_view text) : text_(text), code_(text) {}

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

}  // namespace

std::vector<Constant> find_constants(std::string_view text) { return ConstantFinder(text).find(); }

}  // namespace warpwatch::capture
