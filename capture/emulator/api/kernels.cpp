// Registering, launching and asking about kernels.
#include <algorithm>
#include <cstring>

#include "capture/emulator/api/call.hpp"
#include "capture/emulator/api/commands.hpp"
#include "capture/emulator/runtime/kernel_work.hpp"
#include "capture/emulator/runtime/launch_rules.hpp"
#include "capture/emulator/runtime/occupancy.hpp"

using namespace warpwatch;
using namespace warpwatch::emulator;

namespace {

using hardware::kLimits;

struct Configuration {
  dim3 grid, block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  bool cooperative = false;
  capture::CallStack stack;
  trace::Dim3 cluster{};
  /// Before the kernel ahead of it ends. It never does here, which the checks name as a gap.
  bool may_start_early = false;
};

// Never destroyed, since a destructor of the program's may still launch. The arguments of one
// `<<<>>>` may hold another.
thread_local auto& configurations = *new std::vector<Configuration>;
thread_local auto& popped_stack = *new capture::CallStack;

/// A launch that waits to be queued, perhaps many times.
struct KeptLaunch {
  trace::Launch launch;
  std::vector<void*> arguments;
};

Command launch_command(ApiCall& call, const void* function, void** arguments,
                       const Configuration& how) {
  Runtime& runtime = call.runtime;
  const auto kernel = runtime.kernels.find(function);
  if (kernel == runtime.kernels.end()) {
    return {.error = function ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction};
  }
  if (!arguments && !runtime.module.program(kernel->second).arguments.empty()) {
    return {.error = cudaErrorInvalidValue};
  }
  const trace::Launch described{
      .kernel = kernel->second,
      .call = call.id(),
      .grid = {how.grid.x, how.grid.y, how.grid.z},
      .block = {how.block.x, how.block.y, how.block.z},
      .dynamic_shared_bytes = how.shared_bytes,
      .cooperative = how.cooperative,
      .arguments = read_arguments(runtime, kernel->second, arguments),
      .device = Runtime::current_device(),
      .has_own_order = how.may_start_early,
      .cluster = how.cluster.count() == 1 ? runtime.recorder.trace().kernels[kernel->second].cluster
                                          : how.cluster};
  if (const cudaError_t error = check_limits(runtime, described)) {
    runtime.recorder.add_launch(described);
    return {.error = error};
  }

  const auto kept = std::make_shared<KeptLaunch>(described);
  for (trace::Argument& argument : kept->launch.arguments) {
    kept->arguments.push_back(argument.bytes.data());
  }
  const auto queue = [kept](ApiCall& own, trace::StreamId stream) {
    trace::Launch& next = kept->launch;
    next.call = own.id();
    next.peers = own.runtime.devices[next.device].settings.peers;
    enqueue_kernel(own.runtime, own.runtime.recorder.add_launch(next), stream);
    return cudaSuccess;
  };
  return {.type = cudaGraphNodeTypeKernel,
          .queue = queue,
          .parameters =
              cudaKernelNodeParams{const_cast<void*>(function), how.grid, how.block,
                                   static_cast<unsigned>(how.shared_bytes), kept->arguments.data()},
          .kind = CallKind::kLaunch};
}

cudaError_t launch(const char* name, const void* function, void** arguments, Configuration how) {
  ApiCall call(name, CallKind::kLaunch);
  if (!how.stack.empty()) call.set_stack(std::move(how.stack));
  const trace::StreamId stream = call.use_stream(how.stream);
  if (call.obstacle() != cudaSuccess) return call.returns(call.obstacle());
  if (call.runtime.recorder.trace().streams[stream].device != call.record().device) {
    return call.returns(cudaErrorInvalidResourceHandle);
  }
  return call.returns(submit(call, stream, launch_command(call, function, arguments, how)));
}

/// A call about one kernel: `body(runtime, kernel)`.
template <typename Body>
cudaError_t serve_kernel(const char* name, const void* function, Body body) {
  return serve(name, [&](Runtime& runtime) {
    const auto kernel = runtime.kernels.find(function);
    if (kernel == runtime.kernels.end()) {
      return function ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
    }
    return body(runtime, kernel->second);
  });
}

cudaError_t count_resident_blocks(const char* name, int* blocks, const void* function, int threads,
                                  std::size_t shared_bytes) {
  return serve_kernel(name, function, [&](Runtime& runtime, trace::KernelId kernel) {
    if (threads <= 0) return cudaErrorInvalidValue;
    if (shared_bytes > dynamic_shared_limit(runtime, kernel)) return answer(blocks, 0);
    return answer(blocks, blocks_per_sm(runtime.recorder.trace(), kernel, threads, shared_bytes));
  });
}

}  // namespace

Command emulator::kernel_command(ApiCall& call, const cudaKernelNodeParams& parameters) {
  if (parameters.extra) refuse_function("cudaKernelNodeParams::extra");
  return launch_command(call, parameters.func, parameters.kernelParams,
                        {parameters.gridDim, parameters.blockDim, parameters.sharedMemBytes});
}

// The calls that nvcc writes. The PTX comes with the trace, so the fatbin is not needed.

WARPWATCH_EXPORT void** __cudaRegisterFatBinary(void*) {
  static void* handle = &Runtime::get();
  return &handle;
}
WARPWATCH_EXPORT void __cudaRegisterFatBinaryEnd(void**) {}
WARPWATCH_EXPORT void __cudaUnregisterFatBinary(void**) {}
WARPWATCH_EXPORT char __cudaInitModule(void**) { return 1; }

WARPWATCH_EXPORT void __cudaRegisterFunction(void**, const char* function, char*,
                                             const char* name) {
  Runtime& runtime = Runtime::get();
  const trace::KernelId kernel = runtime.module.kernel_named(name);
  if (kernel != kNone) runtime.kernels[function] = kernel;
}

