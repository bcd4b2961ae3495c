#include "analysis/fixes/parted_if.hpp"

#include <algorithm>
#include <utility>

namespace warpwatch::analysis {
namespace {

bool is_changed_at(const Code& code, Code::Position name) {
  const bool has_operator = code.is_any(name + 1, {"+", "-", "*", "/", "%", "&", "|", "^"});
  const auto steps_at = [&](Code::Position at) {
    return code.is_any(at, {"+", "-"}) && code.is(at + 1, code[at].text);
  };
  const bool shifts = code.is_any(name + 1, {"<", ">"}) && code.is(name + 2, code[name + 1].text);
  const Code::Position sign = name + (shifts ? 3 : has_operator ? 2 : 1);
  const bool is_pointed_at = code.is(name - 1, "&") && code.is_any(name - 2, {"(", ","});
  return (code.is(sign, "=") && !code.is(sign + 1, "=")) || steps_at(name + 1) ||
         steps_at(name - 2) || is_pointed_at;
}

/// It reads no memory, calls nothing, and names nothing that its branches change.
bool has_steady_condition(const Code& code, const Statement& choice) {
  for (Code::Position at = choice.condition.first; at < choice.condition.end; ++at) {
    const bool follows_pointer = code.is(at, "*") && !code.is_word(at - 1) &&
                                 !code.is(at - 1, ")") &&
                                 code[at - 1].kind != source::TokenKind::kNumber;
    if (code.is(at, "[") || follows_pointer ||
        (code.is_word(at) && code.is(at + 1, "(") && !code.is(at, "thread_rank"))) {
      return false;
    }
    for (Code::Position use = choice.condition.first; code.is_word(at) && use < choice.range.end;
         ++use) {
      if (code.is(use, code[at].text) && is_changed_at(code, use)) return false;
    }
  }
  return true;
}

/// The name in `const float x = ...;`.
std::optional<Code::Position> declared_name(const Code& code, const Statement& statement) {
  Code::Position at = statement.range.first;
  if (statement.kind != Statement::Kind::kSimple || !code.is_word(at)) return {};
  while (code.is_word(at) || code.is(at, "*")) ++at;
  const bool declares = at >= statement.range.first + 2 && code.is_word(at - 1) && code.is(at, "=");
  return declares ? std::optional(at - 1) : std::nullopt;
}

class IfParter {
 public:
  IfParter(const ProgramText& program, const Statement& choice)
      : program_(program),
        code_(program.code()),
        choice_(choice),
        text_(program.text_at(choice.range.first)) {}

  /// Gives whether its variables can be carried over.
  bool part_branch(std::size_t branch, const Cut& cut, NewStatements& declarations) {
    const Statement& whole = choice_.parts[branch];
    const std::span<const Statement> statements = statements_of(whole);
    const bool has_braces = whole.kind == Statement::Kind::kBlock;
    std::uint32_t copied = code_[whole.range.first - (has_braces ? 0 : 1)].end();
    const auto take = [&](std::uint32_t end) {
      const std::uint32_t start = std::exchange(copied, end);
      return std::string(text_.substr(start, end - start));
    };
    for (std::size_t at = 0; at < statements.size(); ++at) {
      const Statement& statement = statements[at];
      std::string& half = halves_[at < cut.before ? 0 : 1][branch];
      const std::string lead = take(code_[statement.range.first].offset);
      if (at == cut.before && cut.drops_next) {
        take(code_[statement.range.end - 1].end());
        const std::string comment = take(program_.end_with_comment(statement));
        if (!cut.first_half.empty()) halves_[0][branch] += lead + cut.first_half;
        if (!cut.second_half.empty()) {
          half += program_.break_before(statement) + cut.second_half + comment;
        }
        continue;
      }
      const auto name = declared_name(code_, statement);
      if (name && at < cut.before && cut.before < statements.size() &&
          code_.find({code_[*name].text}, {statements[cut.before].range.first, whole.range.end})) {
        if (code_.find({"auto"}, statement.range)) return false;
        const bool is_constant = code_.is(statement.range.first, "const") &&
                                 !code_.find({"*"}, {statement.range.first, *name});
        declarations.push_back(
            code_.spell({statement.range.first + (is_constant ? 1 : 0), *name + 1}) + ";");
        take(code_[*name].offset);
      }
      half += lead + take(program_.end_with_comment(statement));
    }
    return true;
  }

  /// Empty if nothing is left for this half.
  std::string spell_half(std::size_t half) const {
    const auto& [taken, other] = halves_[half];
    const std::string condition = code_.spell(choice_.condition);
    if (taken.empty()) {
      return other.empty() ? "" : "if (!(" + condition + "))" + spell_branch(1, other, false);
    }
    return "if (" + condition + ")" + spell_branch(0, taken, !other.empty()) +
           (other.empty() ? "" : " else" + spell_branch(1, other, false));
  }

 private:
  std::string spell_branch(std::size_t branch, const std::string& text, bool is_followed) const {
    if (choice_.parts[branch].kind != Statement::Kind::kBlock && !is_followed) return text;
    const bool needs_break =
        text.find('\n') != std::string::npos || text.find("//") != std::string::npos;
    const std::string gap = program_.break_before(choice_);
    return " {" + text + (!needs_break ? " " : gap == " " ? "\n" : gap) + "}";
  }

  const ProgramText& program_;
  const Code& code_;
  const Statement& choice_;
  std::string_view text_;
  /// By half, and then by branch.
  std::array<std::array<std::string, 2>, 2> halves_;
};

}  // namespace

std::span<const Statement> statements_of(const Statement& branch) {
  return branch.kind == Statement::Kind::kBlock ? branch.parts : std::span(&branch, 1);
}

std::optional<Patch> part_if(const ProgramText& program, const Path& path,
                             const std::array<Cut, 2>& cuts, const NewStatements& wait,
                             NewStatements declarations) {
  const Statement& choice = *path.back();
  IfParter parter(program, choice);
  for (std::size_t branch = 0; branch < choice.parts.size(); ++branch) {
    if (!parter.part_branch(branch, cuts[branch], declarations)) return {};
  }
  const std::string first = parter.spell_half(0), second = parter.spell_half(1);
  if (!first.empty() && !second.empty() && !has_steady_condition(program.code(), choice)) return {};
  NewStatements all = std::move(declarations);
  if (!first.empty()) all.push_back(first);
  all.insert(all.end(), wait.begin(), wait.end());
  if (!second.empty()) all.push_back(second);
  Patch patch = program.replace(path, all);
  // The halves have the comment that ends an unbraced branch.
  if (choice.parts.back().kind != Statement::Kind::kBlock) {
    for (source::Replacement& each : patch) {
      if (each.length > 0) each.length = program.end_with_comment(choice) - each.offset;
    }
  }
  return patch;
}

}  // namespace warpwatch::analysis
