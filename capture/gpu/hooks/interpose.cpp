// The functions of the CUDA runtime that this library stands in front of. Each passes on to the
// real one; all other calls go there directly and are seen through CUPTI.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <link.h>

#include <span>
#include <utility>

#include "capture/gpu/hooks/cuda_12.hpp"
#include "capture/gpu/hooks/cupti_feed.hpp"
#include "capture/gpu/hooks/graphs.hpp"
#include "capture/gpu/hooks/hook_state.hpp"

#define WARPWATCH_HOOK extern "C" __attribute__((visibility("default")))
#define WARPWATCH_REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

using warpwatch::gpu::HookState;
using warpwatch::gpu::LaunchCall;

namespace {

/// What nvcc's generated code registers; see fatbinary_section.h.
struct FatbinWrapper {
  int magic, version;
  const void* data;
  void* unused;
};

/// A `<<<>>>` launch reaches the runtime from inside the kernel's stub, whose line is that of the
/// kernel. Only its configuration is pushed from the line of the launch.
thread_local warpwatch::capture::CallStack configured_at;

__attribute__((constructor)) void start() { HookState::get(); }

cudaStream_t per_thread(cudaStream_t stream) { return stream ? stream : cudaStreamPerThread; }

template <typename Kernel>
cudaError_t launch(cudaError_t (*real)(Kernel, dim3, dim3, void**, size_t, cudaStream_t),
                   Kernel kernel, const LaunchCall& call) {
  return HookState::get().launch(call, [&](void** arguments) {
    return real(kernel, call.grid, call.block, arguments, call.shared_bytes, call.stream);
  });
}

/// Calls `real` with a copy of a kernel node's parameters that has all the arguments it needs.
template <typename Parameters>
cudaError_t with_node_arguments(const Parameters* given, const auto& real) {
  if (!given) return real(nullptr);
  Parameters parameters = *given;
  std::vector<void*> arguments;
  const auto complete = [&](auto& launch) {
    arguments = HookState::get().node_arguments(launch.func, launch.kernelParams);
    if (!arguments.empty()) launch.kernelParams = arguments.data();
  };
  if constexpr (requires { parameters.kernel; }) {
    if (parameters.type != cudaGraphNodeTypeKernel) return real(const_cast<Parameters*>(given));
    complete(parameters.kernel);
  } else {
    complete(parameters);
  }
  return real(&parameters);
}

bool keeps_stream_order(const cudaLaunchAttribute& attribute) {
  switch (attribute.id) {
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeCooperative:
    case cudaLaunchAttributeSynchronizationPolicy:
    case cudaLaunchAttributeClusterDimension:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
      return true;
    case cudaLaunchAttributeProgrammaticStreamSerialization:
      return attribute.val.programmaticStreamSerializationAllowed == 0;
    default:
      return false;
  }
}

cudaError_t launch_configured(const cudaLaunchConfig_t& config, cudaStream_t stream,
                              const void* kernel, void** arguments) {
  LaunchCall call{"cudaLaunchKernelExC",   kernel, config.gridDim, config.blockDim, arguments,
                  config.dynamicSmemBytes, stream};
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    if (attribute.id == cudaLaunchAttributeCooperative) {
      call.cooperative = attribute.val.cooperative != 0;
    }
    if (attribute.id == cudaLaunchAttributeClusterDimension) {
      const auto [x, y, z] = attribute.val.clusterDim;
      call.cluster = {x, y, z};
    }
    call.has_own_order |= !keeps_stream_order(attribute);
  }
  cudaLaunchConfig_t resolved = config;
  resolved.stream = stream;
  return HookState::get().launch(std::move(call), [&](void** all) {
    return WARPWATCH_REAL(cudaLaunchKernelExC)(&resolved, kernel, all);
  });
}

}  // namespace

WARPWATCH_HOOK void** __cudaRegisterFatBinary(void* wrapper) {
  static FatbinWrapper probed{};

  // Libraries register their own kernels too; the executable is first in the loader's list.
  Dl_info info{};
  void* owner = nullptr;
  dladdr1(wrapper, &info, &owner, RTLD_DL_LINKMAP);
  if (owner && static_cast<link_map*>(owner)->l_prev == nullptr && probed.data == nullptr) {
    probed = *static_cast<FatbinWrapper*>(wrapper);
    probed.data = HookState::get().fatbin().data();
    wrapper = &probed;
  }
  return WARPWATCH_REAL(__cudaRegisterFatBinary)(wrapper);
}

