#include "source/conditionals.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <span>
#include <utility>

namespace warpwatch::source {
namespace {

using Tokens = std::span<const Token>;
using Value = std::optional<long long>;
using Macros = std::map<std::string, Value, std::less<>>;

Value integer_in(std::string_view text) {
  long long value = 0;
  const char* end = text.data() + text.size();
  return !text.empty() && std::from_chars(text.data(), end, value).ptr == end ? Value(value)
                                                                              : Value();
}

Value operand_value(const Token& token, const Macros& macros) {
  const auto macro = macros.find(token.text);
  return macro == macros.end() ? integer_in(token.text) : macro->second;
}

/// Knows `A`, `!A` and comparisons of two operands, which is what knobs use.
Value evaluate_condition(Tokens condition, const Macros& macros) {
  if (condition.empty()) return {};
  const Value left = operand_value(condition.front(), macros),
              right = operand_value(condition.back(), macros);
  if (condition.size() == 1 || !right) return right;
  if (condition.size() == 2) return condition[0].text == "!" ? Value(*right == 0) : Value();
  if (!left) return {};
  std::string relation;
  for (const Token& token : condition.subspan(1, condition.size() - 2)) relation += token.text;
  if (relation == "==") return left == right;
  if (relation == "!=") return left != right;
  if (relation == "<") return left < right;
  if (relation == "<=") return left <= right;
  if (relation == ">") return left > right;
  if (relation == ">=") return left >= right;
  return {};
}

class Preprocessor {
 public:
  Preprocessor(const Source& source, const std::vector<std::string>& defines)
      : source_(source), defines_(defines), is_read_(source.files.size()) {}

  ActiveTokens read_all() && {
    for (FileId file = 0; file < source_.files.size(); ++file) {
      if (source_.is_compiled(file)) start_unit(source_.files[file].path);
      read(file);
    }
    std::ranges::stable_sort(result_.tokens, {},
                             [](const Token& token) { return token.line.file(); });
    return std::move(result_);
  }

 private:
  struct Conditional {
    bool decided = true, taken = false, active = true;
    /// Where its present branch starts.
    Line line = 0;
  };

  /// One compiled file knows nothing of another's macros.
  void start_unit(const std::string& path) {
    macros_.clear();
    const auto define_all = [&](const std::vector<std::string>& defines) {
      for (const std::string& define : defines) {
        const std::size_t sign = define.find('=');
        const std::string name = define.substr(0, sign);
        const auto knob = source_.knobs.find(name);
        macros_[name] =
            &defines != &defines_ && knob != source_.knobs.end() ? integer_in(knob->second)
            : sign == std::string::npos                          ? 1
                                        : integer_in(std::string_view(define).substr(sign + 1));
      }
    };
    const auto file = std::ranges::find(source_.build.files, path, &CompiledFile::path);
    if (file != source_.build.files.end()) define_all(file->defines);
    define_all(defines_);
  }

  void read(FileId file) {
    if (is_read_[file]) return;
    is_read_[file] = true;
    const std::vector<Conditional> around = std::exchange(open_, {});
    const std::vector<Token> tokens = tokenise(source_.files[file].text, file);
    for (auto begin = tokens.begin(); begin != tokens.end();) {
      const auto end = std::find_if(begin, tokens.end(), [&](const Token& token) {
        return token.directive != begin->directive;
      });
      if (begin->directive == 0 ? active() : follow({begin, end})) {
        result_.tokens.insert(result_.tokens.end(), begin, end);
      }
      begin = end;
    }
    open_ = around;
  }

  bool active() const { return std::ranges::all_of(open_, &Conditional::active); }

  /// Says whether the directive stays in view.
  bool follow(std::vector<Token> directive) {
    std::erase_if(directive, [](const Token& token) { return token.kind == TokenKind::kComment; });
    if (directive.size() < 2) return active();
    const std::string_view name = directive[1].text;
    const Tokens rest = Tokens(directive).subspan(2);
    const Line line = directive.front().line;
    if (name == "if" || name == "ifdef" || name == "ifndef") {
      open_.emplace_back();
      return enter_branch(
          line, name == "if" ? evaluate_condition(rest, macros_) : defined(rest, name == "ifdef"));
    }
    if (!open_.empty() && (name == "elif" || name == "else" || name == "endif")) {
      const bool decided = open_.back().decided;
      if (!decided) result_.undecided.push_back({open_.back().line, line});
      if (name != "endif") {
        return enter_branch(line, name == "else" ? 1 : evaluate_condition(rest, macros_));
      }
      open_.pop_back();
      return !decided && active();
    }
    if (rest.empty() || !active()) return active();
    if (name == "define") {
      macros_.try_emplace(std::string(rest[0].text),
                          rest.size() == 2 ? operand_value(rest[1], macros_) : Value());
    }
    if (name == "undef") macros_.erase(std::string(rest[0].text));
    if (name == "include") include(rest);
    return true;
  }

  /// A header is read where it is included, since macros pass both ways there.
  void include(Tokens name) {
    std::string spelled;
    for (const Token& token : name) spelled += token.text;
    const auto file_name = [](std::string_view path) {
      return path.substr(path.find_last_of("/<\"") + 1);
    };
    spelled.pop_back();
    for (FileId file = 1; file < source_.files.size(); ++file) {
      if (file_name(source_.files[file].path) == file_name(spelled)) read(file);
    }
  }

  /// A name that the program does not define may come from a library's header.
  Value defined(Tokens name, bool wanted) const {
    return !name.empty() && macros_.contains(name[0].text) ? Value(wanted) : Value();
  }

  bool enter_branch(Line line, Value condition) {
    Conditional& innermost = open_.back();
    innermost.line = line;
    if (!condition && !innermost.taken) innermost.decided = false;
    innermost.active = !innermost.decided || (!innermost.taken && *condition != 0);
    innermost.taken |= innermost.decided && innermost.active;
    return !innermost.decided && active();
  }

  const Source& source_;
  const std::vector<std::string>& defines_;
  std::vector<bool> is_read_;
  Macros macros_;
  /// Those of the file being read, the innermost last.
  std::vector<Conditional> open_;
  ActiveTokens result_;
};

}  // namespace

ActiveTokens active_tokens(const Source& source, const std::vector<std::string>& defines) {
  return Preprocessor(source, defines).read_all();
}

}  // namespace warpwatch::source
