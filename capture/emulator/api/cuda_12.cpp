// The functions that CUDA 12's runtime has otherwise than 13's, in terms of those.
#include <cstddef>
#include <cstring>

#include "capture/emulator/api/call.hpp"

// Gives a function a name of the runtime's, for programs that were linked with CUDA 12 alone.
#define AS_IN_12(name)                                              \
  __asm__(".symver as_in_12_" #name ", " #name "@libcudart.so.12"); \
  WARPWATCH_EXPORT cudaError_t as_in_12_##name

namespace {

using GraphNode = cudaGraphNode_t;

/// CUDA 13 took eight `int` fields out of the properties. This puts them back in.
class PropertiesOf12 {
 public:
  explicit PropertiesOf12(void* older) : older_(static_cast<char*>(older)) {}

  /// The fields from one up to another, of which the first is aligned at least as the rest are.
  template <typename First>
  void copy(const First& first, const auto& next) {
    size_ = (size_ + alignof(First) - 1) / alignof(First) * alignof(First);
    const auto* const from = reinterpret_cast<const char*>(&first);
    put(from, reinterpret_cast<const char*>(&next) - from);
  }
  void add(int value) { put(&value, sizeof value); }

 private:
  void put(const void* from, std::size_t count) {
    std::memcpy(older_ + size_, from, count);
    size_ += count;
  }

  char* older_;
  std::size_t size_ = 0;
};

}  // namespace

WARPWATCH_EXPORT cudaError_t cudaGetDeviceProperties_v2(void* result, int device) {
  using warpwatch::emulator::attribute;
  constexpr std::size_t kBytes = 1032;
  cudaDeviceProp p{};
  const cudaError_t status = cudaGetDeviceProperties(result ? &p : nullptr, device);
  if (status != cudaSuccess) return status;
  PropertiesOf12 older(std::memset(result, 0, kBytes));
  older.copy(p, p.maxGridSize[2]);
  older.add(p.maxGridSize[2]);
  older.add(attribute(cudaDevAttrClockRate));
  older.copy(p.totalConstMem, p.multiProcessorCount);
  // deviceOverlap, kernelExecTimeoutEnabled, computeMode and maxTexture1DLinear go between these.
  for (const int field :
       {1, p.multiProcessorCount, 0, p.integrated, p.canMapHostMemory, 0, p.maxTexture1D,
        p.maxTexture1DMipmap, attribute(cudaDevAttrMaxTexture1DLinearWidth)}) {
    older.add(field);
  }
  older.copy(p.maxTexture2D, p.maxSurfaceCubemapLayered[1]);
  older.add(p.maxSurfaceCubemapLayered[1]);
  older.copy(p.surfaceAlignment, p.memoryBusWidth);
  older.add(attribute(cudaDevAttrMemoryClockRate));
  older.copy(p.memoryBusWidth, p.localL1CacheSupported);
  older.add(p.localL1CacheSupported);
  older.copy(p.sharedMemPerMultiprocessor, p.pageableMemoryAccess);
  older.add(attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio));
  older.copy(p.pageableMemoryAccess, p.cooperativeLaunch);
  older.add(p.cooperativeLaunch);
  older.add(0);  // cooperativeMultiDeviceLaunch
  older.copy(p.sharedMemPerBlockOptin, p.unifiedFunctionPointers);
  return cudaSuccess;
}

AS_IN_12(cudaRuntimeGetVersion)(int* version) {
  const cudaError_t status = cudaRuntimeGetVersion(version);
  if (status == cudaSuccess) *version = 12000;
  return status;
}

AS_IN_12(cudaPointerGetAttributes)(void* result, const void* pointer) {
  cudaPointerAttributes found{};
  const cudaError_t status = cudaPointerGetAttributes(result ? &found : nullptr, pointer);
  if (status == cudaSuccess) std::memcpy(result, &found, offsetof(cudaPointerAttributes, reserved));
  return status;
}

AS_IN_12(cudaGraphAddDependencies)(cudaGraph_t graph, const GraphNode* from, const GraphNode* to,
                                   std::size_t count) {
  return cudaGraphAddDependencies(graph, from, to, nullptr, count);
}
AS_IN_12(cudaGraphRemoveDependencies)(cudaGraph_t graph, const GraphNode* from, const GraphNode* to,
                                      std::size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, nullptr, count);
}
AS_IN_12(cudaGraphAddNode)(GraphNode* node, cudaGraph_t graph, const GraphNode* after,
                           std::size_t count, cudaGraphNodeParams* given) {
  return cudaGraphAddNode(node, graph, after, nullptr, count, given);
}
AS_IN_12(cudaGraphGetEdges)(cudaGraph_t graph, GraphNode* from, GraphNode* to, std::size_t* count) {
  return cudaGraphGetEdges(graph, from, to, nullptr, count);
}
AS_IN_12(cudaGraphNodeGetDependencies)(GraphNode node, GraphNode* others, std::size_t* count) {
  return cudaGraphNodeGetDependencies(node, others, nullptr, count);
}
AS_IN_12(cudaGraphNodeGetDependentNodes)(GraphNode node, GraphNode* others, std::size_t* count) {
  return cudaGraphNodeGetDependentNodes(node, others, nullptr, count);
}
AS_IN_12(cudaStreamUpdateCaptureDependencies)(cudaStream_t stream, GraphNode* nodes,
                                              std::size_t count, unsigned flags) {
  return cudaStreamUpdateCaptureDependencies(stream, nodes, nullptr, count, flags);
}
AS_IN_12(cudaStreamGetCaptureInfo)(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                   unsigned long long* id) {
  return cudaStreamGetCaptureInfo(stream, status, id);
}

WARPWATCH_EXPORT cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream,
                                                         cudaStreamCaptureStatus* status,
                                                         unsigned long long* id, cudaGraph_t* graph,
                                                         const GraphNode** nodes,
                                                         std::size_t* count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, nullptr, count);
}