WARPWATCH_EXPORT void __cudaRegisterVar(void**, char* shadow, char*, const char* name) {
  Runtime& runtime = Runtime::get();
  if (const std::uint64_t address = runtime.module.variable_named(name)) {
    runtime.symbols[shadow] = address;
  }
}

WARPWATCH_EXPORT void __cudaRegisterManagedVar(void**, void** pointer, char*, const char* name) {
  Runtime& runtime = Runtime::get();
  const std::uint64_t address = runtime.module.variable_named(name);
  *pointer = reinterpret_cast<void*>(address);
  if (address != 0) runtime.symbols[*pointer] = address;
}

WARPWATCH_EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block,
                                                      std::size_t shared_bytes,
                                                      cudaStream_t stream) {
  configurations.push_back(
      {grid, block, shared_bytes, stream, false, capture::current_call_stack()});
  return 0;
}

WARPWATCH_EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block,
                                                        std::size_t* shared_bytes,
                                                        cudaStream_t* stream) {
  if (configurations.empty()) return last_error() = cudaErrorMissingConfiguration;
  Configuration& how = configurations.back();
  *grid = how.grid;
  *block = how.block;
  *shared_bytes = how.shared_bytes;
  *stream = how.stream;
  popped_stack = std::move(how.stack);
  configurations.pop_back();
  return cudaSuccess;
}

WARPWATCH_EXPORT cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return answer(kernel, static_cast<cudaKernel_t>(const_cast<void*>(function)));
}

WARPWATCH_EXPORT cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block,
                                                void** arguments, std::size_t shared_bytes,
                                                cudaStream_t stream) {
  return launch("cudaLaunchKernel", kernel, arguments,
                {grid, block, shared_bytes, stream, false, std::exchange(popped_stack, {})});
}

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return __cudaGetKernel(kernel, function);
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t stream) {
  // With CUDA 12, a `<<<>>>` comes this way.
  return launch(__func__, function, arguments,
                {grid, block, shared_bytes, stream, false, std::exchange(popped_stack, {})});
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, std::size_t shared_bytes,
                                        cudaStream_t stream) {
  return launch(__func__, function, arguments, {grid, block, shared_bytes, stream, true});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  if (!config) return serve(__func__, [](Runtime&) { return cudaErrorInvalidValue; });
  Configuration how{config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream};
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    const cudaLaunchAttributeID id = attribute.id;
    const bool is_hint = id == cudaLaunchAttributeIgnore || id == cudaLaunchAttributePriority ||
                         id == cudaLaunchAttributeAccessPolicyWindow ||
                         id == cudaLaunchAttributeClusterSchedulingPolicyPreference ||
                         id == cudaLaunchAttributePreferredSharedMemoryCarveout;
    if (id == cudaLaunchAttributeCooperative) {
      how.cooperative = attribute.val.cooperative != 0;
    } else if (id == cudaLaunchAttributeClusterDimension) {
      const auto [x, y, z] = attribute.val.clusterDim;
      how.cluster = {x, y, z};
    } else if (id == cudaLaunchAttributeProgrammaticStreamSerialization) {
      how.may_start_early = attribute.val.programmaticStreamSerializationAllowed != 0;
    } else if (!is_hint) {
      refuse_function(("launch attribute " + std::to_string(id)).c_str());
    }
  }
  return launch(__func__, function, arguments, how);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return serve_kernel(__func__, function, [&](Runtime& runtime, trace::KernelId id) {
    const trace::Kernel& kernel = runtime.recorder.trace().kernels[id];
    const std::uint32_t bound = runtime.module.launch_bound(id);
    cudaFuncAttributes found{};
    found.sharedSizeBytes = kernel.static_shared_bytes;
    found.maxThreadsPerBlock =
        std::min(most_threads(runtime.recorder.trace(), id), bound != 0 ? bound : ~0U);
    found.numRegs = kernel.registers;
    found.ptxVersion = runtime.module.target();
    found.binaryVersion = hardware::kArchitecture;
    found.maxDynamicSharedSizeBytes = dynamic_shared_limit(runtime, id);
    found.preferredShmemCarveout =
        runtime.settings().carveouts.try_emplace(id, cudaSharedmemCarveoutDefault).first->second;
    found.constSizeBytes = runtime.module.constant_bytes();
    return answer(attributes, found);
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return serve_kernel(__func__, function, [&](Runtime& runtime, trace::KernelId kernel) {
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      return value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared
                 ? cudaErrorInvalidValue
                 : answer(&runtime.settings().carveouts[kernel], value);
    }
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
      if (value != 0) runtime.settings().with_large_clusters.insert(kernel);
      return cudaSuccess;
    }
    const std::uint32_t room =
        hardware::kOptInSharedBytes - runtime.recorder.trace().kernels[kernel].static_shared_bytes;
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize ||
        static_cast<std::uint32_t>(value) > room) {
      return cudaErrorInvalidValue;
    }
    runtime.settings().dynamic_shared_limits[kernel] = value;
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache cache) {
  return serve_kernel(__func__, function, [&](Runtime&, trace::KernelId) {
    return static_cast<unsigned>(cache) > cudaFuncCachePreferEqual ? cudaErrorInvalidValue
                                                                   : cudaSuccess;
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig) {
  return serve_kernel(__func__, function, [](Runtime&, trace::KernelId) { return cudaSuccess; });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, std::size_t shared_bytes) {
  return count_resident_blocks(__func__, blocks, function, threads, shared_bytes);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* function, int threads, std::size_t shared_bytes, unsigned) {
  return count_resident_blocks(__func__, blocks, function, threads, shared_bytes);
}
