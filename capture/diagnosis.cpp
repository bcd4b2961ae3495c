#include "capture/diagnosis.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "capture/build/toolkit.hpp"
#include "capture/gpu/driver.hpp"
#include "capture/gpu/gpu_run.hpp"
#include "capture/process/folders.hpp"

namespace warpwatch::capture {
namespace {

using std::to_string;

std::string line_from(const std::string& text, std::size_t start) {
  return start < text.size() ? text.substr(start, text.find('\n', start) - start) : "";
}

std::string describe_toolkit() {
  const Toolkit toolkit = find_toolkit();
  const TemporaryFolder folder;
  const std::string version = toolkit.run("nvcc", {"--version"}, folder.path(), {}).standard_output;
  const std::string release = line_from(version, version.find("release "));
  if (!release.starts_with("release 12.") && !release.starts_with("release 13.")) {
    throw Error("the nvcc in " + toolkit.programs.string() + " is not CUDA 12 or 13 (" + release +
                "); install one of them and name its nvcc in WARPWATCH_NVCC");
  }
  write_file(folder.path() / "empty.cu", "__global__ void kernel() {}\n");
  const trace::Outcome trial = toolkit.run("nvcc", {"-ptx", "empty.cu"}, folder.path(), {});
  if (!trial.succeeded()) {
    throw Error("nvcc cannot compile an empty kernel (" + line_from(trial.standard_error, 0) +
                "); it needs a g++ that it supports");
  }
  return "nvcc " + release + ", in " + toolkit.programs.string();
}

std::string describe_driver() {
  const int version = gpu::driver_version();
  return "runs CUDA up to " + to_string(version / 1000) + "." + to_string(version % 1000 / 10);
}

std::string extents(trace::Dim3 shape) {
  return to_string(shape.x) + " x " + to_string(shape.y) + " x " + to_string(shape.z);
}

std::string describe_gpu() {
  if (!gpu::has_driver()) {
    return "none; lessons play H100 recordings and other programs are emulated";
  }
  const trace::Device device = gpu::find_gpu();
  gpu::require_support(gpu::toolkit_for_gpu().major, device);
  const trace::DeviceLimits& limits = device.limits;
  const std::string next = "\n          ";
  return device.name + ", sm_" + to_string(device.architecture) + ", " +
         to_string(device.sm_count) + " SMs" + next +
         "a block: " + to_string(limits.threads_per_block) + " threads within " +
         extents(limits.block) + ", " + to_string(limits.shared_bytes_per_block) + " shared bytes" +
         next + "a grid: " + extents(limits.grid) + " blocks" + next +
         "an SM: " + to_string(limits.threads_per_sm) + " threads, " +
         to_string(limits.blocks_per_sm) + " blocks, " + to_string(limits.registers_per_sm) +
         " registers, " + to_string(limits.shared_bytes_per_sm) + " shared bytes";
}

}  // namespace

bool has_gpu_here() try {
  if (!gpu::has_driver()) return false;
  gpu::require_support(gpu::toolkit_for_gpu().major, gpu::find_gpu());
  return true;
} catch (const Error&) {
  return false;
}

std::string diagnosis_row(std::string subject, const std::function<std::string()>& describe) {
  subject.resize(10, ' ');
  try {
    return subject + describe() + "\n";
  } catch (const Error& error) {
    return subject + "not usable: " + error.what() + "\n";
  }
}

std::string diagnose_here() {
  return diagnosis_row("Toolkit", describe_toolkit) + diagnosis_row("Driver", describe_driver) +
         diagnosis_row("GPU", describe_gpu);
}

}  // namespace warpwatch::capture
