// Where CUDA 12 gives a function the name that 13 does, and other parameters.
#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>

namespace warpwatch::gpu {

inline bool is_cuda_12() {
  static const bool kIs = dlsym(RTLD_DEFAULT, "cudaGetDeviceProperties_v2") != nullptr;
  return kIs;
}

template <typename... Arguments>
cudaError_t call_by_name(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<cudaError_t (*)(Arguments...)>(dlsym(RTLD_NEXT, name));
  return function ? function(arguments...) : cudaErrorNotSupported;
}

/// It fails for an edge that lets a kernel start early.
inline cudaError_t get_dependencies(cudaGraphNode_t node, cudaGraphNode_t* earlier,
                                    std::size_t* count) {
  if (is_cuda_12()) return call_by_name("cudaGraphNodeGetDependencies", node, earlier, count);
  return cudaGraphNodeGetDependencies(node, earlier, nullptr, count);
}

/// The nodes that the next one to be captured will follow.
inline cudaError_t get_capture_ends(cudaStream_t stream, const cudaGraphNode_t** nodes,
                                    std::size_t* count) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  if (is_cuda_12()) {
    return call_by_name("cudaStreamGetCaptureInfo_v2", stream, &status, nullptr, nullptr, nodes,
                        count);
  }
  const cudaGraphEdgeData* edges = nullptr;
  return cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, nodes, &edges, count);
}

}  // namespace warpwatch::gpu
