#include "capture/compile/host_lines.hpp"

#include "capture/compile/debug_file.hpp"
#include "capture/ptx/parser.hpp"

namespace warpwatch::capture {

HostLines::HostLines(const std::filesystem::path& executable, std::string_view input_file)
    : debug_(std::make_unique<DebugFile>(executable)),
      compiled_name_(ptx::compiled_name(input_file)) {}

HostLines::~HostLines() = default;

trace::Line HostLines::look_up(std::uint64_t address) const {
  Dwarf_Die unit;
  if (!dwarf_addrdie(debug_->get(), address, &unit)) return 0;
  Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
  const char* file = dwarf_linesrc(row, nullptr, nullptr);
  int line = 0;
  if (file && std::filesystem::path(file).filename() == compiled_name_) dwarf_lineno(row, &line);
  return line;
}

trace::Line HostLines::line_of(const CallStack& stack) {
  for (const std::uint64_t return_address : stack) {
    const auto [entry, is_new] = known_.try_emplace(return_address);
    // The call instruction ends just before the address that it returns to.
    if (is_new) entry->second = look_up(return_address - 1);
    if (entry->second != 0) return entry->second;
  }
  return 0;
}

}  // namespace warpwatch::capture
