// Follows `.loc` directives back to lines of the input file.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>

#include "capture/ptx/lexer.hpp"
#include "capture/ptx/module.hpp"

namespace warpwatch::ptx {

class LineTable {
 public:
  LineTable(std::string_view ptx, std::string_view input_file);

  /// Parses what follows `.loc`.
  SourcePlace parse_location(Lexer& lexer);

 private:
  /// File, line and column.
  using Location = std::array<std::uint64_t, 3>;

  SourcePlace place_of(const Location& location) const;

  std::optional<std::uint64_t> input_number_;
  /// `inlined_at` names one step of a chain, whose own `.loc` came earlier.
  std::map<Location, SourcePlace> latest_;
};

}  // namespace warpwatch::ptx
