#include "capture/ptx/line_table.hpp"

#include "capture/ptx/parser.hpp"

namespace warpwatch::ptx {

LineTable::LineTable(std::string_view ptx, std::string_view input_file) {
  // The `.file` directives come last, after the code that uses them.
  for (auto at = ptx.find(".file"); at != std::string_view::npos; at = ptx.find(".file", at + 1)) {
    Lexer lexer(ptx.substr(at));
    if (!lexer.accept(".file") || !lexer.at(TokenKind::kNumber)) continue;
    const std::uint64_t number = lexer.take_integer();
    std::string_view path = lexer.take(TokenKind::kString).text;
    path = path.substr(1, path.size() - 2);
    const std::string_view name = path.substr(path.rfind('/') + 1);
    if (name == input_file || name == compiled_name(input_file)) input_number_ = number;
  }
}

SourcePlace LineTable::place_of(const Location& location) const {
  return {location[0] == input_number_ ? static_cast<trace::Line>(location[1]) : 0};
}

SourcePlace LineTable::parse_location(Lexer& lexer) {
  const auto take_location = [&] {
    return Location{lexer.take_integer(), lexer.take_integer(), lexer.take_integer()};
  };
  const Location location = take_location();
  SourcePlace place = place_of(location);
  if (lexer.accept(",")) {
    lexer.skip_through("inlined_at");
    const Location call = take_location();
    const auto known = latest_.find(call);
    const SourcePlace caller = known == latest_.end() ? place_of(call) : known->second;
    place = place.line == 0 ? caller : SourcePlace{place.line, caller.line};
  }
  return latest_[location] = place;
}

}  // namespace warpwatch::ptx
