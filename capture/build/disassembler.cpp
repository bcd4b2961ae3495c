#include "capture/build/disassembler.hpp"

#include <charconv>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "capture/build/assembler.hpp"
#include "capture/build/toolkit.hpp"
#include "capture/process/child.hpp"
#include "capture/process/folders.hpp"
#include "trace/ptx_places.hpp"

namespace warpwatch::capture {
namespace {

/// Some installs of the toolkit leave it to a package of its own.
std::filesystem::path find_disassembler(const Toolkit& toolkit) {
  std::filesystem::path own = toolkit.programs / "nvdisasm";
  if (std::filesystem::exists(own)) return own;
  if (const auto other = find_program("nvdisasm")) return *other;
  throw Error("nvdisasm is neither beside nvcc nor on PATH");
}

/// Takes "/*0070*/  @!P0 EXIT ;". Empty for any other kind of line.
std::string sass_instruction(std::string_view row) {
  const std::size_t address_end = row.find("*/"), end = row.rfind(';');
  if (address_end == std::string_view::npos || end == std::string_view::npos) return "";
  const std::size_t first = row.find_first_not_of(' ', address_end + 2);
  return std::string(row.substr(first, row.find_last_not_of(' ', end - 1) + 1 - first));
}

/// The listing says which line of the PTX the instructions that follow were made from.
void read_listing(std::string_view listing, const trace::PtxPlaces& places,
                  trace::MachineCode& code) {
  constexpr std::string_view kLineMark = "\", line ";
  Line line = 0;
  while (!listing.empty()) {
    const std::string_view row = take_until(listing, '\n');
    if (const std::size_t mark = row.find(kLineMark); mark != std::string_view::npos) {
      std::uint32_t ptx_line = 0;
      std::from_chars(row.data() + mark + kLineMark.size(), row.data() + row.size(), ptx_line);
      line = places.at(ptx_line).line;
    } else if (row.ends_with("@function")) {
      line = 0;
    } else if (std::string text = sass_instruction(row); !text.empty() && line != 0) {
      // These only pad the end of a function.
      if (text != "NOP") code[line].push_back(std::move(text));
    }
  }
}

}  // namespace

trace::MachineCode disassemble(const trace::Trace& trace, const std::stop_token& stop) {
  const Toolkit toolkit = find_toolkit();
  const std::string disassembler = find_disassembler(toolkit);
  const TemporaryFolder work;
  trace::MachineCode code;
  for (const trace::Module& module : trace.modules) {
    const Assembled assembled =
        assemble(toolkit, module.ptx, trace.device().architecture, work.path(), stop, true);
    const trace::Outcome listed =
        toolkit.run(disassembler, {"--print-code", "--print-line-info-ptx", assembled.cubin},
                    work.path(), stop);
    if (!listed.succeeded()) throw Error("nvdisasm failed: " + listed.standard_error);
    read_listing(listed.standard_output, trace::PtxPlaces(module.ptx), code);
  }
  return code;
}

}  // namespace warpwatch::capture
