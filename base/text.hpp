// Taking lists and lines of text apart, and putting them together.
#pragma once

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <vector>

namespace warpwatch {

/// Removes the text up to and with the first separator, or all of it, and returns it without.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

inline void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

inline void append_item(std::string& list, std::string_view item,
                        std::string_view separator = ", ") {
  list.append(list.empty() ? "" : separator).append(item);
}

std::string join_items(const auto& items, std::string_view separator = ", ") {
  std::string list;
  for (const auto& item : items) append_item(list, item, separator);
  return list;
}

/// As in a shell: quotes keep spaces. Nothing else is special.
inline std::vector<std::string> split_arguments(std::string_view line) {
  std::vector<std::string> arguments;
  char quote = 0;
  bool is_between = true;
  for (const char c : line) {
    if (c == ' ' && quote == 0) {
      is_between = true;
      continue;
    }
    if (is_between) arguments.emplace_back();
    is_between = false;
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      arguments.back() += c;
    }
  }
  return arguments;
}

/// `std::from_chars` for a view, whose iterators need not be pointers. Takes the number off its
/// start, and says whether there was one.
bool take_number(std::string_view& text, auto& number, auto... base) {
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

/// The same where the number must be all of the text.
bool read_number(std::string_view text, auto& number, auto... base) {
  return take_number(text, number, base...) && text.empty();
}

}  // namespace warpwatch
