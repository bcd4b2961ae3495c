#include "analysis/fixes/program_text.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "source/switches.hpp"

namespace warpwatch::analysis {

ProgramText::ProgramText(const Source& source, const std::vector<std::string>& defines)
    : source_(source), outline_(source, defines) {
  for (const source::Function& function : outline_.functions) {
    bodies_.push_back(source::parse_body(code(), function));
  }
}

std::vector<Path> ProgramText::statements_on(Line line) const {
  for (const Statement& body : bodies_) {
    if (std::vector<Path> paths = source::paths_to(code(), body, line); !paths.empty()) {
      return paths;
    }
  }
  return {};
}

std::vector<Path> ProgramText::ways_to(Line line) const {
  std::vector<Path> ways = statements_on(line);
  std::set<const source::Function*> seen;
  for (std::size_t next = 0; next < ways.size(); ++next) {
    const source::Function& callee = function_of(ways[next]);
    if (callee.is_kernel || !seen.insert(&callee).second) continue;
    for (Code::Position at = 0; at < code().size(); ++at) {
      if (!code().is(at, code()[callee.head.end].text) || !code().is_any(at + 1, {"(", "<"})) {
        continue;
      }
      for (Path& call : statements_on(code()[at].line)) {
        if (call.back()->range.first <= at && at < call.back()->range.end) {
          ways.push_back(std::move(call));
        }
      }
    }
  }
  return ways;
}

std::vector<Path> ProgramText::waits_beside(const Path& path) const {
  std::vector<Path> waits;
  for (const Switch& control : source::find_switches(source_.files)) {
    for (Path& each : source::paths_to(code(), *path.front(), control.line)) {
      if (code()[each.back()->range.first].offset == control.offset) {
        waits.push_back(std::move(each));
      }
    }
  }
  return waits;
}

bool ProgramText::depends_on_thread(const Path& path, Code::Range range) const {
  std::set<std::string_view> names = {"threadIdx", "thread_rank", "thread_index"};
  const auto names_any = [&](Code::Range within) {
    for (Code::Position at = within.first; at < within.end; ++at) {
      if (names.contains(code()[at].text)) return true;
    }
    return false;
  };
  for (Code::Position at = path.front()->range.first; at < range.first; ++at) {
    if (!code().is_word(at) || !code().is(at + 1, "=") || code().is(at + 2, "=")) continue;
    Code::Position end = at;
    for (; end < range.first && !code().is_any(end, {";", ","}); ++end) {
      if (code().is(end, "(")) end = code().partner(end).value_or(end);
    }
    if (names_any({at + 2, end})) names.insert(code()[at].text);
  }
  return names_any(range);
}

std::string ProgramText::unused_name(const std::string& wanted) const {
  std::string name = wanted;
  for (int number = 2; code().find({name}); ++number) name = wanted + std::to_string(number);
  return name;
}

std::vector<Code::Range> ProgramText::arguments_at(Code::Position bracket) const {
  const Code::Position end = code().partner(bracket).value_or(bracket);
  std::vector<Code::Range> arguments;
  for (Code::Position first = bracket + 1, at = first; at <= end && first < end; ++at) {
    if (code().is_any(at, {"(", "[", "{"})) {
      at = code().partner(at).value_or(at);
    } else if (at == end || code().is(at, ",")) {
      arguments.push_back({std::exchange(first, at + 1), at});
    }
  }
  return arguments;
}

std::string ProgramText::break_before(const Statement& statement) const {
  const source::Token& first = code()[statement.range.first];
  const std::string_view before = text_at(statement.range.first).substr(0, first.offset);
  const std::size_t last = before.find_last_not_of(" \t");
  return last != std::string_view::npos && before[last] == '\n' ? std::string(before.substr(last))
                                                                : " ";
}

std::uint32_t ProgramText::end_with_comment(const Statement& statement) const {
  const source::Token& last = code()[statement.range.end - 1];
  const std::string_view text = text_at(statement.range.first);
  const std::size_t next = std::min(text.find_first_not_of(" \t", last.end()), text.size());
  return text.substr(next).starts_with("//") ? std::min(text.find('\n', next), text.size())
                                             : last.end();
}

Patch ProgramText::replace(Code::Range range, std::string text) const {
  const source::Token& first = code()[range.first];
  return {{first.line.file(), first.offset, code()[range.end - 1].end() - first.offset,
           std::move(text)}};
}

std::pair<Patch, Patch> ProgramText::braces_around(const Path& path) const {
  const Statement &statement = *path.back(), &outer = *path[path.size() - 2];
  if (outer.kind == Statement::Kind::kBlock) return {};
  const FileId file = code()[statement.range.first].line.file();
  const bool is_inline = break_before(statement) == " ";
  const std::string closing = break_before(outer) == " " ? "\n}" : break_before(outer) + "}";
  return {{{file, code()[statement.range.first - 1].end(), 0, " {"}},
          {{file, is_inline ? code()[statement.range.end - 1].end() : end_with_comment(statement),
            0, is_inline ? " }" : closing}}};
}

Patch ProgramText::insert_before(const Path& path, const NewStatements& statements) const {
  const source::Token& first = code()[path.back()->range.first];
  std::string text;
  for (const std::string& each : statements) text += each + break_before(*path.back());
  const auto [opening, closing] = braces_around(path);
  // A `#pragma unroll` must stay next to its loop.
  const Statement& outer = *path[path.size() - 2];
  if (code()[path.back()->range.first - 1].directive != 0 &&
      outer.kind == Statement::Kind::kBlock && path.back() != outer.parts.data()) {
    Path earlier = path;
    --earlier.back();
    return insert_after(earlier, statements);
  }
  return opening + Patch{{first.line.file(), first.offset, 0, text}} + closing;
}

Patch ProgramText::insert_after(const Path& path, const NewStatements& statements) const {
  const Statement& statement = *path.back();
  const source::Token& last = code()[statement.range.end - 1];
  const std::string gap = break_before(statement);
  std::string text;
  for (const std::string& each : statements) text += gap + each;
  const auto [opening, closing] = braces_around(path);
  return opening +
         Patch{{last.line.file(), gap == " " ? last.end() : end_with_comment(statement), 0, text}} +
         closing;
}

Patch ProgramText::replace(const Path& path, const NewStatements& statements) const {
  std::string text;
  for (const std::string& each : statements) {
    text += (text.empty() ? "" : break_before(*path.back())) + each;
  }
  if (statements.size() == 1) return replace(path.back()->range, text);
  const auto [opening, closing] = braces_around(path);
  return opening + replace(path.back()->range, text) + closing;
}

}  // namespace warpwatch::analysis
