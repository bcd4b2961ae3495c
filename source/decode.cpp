#include "source/decode.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "source/encodings.hpp"
#include "source/tokens.hpp"

namespace warpwatch::source {
namespace {

using namespace std::string_view_literals;

constexpr std::array kWideSpaces = {"\u00a0"sv, "\u2002"sv, "\u2003"sv, "\u2004"sv, "\u2005"sv,
                                    "\u2006"sv, "\u2007"sv, "\u2008"sv, "\u2009"sv, "\u200a"sv,
                                    "\u2028"sv, "\u202f"sv, "\u205f"sv, "\u3000"sv};
constexpr std::array kInvisibleMarks = {"\u00ad"sv, "\u200b"sv, "\u200c"sv, "\u200d"sv,
                                        "\u200e"sv, "\u200f"sv, "\u2060"sv, "\ufeff"sv};

void require_text(std::string_view text) {
  const std::size_t zero = text.find('\0');
  if (zero == std::string_view::npos) return;
  const auto line = 1 + std::ranges::count(text.substr(0, zero), '\n');
  throw Error("it is not a text file; line " + std::to_string(line) + " holds a zero byte");
}

/// The second byte of a Big5, GBK or Shift-JIS character can be that of a backslash. A few words
/// are too little to tell the encoding by, and the compiler would join the next line to them.
void end_comments_with_their_lines(std::string& text) {
  std::vector<std::size_t> halves;
  for (const Token& token : tokenise(text)) {
    if (!token.text.starts_with("//")) continue;
    for (std::size_t at = 0; (at = token.text.find("\\\n", at + 1)) != std::string_view::npos;) {
      if (static_cast<unsigned char>(token.text[at - 1]) >= 0x80) {
        halves.push_back(token.offset + at);
      }
    }
  }
  for (const std::size_t at : halves) text[at] = ' ';
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    // A second conversion to Windows line ends doubles the CR.
    if (rest.starts_with("\r\n") || rest.starts_with("\r\r\n")) continue;
    if (rest.front() != '\r' && rest.front() != '\n') {
      plain += rest.front();
      continue;
    }
    // The compiler continues a line even when blanks follow its backslash.
    const std::size_t last = plain.find_last_not_of(" \t");
    if (last != std::string::npos && plain[last] == '\\') plain.resize(last + 1);
    plain += '\n';
  }
  return plain;
}

void append_plainly(std::string& plain, std::string_view token) {
  while (!token.empty()) {
    const auto starts = [&](std::string_view mark) { return token.starts_with(mark); };
    if (const auto space = std::ranges::find_if(kWideSpaces, starts); space != kWideSpaces.end()) {
      plain += ' ';
      token.remove_prefix(space->size());
    } else if (const auto mark = std::ranges::find_if(kInvisibleMarks, starts);
               mark != kInvisibleMarks.end()) {
      token.remove_prefix(mark->size());
    } else {
      plain += token.front();
      token.remove_prefix(1);
    }
  }
}

void make_spaces_plain(DecodedSource& source) {
  const std::string_view text = source.text;
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return;
  // What a string holds is the program's business, unless the page left no plain space at all.
  const bool spares_strings = text.find(' ') != std::string_view::npos;
  std::string plain;
  std::size_t copied = 0;
  Line first = 0;
  for (const Token& token : tokenise(text)) {
    if (token.kind == TokenKind::kComment) continue;
    if (token.kind == TokenKind::kString && spares_strings) continue;
    plain += text.substr(copied, token.offset - copied);
    append_plainly(plain, token.text);
    copied = token.end();
    if (first == 0 && plain.size() != copied) first = token.line;
  }
  if (first == 0) return;
  source.text = plain + std::string(text.substr(copied));
  source.notes.push_back("no-break, wide or zero-width spaces, the first on line " +
                         std::to_string(first.number()) + ", were read as plain ones");
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  return to_utf8(bytes, "UTF-8") == bytes && bytes.find('\0') == std::string_view::npos;
}

DecodedSource decode_source(std::string_view bytes) {
  return decode_source(bytes, likeliest_encoding(bytes));
}

DecodedSource decode_source(std::string_view bytes, const std::string& encoding) {
  std::string text = to_utf8(bytes, encoding);
  require_text(text);
  const bool is_converted = text != bytes;
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  // DOS editors end a file with Ctrl+Z, which is the second of these in Shift-JIS.
  if (text.ends_with('\x1a') || text.ends_with('\x1c')) text.pop_back();
  DecodedSource source{with_plain_line_ends(text)};
  if (is_converted) {
    source.notes.push_back(encoding == "UTF-8" ? "bytes that are not UTF-8 were read as \ufffd"
                                               : "read as " + encoding + ", since it is not UTF-8");
    end_comments_with_their_lines(source.text);
  }
  make_spaces_plain(source);
  return source;
}

}  // namespace warpwatch::source