WARPWATCH_HOOK void __cudaRegisterFunction(void** module, const char* stub, char* function,
                                           const char* name, int thread_limit, uint3* thread,
                                           uint3* block, dim3* block_shape, dim3* grid_shape,
                                           int* warp_size) {
  HookState::get().add_kernel(stub, name);
  WARPWATCH_REAL(__cudaRegisterFunction)
  (module, stub, function, name, thread_limit, thread, block, block_shape, grid_shape, warp_size);
}

WARPWATCH_HOOK void __cudaRegisterVar(void** module, char* stand_in, char* address,
                                      const char* name, int is_extern, size_t bytes,
                                      int is_constant, int is_global) {
  HookState::get().add_symbol(stand_in, name);
  WARPWATCH_REAL(__cudaRegisterVar)
  (module, stand_in, address, name, is_extern, bytes, is_constant, is_global);
}

WARPWATCH_HOOK cudaError_t __cudaGetKernel(cudaKernel_t* handle, const void* stub) {
  const warpwatch::gpu::OwnCalls own;
  const cudaError_t status = WARPWATCH_REAL(__cudaGetKernel)(handle, stub);
  if (status == cudaSuccess) HookState::get().add_kernel_alias(*handle, stub);
  return status;
}

WARPWATCH_HOOK cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* stub) {
  const cudaError_t status = WARPWATCH_REAL(cudaGetKernel)(handle, stub);
  if (status == cudaSuccess) HookState::get().add_kernel_alias(*handle, stub);
  return status;
}

WARPWATCH_HOOK unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared,
                                                    cudaStream_t stream) {
  configured_at = warpwatch::capture::current_call_stack();
  return WARPWATCH_REAL(__cudaPushCallConfiguration)(grid, block, shared, stream);
}

WARPWATCH_HOOK cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block,
                                              void** arguments, size_t shared,
                                              cudaStream_t stream) {
  return launch(WARPWATCH_REAL(__cudaLaunchKernel), kernel,
                {"cudaLaunchKernel", kernel, grid, block, arguments, shared, stream, false,
                 std::exchange(configured_at, {})});
}

WARPWATCH_HOOK cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block,
                                            void** arguments, size_t shared, cudaStream_t stream) {
  LaunchCall call{"cudaLaunchKernel", kernel, grid, block, arguments, shared, stream};
  // With CUDA 12, a `<<<>>>` comes this way.
  if (!configured_at.empty()) call.stack = std::exchange(configured_at, {});
  return launch(WARPWATCH_REAL(cudaLaunchKernel), kernel, call);
}

WARPWATCH_HOOK cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                                       void** arguments, size_t shared,
                                                       cudaStream_t stream) {
  return launch(
      WARPWATCH_REAL(cudaLaunchCooperativeKernel), kernel,
      {"cudaLaunchCooperativeKernel", kernel, grid, block, arguments, shared, stream, true});
}

WARPWATCH_HOOK cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                               void** arguments) {
  return launch_configured(*config, config->stream, kernel, arguments);
}

// With per-thread default streams, the same calls come under these names.

WARPWATCH_HOOK cudaError_t __cudaLaunchKernel_ptsz(cudaKernel_t kernel, dim3 grid, dim3 block,
                                                   void** arguments, size_t shared,
                                                   cudaStream_t stream) {
  return __cudaLaunchKernel(kernel, grid, block, arguments, shared, per_thread(stream));
}

WARPWATCH_HOOK cudaError_t cudaLaunchKernel_ptsz(const void* kernel, dim3 grid, dim3 block,
                                                 void** arguments, size_t shared,
                                                 cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, per_thread(stream));
}

WARPWATCH_HOOK cudaError_t cudaLaunchCooperativeKernel_ptsz(const void* kernel, dim3 grid,
                                                            dim3 block, void** arguments,
                                                            size_t shared, cudaStream_t stream) {
  return cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared, per_thread(stream));
}

