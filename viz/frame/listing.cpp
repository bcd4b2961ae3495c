#include "viz/frame/listing.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "source/constants.hpp"
#include "source/keywords.hpp"
#include "source/outline.hpp"

namespace warpwatch::viz {
namespace {

using source::Token;
using source::TokenKind;
using Tokens = std::span<const Token>;

/// Lines that hold only a comment go once a listing is longer than this.
constexpr std::size_t kRoomyRows = 14;
/// Definitions are shown only where the pane has rows to spare, unless long lines wrap.
constexpr std::size_t kMostRowsWithDefinitions = 19, kRowsPerKnob = 3, kRowsOfVariables = 4;
constexpr int kIndent = 2;

bool is_comment(const Token& token) { return token.kind == TokenKind::kComment; }

/// Wide characters, such as Chinese ones, take two.
int columns_of(std::string_view text) {
  int columns = 0;
  while (!text.empty()) columns += take_character(text) < 0x1100 ? 1 : 2;
  return columns;
}

std::set<Line> lines_of_interest(const trace::Trace& trace, const Story& story) {
  std::set<Line> lines(story.lines.begin(), story.lines.end());
  lines.erase(0);
  if (!lines.empty()) return lines;
  const trace::LaunchId launch = story.shown.launch.value_or(0);
  if (launch < trace.launches.size()) {
    lines.insert(trace.kernels[trace.launches[launch].kernel].line);
  }
  for (const trace::BlockLog& block : trace.blocks) {
    if (block.launch != launch || block.block != story.shown.block.value_or(block.block)) continue;
    std::vector<bool> seen(trace.sites.size());
    for (const trace::WarpEvent& event : block.events) {
      if (!seen[event.site] || trace.site(event).line == 0) lines.insert(event.line);
      seen[event.site] = true;
    }
    break;
  }
  lines.erase(0);
  return lines;
}

std::set<Line> lines_to_show(const source::Outline& outline, const std::set<Line>& interest) {
  std::set<Line> shown = interest;
  const auto show_if_of_interest = [&](source::LineRange range) {
    const auto next = interest.lower_bound(range.first);
    if (next == interest.end() || *next > range.last) return;
    for (Line line = range.first; line <= range.last; line = line.below(1)) shown.insert(line);
  };
  for (const source::Function& function : outline.functions) {
    if (function.on_device) show_if_of_interest(function.lines);
    for (const source::Code::Range statement : function.statements) {
      show_if_of_interest(lines_of(outline.code, statement));
    }
  }
  if (shown.empty()) {
    for (const Token& token : outline.active.tokens) {
      if (token.line.file() == 0) shown.insert(token.line);
    }
  }
  return shown;
}

/// The lines that define the constants and the device's variables which the shown code uses.
std::set<Line> definitions_used(const source::Outline& outline,
                                std::vector<source::Constant> definitions,
                                const std::set<Line>& shown) {
  const std::vector<Token>& tokens = outline.active.tokens;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    if (token->text != "__constant__" && token->text != "__device__") continue;
    const auto after_name = std::find_if(token, tokens.end(), [](const Token& next) {
      return next.text == "[" || next.text == "=" || next.text == ";" || next.text == "(";
    });
    if (after_name != tokens.end() && after_name->text != "(") {
      definitions.push_back({.name = std::string((after_name - 1)->text), .line = token->line});
    }
  }
  std::set<std::string_view> used;
  for (const Token& token : tokens) {
    if (shown.contains(token.line)) used.insert(token.text);
  }
  std::set<Line> lines;
  for (const source::Constant& definition : definitions) {
    const bool is_local = std::ranges::any_of(outline.functions, [&](const source::Function& each) {
      return each.lines.first <= definition.line && definition.line <= each.lines.last;
    });
    if (!is_local && used.contains(definition.name)) lines.insert(definition.line);
  }
  return lines;
}

/// The tokens of one line of the source.
struct SourceLine {
  Tokens tokens;
  int indent = 0;
  bool after_fold = false;
};

std::vector<SourceLine> gather_lines(const Source& source, Tokens tokens,
                                     const std::set<Line>& shown) {
  std::vector<SourceLine> lines;
  bool folded = false;
  while (!tokens.empty()) {
    const Token& first = tokens.front();
    const auto end = std::ranges::upper_bound(tokens, first.line, {}, &Token::line);
    const Tokens line(tokens.begin(), end);
    tokens = Tokens(end, tokens.end());
    if (!shown.contains(first.line)) {
      folded |= !is_comment(first) && !lines.empty();
      continue;
    }
    const std::string_view before =
        std::string_view(source.file_of(first.line).text).substr(0, first.offset);
    folded |= !lines.empty() && lines.back().tokens.front().line.file() != first.line.file();
    const std::string_view lead = before.substr(before.rfind('\n') + 1);
    const auto indent = lead.size() + 3 * std::ranges::count(lead, '\t');
    lines.push_back({line, static_cast<int>(indent), std::exchange(folded, false)});
  }
  if (lines.size() > kRoomyRows) {
    std::erase_if(lines, [](const SourceLine& line) {
      return !line.after_fold && std::ranges::all_of(line.tokens, is_comment);
    });
  }
  return lines;
}

/// Makes each level of indentation two columns, however the author wrote it.
void tighten_indents(std::vector<SourceLine>& lines) {
  std::vector<int> levels;
  for (SourceLine& line : lines) {
    if (line.after_fold) levels.clear();
    while (!levels.empty() && levels.back() >= line.indent) levels.pop_back();
    levels.push_back(line.indent);
    line.indent = kIndent * std::min(static_cast<int>(levels.size()) - 1, 6);
  }
}

class Typesetter {
 public:
  Typesetter(const Source& source, const std::vector<std::string>& knobs, int columns)
      : source_(source), knobs_(knobs), columns_(columns) {}

