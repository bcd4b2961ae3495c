// Choosing and resetting the device, its settings, and errors.
#include <algorithm>
#include <bit>

#include "base/rounding.hpp"
#include "capture/emulator/api/call.hpp"
#include "capture/emulator/runtime/errors.hpp"

using namespace warpwatch;
using namespace warpwatch::emulator;

namespace {

cudaError_t accept(const char* name) {
  return serve(name, [](Runtime&) { return cudaSuccess; });
}

cudaError_t error_of_unknown(cudaLimit limit) {
  return limit == cudaLimitDevRuntimeSyncDepth ? cudaErrorUnsupportedLimit : cudaErrorInvalidValue;
}

cudaError_t peek_at_error(const char* name) { return ApiCall(name).returns(last_error()); }

}  // namespace

const char* cudaGetErrorName(cudaError_t error) { return error_name(error); }
const char* cudaGetErrorString(cudaError_t error) { return error_text(error); }
cudaError_t cudaPeekAtLastError() { return peek_at_error(__func__); }

cudaError_t cudaGetLastError() {
  const cudaError_t error = peek_at_error(__func__);
  last_error() = cudaSuccess;
  return error;
}

cudaError_t cudaGetDeviceCount(int* count) {
  return ApiCall(__func__).returns(answer(count, Runtime::get().devices.size()));
}
cudaError_t cudaGetDevice(int* device) {
  return ApiCall(__func__).returns(answer(device, Runtime::current_device()));
}
cudaError_t cudaSetDevice(int device) {
  ApiCall call(__func__);
  return call.returns(call.runtime.has_device(device) ? answer(&Runtime::current_device(), device)
                                                      : cudaErrorInvalidDevice);
}
cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
  return ApiCall(__func__).returns(Runtime::get().has_device(device) ? cudaSuccess
                                                                     : cudaErrorInvalidDevice);
}
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
  return ApiCall(__func__).returns(answer(device, 0));
}

cudaError_t cudaDriverGetVersion(int* version) {
  return ApiCall(__func__).returns(answer(version, CUDART_VERSION));
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return ApiCall(__func__).returns(answer(version, CUDART_VERSION));
}

cudaError_t cudaDeviceReset() {
  ApiCall call(__func__, CallKind::kResetDevice);
  Runtime& runtime = call.runtime;
  if (Runtime::is_running_work()) return call.returns(call.obstacle());
  const trace::DeviceId device = Runtime::current_device();
  runtime.finish_all();
  std::vector<Allocation*> live;
  for (auto& [base, allocation] : runtime.memory.allocations()) {
    if (allocation.device == device && !allocation.freed &&
        !runtime.module.is_variable(allocation)) {
      live.push_back(&allocation);
    }
  }
  for (Allocation* allocation : live) runtime.free(*allocation, call.id());
  runtime.module.select_device(device);
  runtime.module.reset_variables();
  runtime.recorder.repeats().forget();
  std::erase_if(runtime.streams, [&](const auto& entry) {
    return runtime.recorder.trace().streams[entry.second].device == device;
  });
  std::erase_if(runtime.events, [&](const auto& entry) { return entry.second.device == device; });
  std::erase_if(runtime.arrays,
                [&](const auto& entry) { return !runtime.memory.find(entry.second.base); });
  runtime.graphs.captures.clear();
  runtime.settings() = {};
  runtime.sticky_error = cudaSuccess;
  return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    if ((flags & ~cudaDeviceMask) != 0 || std::popcount(flags & cudaDeviceScheduleMask) > 1) {
      return cudaErrorInvalidValue;
    }
    runtime.settings().flags = flags | cudaDeviceMapHost;
    return cudaSuccess;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return serve(__func__, [&](Runtime& runtime) { return answer(flags, runtime.settings().flags); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  static constexpr std::size_t kLargestStack = 512 << 10, kSmallestHeap = 4 << 20,
                               kLargestFetch = 128;
  return serve(__func__, [&](Runtime& runtime) {
    Runtime::DeviceSettings& settings = runtime.settings();
    if (!settings.limits.contains(limit)) return error_of_unknown(limit);
    if ((limit == cudaLimitMallocHeapSize && settings.heap) ||
        (limit == cudaLimitPrintfFifoSize && settings.has_printed) ||
        (limit == cudaLimitStackSize && value > kLargestStack) ||
        (limit == cudaLimitMaxL2FetchGranularity && value > kLargestFetch)) {
      return cudaErrorInvalidValue;
    }
    if (limit == cudaLimitStackSize) value = round_up(value, std::size_t{16});
    if (limit == cudaLimitMallocHeapSize) value = std::max(value, kSmallestHeap);
    return answer(&settings.limits[limit], value);
  });
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return serve(__func__, [&](Runtime& runtime) {
    if (!runtime.settings().limits.contains(limit)) return error_of_unknown(limit);
    return answer(value, runtime.settings().limits[limit]);
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cache) {
  return serve(__func__, [&](Runtime& runtime) {
    return static_cast<unsigned>(cache) > cudaFuncCachePreferEqual
               ? cudaErrorInvalidValue
               : answer(&runtime.settings().cache, cache);
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* cache) {
  return serve(__func__, [&](Runtime& runtime) { return answer(cache, runtime.settings().cache); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return serve(__func__, [&](Runtime&) { return answer(config, cudaSharedMemBankSizeFourByte); });
}

// These change no result on an H100 either.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return accept(__func__); }
cudaError_t cudaCtxResetPersistingL2Cache() { return accept(__func__); }
WARPWATCH_EXPORT cudaError_t cudaProfilerStart() { return accept(__func__); }
WARPWATCH_EXPORT cudaError_t cudaProfilerStop() { return accept(__func__); }
