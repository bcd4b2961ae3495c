#include "source/statements.hpp"

#include <algorithm>

namespace warpwatch::source {
namespace {

class StatementParser {
 public:
  StatementParser(const Code& code, Code::Range range)
      : code_(code), at_(range.first), end_(range.end) {}

  Statement parse(int depth = 0) {
    constexpr int kDeepestStatement = 64;
    skip_directives();
    Statement statement{.range = {at_}};
    const bool may_nest = depth <= kDeepestStatement;
    if (may_nest && code_.is(at_, "{")) {
      parse_block(statement, depth);
    } else if (may_nest && code_.is_any(at_, {"if", "switch", "for", "while", "do"})) {
      parse_control(statement, depth);
    } else {
      skip_simple();
    }
    statement.range.end = at_ = std::min(at_, end_);
    return statement;
  }

 private:
  void skip_directives() {
    while (at_ < end_ && code_[at_].directive != 0) ++at_;
  }

  void skip_simple() {
    for (; at_ < end_ && !code_.is(at_, ";"); ++at_) {
      // A macro may need no semicolon.
      if (code_.is(at_, "}")) return;
      if (code_.is_any(at_, {"(", "{"})) at_ = code_.partner(at_).value_or(at_);
    }
    ++at_;
  }

  void parse_block(Statement& block, int depth) {
    block.kind = Statement::Kind::kBlock;
    for (++at_, skip_directives(); at_ < end_ && !code_.is(at_, "}"); skip_directives()) {
      block.parts.push_back(parse(depth + 1));
    }
    ++at_;
  }

  void parse_control(Statement& statement, int depth) {
    using enum Statement::Kind;
    const std::string_view keyword = code_[at_++].text;
    statement.kind = keyword == "if" ? kIf : keyword == "switch" ? kSwitch : kLoop;
    if (code_.is(at_, "constexpr")) ++at_;
    if (keyword != "do" && code_.is(at_, "(")) {
      statement.condition = {at_ + 1, code_.partner(at_).value_or(at_ + 1)};
      at_ = statement.condition.end + 1;
    }
    if (at_ >= end_) return;
    statement.parts.push_back(parse(depth + 1));
    if (keyword == "do") skip_simple();
    if (keyword == "if" && code_.is(at_, "else") && ++at_ < end_) {
      statement.parts.push_back(parse(depth + 1));
    }
  }

  const Code& code_;
  Code::Position at_, end_;
};

void add_paths(const Code& code, const Statement& statement, Line line, Path& path,
               std::vector<Path>& paths) {
  if (statement.range.end <= statement.range.first ||
      !lines_of(code, statement.range).contains(line)) {
    return;
  }
  path.push_back(&statement);
  const std::size_t before = paths.size();
  for (const Statement& part : statement.parts) add_paths(code, part, line, path, paths);
  if (paths.size() == before && statement.kind != Statement::Kind::kBlock) paths.push_back(path);
  path.pop_back();
}

}  // namespace

Statement parse_body(const Code& code, const Function& function) {
  return StatementParser(code, {function.body.first - 1, function.body.end + 1}).parse();
}

std::vector<Path> paths_to(const Code& code, const Statement& body, Line line) {
  Path path;
  std::vector<Path> paths;
  add_paths(code, body, line, path, paths);
  return paths;
}

}  // namespace warpwatch::source