  void set(const SourceLine& line) {
    Tokens tokens = line.tokens;
    if (tokens.size() > 1 && is_comment(tokens.back()) && line.indent + length(tokens) > columns_) {
      tokens = tokens.first(tokens.size() - 1);
    }
    const Line first = tokens.front().line;
    // The pane's title names the first file.
    const bool opens_file = !listing.rows.empty() && row().line.file() != first.file();
    if (opens_file) listing.rows.push_back({Line(first.file(), 0)});
    listing.rows.push_back({first, false, line.after_fold && !opens_file, {}, line.indent});
    hanging_indent_ = line.indent + 2 * kIndent;
    for (bool starts_clause = false; !tokens.empty();) {
      // A row breaks after a comma or a semicolon if it can, and else at a space.
      const int clause = starts_clause ? length(first_clause(tokens)) : 0;
      const Tokens word = take_word(tokens);
      const int needed = std::max(length(word), hanging_indent_ + clause <= columns_ ? clause : 0);
      if (!row().pieces.empty() && ++row().end_column + needed > columns_) break_row();
      for (const Token& token : word) place(token);
      starts_clause = ends_clause(word.back());
    }
  }

  Listing listing;

 private:
  ListingRow& row() { return listing.rows.back(); }

  static bool ends_clause(const Token& token) { return token.text == "," || token.text == ";"; }

  static Tokens first_clause(Tokens tokens) {
    const auto end = std::ranges::find_if(tokens, ends_clause);
    return {tokens.begin(), end == tokens.end() ? end : end + 1};
  }

  /// The tokens up to the next space.
  static Tokens take_word(Tokens& tokens) {
    std::size_t count = 1;
    while (count < tokens.size() && tokens[count].offset == tokens[count - 1].end()) ++count;
    return std::exchange(tokens, tokens.subspan(count)).first(count);
  }

  static int length(Tokens tokens) {
    int columns = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      columns += columns_of(tokens[i].text) + (i > 0 && tokens[i].offset > tokens[i - 1].end());
    }
    return columns;
  }