WARPWATCH_HOOK cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t* config,
                                                    const void* kernel, void** arguments) {
  return launch_configured(*config, per_thread(config->stream), kernel, arguments);
}

WARPWATCH_HOOK cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* after, size_t count,
                                                  const cudaKernelNodeParams* given) {
  return with_node_arguments(given, [&](cudaKernelNodeParams* all) {
    return WARPWATCH_REAL(cudaGraphAddKernelNode)(node, graph, after, count, all);
  });
}

WARPWATCH_HOOK cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                                        const cudaKernelNodeParams* given) {
  return with_node_arguments(given, [&](cudaKernelNodeParams* all) {
    return WARPWATCH_REAL(cudaGraphKernelNodeSetParams)(node, all);
  });
}

WARPWATCH_HOOK cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t graph,
                                                            cudaGraphNode_t node,
                                                            const cudaKernelNodeParams* given) {
  return with_node_arguments(given, [&](cudaKernelNodeParams* all) {
    return WARPWATCH_REAL(cudaGraphExecKernelNodeSetParams)(graph, node, all);
  });
}

WARPWATCH_HOOK cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                            const cudaGraphNode_t* after,
                                            const cudaGraphEdgeData* edges, size_t count,
                                            cudaGraphNodeParams* given) {
  // CUDA 12's has no edges, so its last two arguments come one place early.
  const bool is_12 = warpwatch::gpu::is_cuda_12();
  return with_node_arguments(
      is_12 ? reinterpret_cast<cudaGraphNodeParams*>(count) : given, [&](cudaGraphNodeParams* all) {
        return WARPWATCH_REAL(cudaGraphAddNode)(node, graph, after, edges,
                                                is_12 ? reinterpret_cast<size_t>(all) : count, all);
      });
}

WARPWATCH_HOOK cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* after,
                                               const cudaGraphEdgeData* edges, size_t count,
                                               cudaGraphNodeParams* given) {
  return with_node_arguments(given, [&](cudaGraphNodeParams* all) {
    return WARPWATCH_REAL(cudaGraphAddNode_v2)(node, graph, after, edges, count, all);
  });
}

WARPWATCH_HOOK cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node,
                                                  cudaGraphNodeParams* given) {
  return with_node_arguments(given, [&](cudaGraphNodeParams* all) {
    return WARPWATCH_REAL(cudaGraphNodeSetParams)(node, all);
  });
}

WARPWATCH_HOOK cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                                      cudaGraphNodeParams* given) {
  return with_node_arguments(given, [&](cudaGraphNodeParams* all) {
    return WARPWATCH_REAL(cudaGraphExecNodeSetParams)(graph, node, all);
  });
}

WARPWATCH_HOOK cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  const std::optional<cudaError_t> status = warpwatch::gpu::launch_node_by_node(graph, stream);
  return status ? *status : WARPWATCH_REAL(cudaGraphLaunch)(graph, stream);
}

WARPWATCH_HOOK cudaError_t cudaGraphLaunch_ptsz(cudaGraphExec_t graph, cudaStream_t stream) {
  return cudaGraphLaunch(graph, per_thread(stream));
}

WARPWATCH_HOOK cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  static const auto real =
      reinterpret_cast<cudaError_t (*)(void**, size_t)>(dlsym(RTLD_NEXT, "cudaMalloc"));
  const cudaError_t status = real(pointer, bytes);
  if (status == cudaSuccess && bytes > 0) HookState::get().set_up(*pointer);
  return status;
}

/// A program that prints its kernel's registers should print those of the kernel that it wrote.
WARPWATCH_HOOK cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  const cudaError_t status = WARPWATCH_REAL(cudaFuncGetAttributes)(attributes, stub);
  const auto* kernel = HookState::get().kernel(stub);
  if (status == cudaSuccess && kernel) attributes->numRegs = static_cast<int>(kernel->registers);
  return status;
}

WARPWATCH_HOOK cudaError_t cudaDeviceReset() {
  HookState::get().before_device_reset();
  return WARPWATCH_REAL(cudaDeviceReset)();
}
