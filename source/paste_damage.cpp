#include "source/paste_damage.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/text.hpp"
#include "source/tokens.hpp"

namespace warpwatch::source {
namespace {

struct LookAlike {
  std::string_view typed;
  std::string meant;
  std::string_view name;
};

/// What the source of a web page or of a chat message has in place of the code, or round it.
std::optional<LookAlike> markup_at(std::string_view text) {
  static const std::array<LookAlike, 5> kEntities = {{{"&lt;", "<", "HTML entity"},
                                                      {"&gt;", ">", "HTML entity"},
                                                      {"&amp;", "&", "HTML entity"},
                                                      {"&quot;", "\"", "HTML entity"},
                                                      {"&nbsp;", " ", "HTML entity"}}};
  for (const LookAlike& entity : kEntities) {
    if (text.starts_with(entity.typed)) return entity;
  }
  if (!text.starts_with("```")) return std::nullopt;
  return LookAlike{text.substr(0, text.find_first_of(" \n")), "", "Markdown fence"};
}

std::optional<LookAlike> look_alike_at(std::string_view text) {
  if (text.starts_with('&') || text.starts_with('`')) return markup_at(text);
  static const std::array<LookAlike, 14> kOthers = {{{"“", "\"", "curly quote"},
                                                     {"”", "\"", "curly quote"},
                                                     {"„", "\"", "curly quote"},
                                                     {"″", "\"", "curly quote"},
                                                     {"‘", "'", "curly quote"},
                                                     {"’", "'", "curly quote"},
                                                     {"–", "-", "dash"},
                                                     {"—", "--", "dash"},
                                                     {"−", "-", "typeset minus sign"},
                                                     {"∗", "*", "typeset asterisk"},
                                                     {"。", ".", "full-width"},
                                                     {"、", ",", "full-width"},
                                                     {"【", "[", "full-width"},
                                                     {"】", "]", "full-width"}}};
  if (text.size() < 3 || static_cast<unsigned char>(text[0]) < 0xe0) return std::nullopt;
  for (const LookAlike& other : kOthers) {
    if (text.starts_with(other.typed)) return other;
  }
  // U+FF01 to U+FF5E are ASCII at full width.
  const int code = (text[1] & 0x3f) << 6 | (text[2] & 0x3f);
  if (text[0] != '\xef' || (text[1] & text[2] & 0x80) == 0 || code < 0xf01 || code > 0xf5e) {
    return std::nullopt;
  }
  return LookAlike{text.substr(0, 3), std::string(1, static_cast<char>(code - 0xee0)),
                   "full-width"};
}

struct Stray {
  std::size_t offset = 0;
  Line line = 0;
  LookAlike character;
};

std::vector<Stray> find_strays(std::string_view text) {
  std::vector<Stray> strays;
  // Between curly quotes lies what was meant as a string, where any character is welcome.
  Line quoted_on = 0;
  for (const Token& token : tokenise(text)) {
    if (token.kind == TokenKind::kComment || token.kind == TokenKind::kString) {
      continue;
    }
    for (std::size_t at = 0; at < token.text.size(); ++at) {
      const auto character = look_alike_at(text.substr(token.offset + at));
      if (!character) continue;
      const bool is_quote = character->meant == "\"", is_quoted = quoted_on == token.line;
      if (is_quote) quoted_on = is_quoted ? 0 : token.line;
      if (is_quote || !is_quoted) strays.push_back({token.offset + at, token.line, *character});
    }
  }
  return strays;
}

struct Label {
  std::size_t offset = 0, length = 0;
  Line line = 0;
};

/// The numbers that start the lines, such as `12`, `12:` or `12.`, if most lines count up.
std::vector<Label> find_line_numbers(std::string_view text) {
  std::vector<Label> labels;
  std::size_t filled = 0, counting = 0;
  unsigned previous = 0;
  Line line = 1;
  for (std::size_t start = 0; start < text.size(); line = line.below(1)) {
    const std::string_view row = text.substr(start, text.find('\n', start) - start);
    const std::size_t first = row.find_first_not_of(" \t");
    if (first != std::string_view::npos) {
      ++filled;
      unsigned number = 0;
      std::string_view rest = row.substr(first);
      const bool has_number = take_number(rest, number);
      if (has_number && !rest.starts_with(',')) {
        if (rest.find_first_of(".:|)") == 0) rest.remove_prefix(1);
        if (rest.find_first_of(" \t") == 0) rest.remove_prefix(1);
        counting += labels.empty() || (number > previous && number - previous <= 3) ? 1 : 0;
        labels.push_back({start, row.size() - rest.size(), line});
        previous = number;
      }
    }
    start += row.size() + 1;
  }
  // A generated `main` may follow the listing, so a long enough count suffices too.
  const bool starts_text = !labels.empty() && labels.front().offset <= text.find_first_not_of('\n');
  return counting >= 3 && (starts_text || 2 * counting > filled) ? labels : std::vector<Label>{};
}

std::uint32_t column_of(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return 1 + std::ranges::count_if(before.substr(before.rfind('\n') + 1),
                                   [](char c) { return (c & 0xc0) != 0x80; });
}

std::string without_line_numbers(std::string_view text) {
  std::string mended;
  std::size_t copied = 0;
  for (const Label& label : find_line_numbers(text)) {
    mended += text.substr(copied, label.offset - copied);
    copied = label.offset + label.length;
  }
  return mended += text.substr(copied);
}

}  // namespace

std::vector<PasteDamage> find_paste_damage(std::string_view text) {
  constexpr std::size_t kMostDamage = 20;
  if (const std::vector<Label> labels = find_line_numbers(text); !labels.empty()) {
    return {{labels.front().line, 1,
             "line numbers were pasted with the code, on lines " +
                 std::to_string(labels.front().line.number()) + " to " +
                 std::to_string(labels.back().line.number()) + "; remove them"}};
  }
  std::vector<PasteDamage> damage;
  for (const auto& [offset, line, character] : find_strays(text)) {
    if (damage.size() == kMostDamage) break;
    damage.push_back(
        {line, column_of(text, offset),
         std::string(character.name) + " " + std::string(character.typed) + " in code; " +
             (character.meant.empty() ? "remove it" : "type a plain " + character.meant)});
  }
  return damage;
}

std::string mend_paste_damage(std::string_view text) {
  const std::string unnumbered = without_line_numbers(text);
  std::string mended;
  std::size_t copied = 0;
  for (const Stray& stray : find_strays(unnumbered)) {
    if (stray.offset < copied) continue;
    mended.append(unnumbered, copied, stray.offset - copied).append(stray.character.meant);
    copied = stray.offset + stray.character.typed.size();
  }
  return mended.append(unnumbered, copied);
}

}  // namespace warpwatch::source
