// The driver is loaded by name and its few calls are declared here, so that Warpwatch builds
// without the toolkit and starts without a driver.
#include "capture/gpu/driver.hpp"

#include <dlfcn.h>

#include <array>
#include <string>

#include "base/error.hpp"

namespace warpwatch::gpu {
namespace {

/// Values of CUdevice_attribute.
enum Attribute : int {
  kThreadsPerBlock = 1,
  kBlockX = 2,
  kGridX = 5,
  kSharedPerBlock = 8,
  kClockRate = 13,
  kSmCount = 16,
  kThreadsPerSm = 39,
  kCopyEngines = 40,
  kMajor = 75,
  kMinor = 76,
  kSharedPerSm = 81,
  kRegistersPerSm = 82,
  kBlocksPerSm = 106,
  kReservedShared = 111,
};

void* driver() {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  return library;
}

template <typename... Arguments>
void call(const char* name, Arguments... arguments) {
  if (!has_driver()) throw Error("this machine has no NVIDIA driver, so it has no GPU to run on");
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver(), name));
  if (!function) throw Error("the NVIDIA driver is damaged: it lacks " + std::string(name));
  const int status = function(arguments...);
  if (status == 0) return;
  const char* text = "unknown error";
  const auto describe =
      reinterpret_cast<int (*)(int, const char**)>(dlsym(driver(), "cuGetErrorString"));
  if (describe) describe(status, &text);
  throw Error("the NVIDIA driver offers no GPU (" + std::string(text ? text : name) +
              "); see what nvidia-smi says");
}

}  // namespace

bool has_driver() { return driver() != nullptr; }

int driver_version() {
  int version = 0;
  call("cuDriverGetVersion", &version);
  return version;
}

trace::Device find_gpu(trace::DeviceId id) {
  call("cuInit", 0U);
  const auto attribute = [&](int which) -> std::uint32_t {
    int value = 0;
    call("cuDeviceGetAttribute", &value, which, static_cast<int>(id));
    return value;
  };
  const auto extents = [&](int x) -> trace::Dim3 {
    return {attribute(x), attribute(x + 1), attribute(x + 2)};
  };
  std::array<char, 256> name{};
  call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), static_cast<int>(id));
  trace::Device device{.kind = trace::DeviceKind::kGpu,
                       .name = name.data(),
                       .architecture = attribute(kMajor) * 10 + attribute(kMinor),
                       .sm_count = attribute(kSmCount),
                       .clock_khz = attribute(kClockRate),
                       .copy_engines = attribute(kCopyEngines),
                       .limits = {.threads_per_block = attribute(kThreadsPerBlock),
                                  .block = extents(kBlockX),
                                  .grid = extents(kGridX),
                                  .shared_bytes_per_block = attribute(kSharedPerBlock),
                                  .threads_per_sm = attribute(kThreadsPerSm),
                                  .blocks_per_sm = attribute(kBlocksPerSm),
                                  .registers_per_sm = attribute(kRegistersPerSm),
                                  .shared_bytes_per_sm = attribute(kSharedPerSm),
                                  .reserved_shared_bytes = attribute(kReservedShared)}};

  return device;
}

void require_support(int toolkit, const trace::Device& device) {
  const bool is_13 = toolkit >= 13;
  const std::string name = "CUDA " + std::to_string(toolkit);
  if (const int newest = driver_version() / 1000; newest < toolkit) {
    throw Error(
        "the NVIDIA driver runs CUDA " + std::to_string(newest) + " at most, and the toolkit is " +
        name +
        (is_13 ? "; install driver 580 or newer, or name the nvcc of CUDA 12 in WARPWATCH_NVCC"
               : "; install driver 525 or newer"));
  }
  if (const std::uint32_t oldest = is_13 ? 75 : 70; device.architecture < oldest) {
    throw Error("the " + device.name + " is sm_" + std::to_string(device.architecture) +
                ", and with " + name + " Warpwatch needs sm_" + std::to_string(oldest) +
                " or newer; use --device emulator");
  }
}

}  // namespace warpwatch::gpu