  void break_row() {
    if (!row().pieces.empty()) row().end_column = piece_end_;
    listing.rows.push_back({row().line, true, false, {}, hanging_indent_});
  }

  CodePiece style_of(const Token& token) const {
    const auto call = std::ranges::find_if(source_.switches, [&](const Switch& each) {
      return each.line.file() == token.line.file() && each.offset <= token.offset &&
             token.offset < each.offset + each.length;
    });
    const bool in_call = call != source_.switches.end();
    if (in_call && !call->on) return {.emphasis = Emphasis::kQuiet, .struck = true};
    const source::Keyword keyword = source::keyword_of(token.text);
    if (is_comment(token) || token.text == "#" || keyword == source::Keyword::kDeclaring) {
      return {.emphasis = Emphasis::kQuiet};
    }
    const bool strong = (in_call && token.kind == TokenKind::kWord) ||
                        keyword == source::Keyword::kControl ||
                        std::ranges::count(knobs_, token.text) > 0;
    return {.emphasis = strong ? Emphasis::kStrong : Emphasis::kPlain};
  }

  void place(const Token& token) {
    const CodePiece style = style_of(token);
    std::string_view rest = token.text.substr(0, token.text.find('\n'));
    const int columns = columns_of(rest);
    if (row().end_column + columns > columns_ && hanging_indent_ + columns <= columns_) break_row();
    while (!rest.empty()) {
      const std::string_view from = rest;
      const bool is_control = take_character(rest) < ' ';
      append(is_control ? " " : from.substr(0, from.size() - rest.size()), style);
    }
  }

  void append(std::string_view character, const CodePiece& style) {
    if (row().end_column + columns_of(character) > columns_) break_row();
    auto& pieces = row().pieces;
    if (pieces.empty() || pieces.back().emphasis != style.emphasis ||
        pieces.back().struck != style.struck) {
      pieces.push_back({"", row().end_column, style.emphasis, style.struck});
      piece_end_ = row().end_column;
    }
    pieces.back().text.append(row().end_column - piece_end_, ' ').append(character);
    piece_end_ = row().end_column += columns_of(character);
    listing.columns = std::max(listing.columns, row().end_column);
  }

  const Source& source_;
  const std::vector<std::string>& knobs_;
  int columns_, hanging_indent_ = 0;
  /// The column after the latest character, before any space that follows it.
  int piece_end_ = 0;
};

}  // namespace

Listing make_listing(const trace::Trace& trace, const Story& story,
                     const std::vector<std::string>& knobs, int most_columns) {
  const source::Outline outline(trace.source, trace.options.defines);
  std::set<Line> interest = lines_of_interest(trace, story);
  // A host call that is off leaves no event, and its switch must stay within reach.
  for (const Switch& control : trace.source.switches) {
    if (!control.on) interest.insert(control.line);
  }
  std::set<Line> shown = lines_to_show(outline, interest);
  const std::vector<source::Constant> constants = source::knob_constants(trace.source);
  for (const std::string& knob : knobs) {
    for (const source::Constant& constant : constants) {
      if (constant.name == knob) shown.insert(constant.line);
    }
  }
  std::vector<SourceLine> lines = gather_lines(trace.source, outline.active.tokens, shown);
  const std::size_t rows_taken =
      story.has_variables ? kRowsOfVariables : kRowsPerKnob * knobs.size();
  shown.merge(definitions_used(outline, constants, shown));
  if (auto fuller = gather_lines(trace.source, outline.active.tokens, shown);
      fuller.size() + rows_taken <= kMostRowsWithDefinitions) {
    lines = std::move(fuller);
  }
  tighten_indents(lines);
  Typesetter typesetter(trace.source, knobs, most_columns);
  for (const SourceLine& line : lines) typesetter.set(line);
  return std::move(typesetter.listing);
}

}  // namespace warpwatch::viz
