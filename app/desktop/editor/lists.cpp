#include "app/desktop/editor/lists.hpp"

namespace warpwatch::app {

std::string join_arguments(const std::vector<std::string>& arguments) {
  std::string line;
  for (const std::string& argument : arguments) {
    if (!line.empty()) line += ' ';
    if (!argument.empty() && argument.find_first_of(" \"'") == std::string::npos) {
      line += argument;
      continue;
    }
    line += '"';
    for (const char c : argument) line += c == '"' ? R"("'"'")" : std::string(1, c);
    line += '"';
  }
  return line;
}

std::vector<std::string> split_values(std::string_view line) {
  std::vector<std::string> values(1);
  int depth = 0;
  for (const char c : line) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (c == ',' && depth == 0) {
      values.emplace_back();
    } else if (c != ' ' || !values.back().empty()) {
      values.back() += c;
    }
  }
  for (std::string& value : values) value.erase(value.find_last_not_of(' ') + 1);
  std::erase(values, "");
  return values;
}

}  // namespace warpwatch::app
