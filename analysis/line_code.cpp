#include "analysis/line_code.hpp"

#include <algorithm>
#include <cstdio>
#include <set>
#include <string_view>

#include "analysis/source_outline.hpp"
#include "trace/text.hpp"

namespace warpwatch::analysis {
namespace {

/// With no comment, and one space between words.
std::string tidy(std::string_view line) {
  std::string text;
  for (const char c : line.substr(0, line.find("//"))) {
    if (c != ' ' && c != '\t') {
      text += c;
    } else if (!text.empty() && text.back() != ' ') {
      text += ' ';
    }
  }
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

std::vector<std::string> tidy_lines(std::string_view ptx) {
  std::vector<std::string> lines;
  while (!ptx.empty()) lines.push_back(tidy(take_until(ptx, '\n')));
  return lines;
}

/// The number that `.loc` gives the input file.
unsigned input_file(const std::vector<std::string>& lines, const std::string& name) {
  unsigned file = 0;
  for (const std::string& line : lines) {
    if (!line.starts_with(".file ")) continue;
    if (line.find("/" + name + '"') != std::string::npos ||
        (file == 0 && line.find(".cu\"") != std::string::npos)) {
      std::sscanf(line.c_str(), ".file %u", &file);
    }
  }
  return file;
}

}  // namespace

std::vector<std::string> ptx_of_line(const trace::Trace& trace, trace::Line line) {
  const std::vector<std::string> lines = tidy_lines(trace.ptx);
  const unsigned input = input_file(lines, trace.source.name);
  std::vector<std::string> code;
  trace::Line current = 0;
  for (const std::string& text : lines) {
    if (text.starts_with(".loc ")) {
      // A header's code keeps the line of its call, which comes before it or after "inlined_at".
      const std::size_t call = text.find("inlined_at");
      unsigned file = 0, at = 0;
      std::sscanf(text.c_str(), ".loc %u %u", &file, &at);
      if (file != input && call != std::string::npos) {
        std::sscanf(&text[call], "inlined_at %u %u", &file, &at);
      }
      if (file == input || call == std::string::npos) current = file == input ? at : 0;
    } else if (current == line && text.ends_with(';') && !text.starts_with('.')) {
      code.push_back(text);
    }
  }
  return code;
}

std::vector<trace::Line> find_removed_branches(const trace::Trace& trace) {
  if (trace.options.as_written) return {};
  std::set<trace::Line> compiled, branches;
  for (const trace::Site& site : trace.sites) {
    compiled.insert(site.line);
    if (site.kind == trace::SiteKind::kBranch) branches.insert(site.line);
  }
  const std::vector<Token> tokens =
      active_tokens(tokenise(trace.source.text), trace.options.defines);
  std::set<trace::Line> removed;
  for (const FunctionOutline& function : outline_functions(tokens)) {
    const auto site = compiled.lower_bound(function.lines.first);
    if (!function.on_device || site == compiled.end() || *site > function.lines.last) continue;
    for (auto token = std::ranges::lower_bound(tokens, function.lines.first, {}, &Token::line);
         token + 1 < tokens.end() && token->line <= function.lines.last; ++token) {
      const bool is_if = token->directive == 0 && token->text == "if" && token[1].text == "(";
      if (is_if && !branches.contains(token->line)) removed.insert(token->line);
    }
  }
  return {removed.begin(), removed.end()};
}

}  // namespace warpwatch::analysis
