// The text of a program that is to be mended: where its statements are, and how to put in another
// so that it looks as if the author had written it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/patch.hpp"
#include "source/statements.hpp"

namespace warpwatch::analysis {

using source::Code;
using source::Patch;
using source::Path;
using source::Statement;

/// Statements to put in, each with its semicolon.
using NewStatements = std::vector<std::string>;

/// The path to the statement at this depth of it.
inline Path up_to(const Path& path, std::size_t depth) {
  return {path.begin(), path.begin() + static_cast<std::ptrdiff_t>(depth) + 1};
}

class ProgramText {
 public:
  /// The source outlives this.
  ProgramText(const Source& source, const std::vector<std::string>& defines);

  const Source& source() const { return source_; }
  const Code& code() const { return outline_.code; }
  const source::Function& function_of(const Path& path) const {
    return outline_.functions[path.front() - bodies_.data()];
  }

  std::vector<Path> statements_on(Line line) const;
  /// Those, and then the calls through which they are reached, the nearest first.
  std::vector<Path> ways_to(Line line) const;
  /// All statements of that path's function that start with a synchronising call.
  std::vector<Path> waits_beside(const Path& path) const;

  /// Whether the tokens name `threadIdx`, or a variable that the function works out from it.
  bool depends_on_thread(const Path& path, Code::Range range) const;
  /// `wanted`, with a number if the program has that word already.
  std::string unused_name(const std::string& wanted) const;
  /// Of the call whose opening bracket is here.
  std::vector<Code::Range> arguments_at(Code::Position bracket) const;

  Patch insert_before(const Path& path, const NewStatements& statements) const;
  Patch insert_after(const Path& path, const NewStatements& statements) const;
  Patch replace(Code::Range range, std::string text) const;
  /// The statement gives way to these.
  Patch replace(const Path& path, const NewStatements& statements) const;

  std::string_view text_at(Code::Position at) const {
    return source_.file_of(code()[at].line).text;
  }
  /// A line end and the statement's indent, or a space if it does not start its line.
  std::string break_before(const Statement& statement) const;
  /// The offset after the statement, and after a comment that ends its line.
  std::uint32_t end_with_comment(const Statement& statement) const;

 private:
  /// For the body of a loop or an `if` that is to hold more than one statement.
  std::pair<Patch, Patch> braces_around(const Path& path) const;

  const Source& source_;
  source::Outline outline_;
  /// Parallel to the outline's functions.
  std::vector<Statement> bodies_;
};

}  // namespace warpwatch::analysis
