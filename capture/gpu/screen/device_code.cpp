#include "capture/gpu/screen/device_code.hpp"

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "capture/gpu/ptx_edits.hpp"
#include "capture/process/folders.hpp"

namespace warpwatch::gpu {
namespace {

/// device.cu with its headers, which CMake puts together.
constexpr std::string_view kScreenSource =
#include "screen_source.inc"
    ;

}  // namespace

std::string compile_screen(const capture::Toolkit& toolkit, const std::stop_token& stop) {
  const std::filesystem::path kept =
      capture::cache_folder() /
      ("screen-" + digest({toolkit.identity(), std::string(kScreenSource)}) + ".ptx");
  if (!std::filesystem::exists(kept)) {
    const capture::TemporaryFolder work;
    write_file(work.path() / "screen.cu", kScreenSource);
    const trace::Outcome outcome = toolkit.run(
        "nvcc", {"-ptx", "-rdc=true", "-std=c++17", "--expt-relaxed-constexpr", "screen.cu"},
        work.path(), stop);
    if (!outcome.succeeded()) throw Error("nvcc refuses the screen:\n" + outcome.standard_error);
    write_file(kept, read_file(work.path() / "screen.ptx"));
  }
  const std::string ptx = read_file(kept);
  return ptx.substr(end_of_heading(ptx));
}

}  // namespace warpwatch::gpu
