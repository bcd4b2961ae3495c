#include "capture/compile/assembler.hpp"

#include <charconv>

#include "capture/compile/diagnostics.hpp"
#include "capture/compile/digest.hpp"
#include "capture/process/folders.hpp"
#include "trace/files.hpp"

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
    kernels[std::string(entry.substr(0, entry.find('\'')))] = {number_before(entry, " registers"),
                                                               number_before(entry, " bytes smem")};
  }
  return kernels;
}

}  // namespace

Assembled assemble(const Toolkit& toolkit, const std::string& ptx, std::uint32_t architecture,
                   const fs::path& folder, const std::stop_token& stop) {
  const std::string sm = std::to_string(architecture);
  const std::string name = digest({ptx, sm});
  const fs::path fatbin = folder / (name + ".fatbin"), log = folder / (name + ".log");
  // No lock: each file appears whole, and whoever else makes it gives it the same content.
  if (!fs::exists(fatbin) || !fs::exists(log)) {
    const TemporaryFolder work;
    const auto run = [&](const std::string& program, std::vector<std::string> arguments) {
      const trace::Outcome outcome = toolkit.run(program, std::move(arguments), work.path(), stop);
      std::string messages = outcome.standard_output + outcome.standard_error;
      if (!outcome.succeeded()) throw CompileError(program + " refuses the kernels:\n" + messages);
      return messages;
    };
    write_file(work.path() / "device.ptx", ptx);
    const std::string messages =
        run("ptxas", {"-v", "-arch=sm_" + sm, "device.ptx", "-o", "device.cubin"});
    run("fatbinary",
        {"-64", "--create=device.fatbin", "--image3=kind=elf,sm=" + sm + ",file=device.cubin"});
    write_file(fatbin, read_file(work.path() / "device.fatbin"));
    write_file(log, messages);
  }
  return {fatbin, read_resources(read_file(log))};
}

}  // namespace warpwatch::capture
