#include "capture/build/assembler.hpp"

#include <charconv>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "capture/build/diagnostics.hpp"
#include "capture/process/folders.hpp"
#include "capture/ptx/link.hpp"

namespace warpwatch::capture {
namespace {

namespace fs = std::filesystem;

std::uint32_t number_before(std::string_view text, std::string_view unit) {
  const std::size_t end = text.find(unit);
  if (end == std::string_view::npos) return 0;
  std::uint32_t number = 0;
  std::from_chars(text.data() + text.rfind(' ', end - 1) + 1, text.data() + end, number);
  return number;
}

/// Reads "Compiling entry function 'NAME' ... Used 12 registers, 1024 bytes smem".
std::map<std::string, KernelResources> read_resources(std::string_view log) {
  constexpr std::string_view kHeading = "Compiling entry function '";
  std::map<std::string, KernelResources> kernels;
  for (auto at = log.find(kHeading); at != std::string_view::npos; at = log.find(kHeading)) {
    log.remove_prefix(at + kHeading.size());
    const std::string_view entry = log.substr(0, log.find(kHeading));
    kernels[std::string(entry.substr(0, entry.find('\'')))] = {
        number_before(entry, " registers"), number_before(entry, " bytes smem"),
        number_before(entry, " bytes spill stores") + number_before(entry, " bytes spill loads")};
  }
  return kernels;
}

/// Returns its messages.
std::string run_tool(const Toolkit& toolkit, const std::string& program,
                     std::vector<std::string> arguments, const fs::path& folder,
                     const std::stop_token& stop) {
  const trace::Outcome outcome = toolkit.run(program, std::move(arguments), folder, stop);
  std::string messages = outcome.standard_output + outcome.standard_error;
  if (!outcome.succeeded()) throw CompileError(program + " refuses the kernels:\n" + messages);
  return messages;
}

void link_device_runtime(const Toolkit& toolkit, const std::string& sm, const fs::path& folder,
                         const std::stop_token& stop) {
  std::vector<std::string> arguments = {"-arch=sm_" + sm, "unlinked.cubin", "-lcudadevrt", "-o",
                                        "device.cubin"};
  for (const fs::path& place : toolkit.library_folders) arguments.push_back("-L" + place.string());
  run_tool(toolkit, "nvlink", std::move(arguments), folder, stop);
}

}  // namespace

// No lock: each file appears whole, and whoever else makes it gives it the same content.

Assembled assemble(const Toolkit& toolkit, const std::string& ptx, std::uint32_t architecture,
                   const fs::path& folder, const std::stop_token& stop, bool keeps_lines) {
  std::string sm = std::to_string(architecture);
  if (ptx.find(".target sm_" + sm + "a") != std::string::npos) sm += 'a';
  const std::string name = digest({ptx, keeps_lines ? sm + " with lines" : sm});
  const fs::path cubin = folder / (name + ".cubin"), log = folder / (name + ".log");
  if (!fs::exists(cubin) || !fs::exists(log)) {
    const TemporaryFolder work;
    write_file(work.path() / "device.ptx", ptx);
    const bool needs_runtime = ptx::calls_device_runtime(ptx);
    std::vector<std::string> arguments = {"-v", "-arch=sm_" + sm, "device.ptx", "-o",
                                          needs_runtime ? "unlinked.cubin" : "device.cubin"};
    if (needs_runtime) arguments.emplace_back("-c");
    if (keeps_lines && ptx.find(", debug") == std::string::npos) {
      arguments.emplace_back("-lineinfo");
    }
    const std::string messages = run_tool(toolkit, "ptxas", arguments, work.path(), stop);
    if (needs_runtime) link_device_runtime(toolkit, sm, work.path(), stop);
    write_file(cubin, read_file(work.path() / "device.cubin"));
    write_file(log, messages);
  }
  return {cubin, sm, read_resources(read_file(log))};
}

fs::path make_fatbin(const Toolkit& toolkit, const Assembled& assembled,
                     const std::stop_token& stop) {
  fs::path fatbin = fs::path(assembled.cubin).replace_extension(".fatbin");
  if (fs::exists(fatbin)) return fatbin;
  const TemporaryFolder work;
  fs::create_symlink(fs::absolute(assembled.cubin), work.path() / "device.cubin");
  const std::string image = "--image3=kind=elf,sm=" + assembled.target + ",file=device.cubin";
  run_tool(toolkit, "fatbinary", {"-64", "--create=device.fatbin", image}, work.path(), stop);
  write_file(fatbin, read_file(work.path() / "device.fatbin"));
  return fatbin;
}

}  // namespace warpwatch::capture
