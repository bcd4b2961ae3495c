// What the device says of itself. Features that the emulator lacks, such as mipmaps, are 0.
#include <algorithm>
#include <cstring>

#include "capture/emulator/api/call.hpp"

using namespace warpwatch;
using namespace warpwatch::emulator;

using hardware::kLimits;

int emulator::attribute(cudaDeviceAttr which) {
  switch (which) {
      // clang-format off
    case cudaDevAttrMaxThreadsPerBlock: return kLimits.threads_per_block;
    case cudaDevAttrMaxBlockDimX: return kLimits.block.x;
    case cudaDevAttrMaxBlockDimY: return kLimits.block.y;
    case cudaDevAttrMaxBlockDimZ: return kLimits.block.z;
    case cudaDevAttrMaxGridDimX: return kLimits.grid.x;
    case cudaDevAttrMaxGridDimY: return kLimits.grid.y;
    case cudaDevAttrMaxGridDimZ: return kLimits.grid.z;
    case cudaDevAttrMaxSharedMemoryPerBlock: return kLimits.shared_bytes_per_block;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return hardware::kOptInSharedBytes;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return kLimits.shared_bytes_per_sm;
    case cudaDevAttrReservedSharedMemoryPerBlock: return kLimits.reserved_shared_bytes;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return kLimits.registers_per_sm;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return kLimits.threads_per_sm;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return kLimits.blocks_per_sm;
    case cudaDevAttrMultiProcessorCount: return hardware::kSmCount;
    case cudaDevAttrComputeCapabilityMajor: return hardware::kArchitecture / 10;
    case cudaDevAttrComputeCapabilityMinor: return hardware::kArchitecture % 10;
    case cudaDevAttrWarpSize: return kWarpSize;
    case cudaDevAttrTotalConstantMemory: return 65536;
    case cudaDevAttrMaxPitch: return 0x7fffffff;
    case cudaDevAttrTextureAlignment: return 512;
    case cudaDevAttrTexturePitchAlignment: return 32;
    case cudaDevAttrClockRate: return hardware::kClockKhz;
    case cudaDevAttrMemoryClockRate: return 2'619'000;
    case cudaDevAttrGlobalMemoryBusWidth: return 5120;
    case cudaDevAttrL2CacheSize: return hardware::kL2Bytes;
    case cudaDevAttrMaxPersistingL2CacheSize: return 32'768'000;
    case cudaDevAttrMaxAccessPolicyWindowSize: return 134'217'728;
    case cudaDevAttrAsyncEngineCount: return hardware::kCopyEngines;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return 2;
    case cudaDevAttrSurfaceAlignment: return 512;
    case cudaDevAttrMemSyncDomainCount: return 4;
    case cudaDevAttrNumaId: return -1;
    case cudaDevAttrMaxTexture1DWidth: case cudaDevAttrMaxTexture2DWidth:
    case cudaDevAttrMaxTexture2DLinearWidth: case cudaDevAttrMaxSurface2DWidth:
      return 131072;
    case cudaDevAttrMaxTexture2DHeight: case cudaDevAttrMaxSurface2DHeight:
      return 65536;
    case cudaDevAttrMaxTexture3DWidth: case cudaDevAttrMaxTexture3DHeight:
    case cudaDevAttrMaxTexture3DDepth: case cudaDevAttrMaxSurface3DWidth:
    case cudaDevAttrMaxSurface3DHeight: case cudaDevAttrMaxSurface3DDepth:
      return 16384;
    case cudaDevAttrMaxTexture1DLayeredWidth: case cudaDevAttrMaxTexture2DLayeredWidth:
    case cudaDevAttrMaxTexture2DLayeredHeight: case cudaDevAttrMaxTextureCubemapWidth:
    case cudaDevAttrMaxTextureCubemapLayeredWidth: case cudaDevAttrMaxTexture2DGatherWidth:
    case cudaDevAttrMaxTexture2DGatherHeight: case cudaDevAttrMaxSurface1DWidth:
    case cudaDevAttrMaxSurface1DLayeredWidth: case cudaDevAttrMaxSurface2DLayeredWidth:
    case cudaDevAttrMaxSurface2DLayeredHeight: return 32768;
    case cudaDevAttrMaxTexture1DLayeredLayers: case cudaDevAttrMaxTexture2DLayeredLayers:
    case cudaDevAttrMaxSurface1DLayeredLayers: case cudaDevAttrMaxSurface2DLayeredLayers:
      return 2048;
    case cudaDevAttrMaxTextureCubemapLayeredLayers: return 2046;
    case cudaDevAttrMaxTexture2DLinearHeight: return 65000;
    case cudaDevAttrMaxTexture2DLinearPitch: return 2097120;
    case cudaDevAttrMaxTexture1DLinearWidth: return 268435456;
    // clang-format on
    case cudaDevAttrEccEnabled:
    case cudaDevAttrHostRegisterReadOnlySupported:
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrComputePreemptionSupported:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrClusterLaunch:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrMemoryPoolsSupported:
      return 1;
    default:
      return 0;
  }
}

namespace {

void describe_images(cudaDeviceProp& p) {
  const auto fill = [](int* limits, std::initializer_list<cudaDeviceAttr> which) {
    std::ranges::transform(which, limits, attribute);
  };
  p.surfaceAlignment = attribute(cudaDevAttrSurfaceAlignment);
  fill(&p.maxTexture1D, {cudaDevAttrMaxTexture1DWidth});
  fill(p.maxTexture2D, {cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DHeight});
  fill(p.maxTexture3D,
       {cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight, cudaDevAttrMaxTexture3DDepth});
  fill(p.maxTexture2DLinear,
       {cudaDevAttrMaxTexture2DLinearWidth, cudaDevAttrMaxTexture2DLinearHeight,
        cudaDevAttrMaxTexture2DLinearPitch});
  fill(p.maxTexture2DGather,
       {cudaDevAttrMaxTexture2DGatherWidth, cudaDevAttrMaxTexture2DGatherHeight});
  fill(p.maxTexture1DLayered,
       {cudaDevAttrMaxTexture1DLayeredWidth, cudaDevAttrMaxTexture1DLayeredLayers});
  fill(p.maxTexture2DLayered,
       {cudaDevAttrMaxTexture2DLayeredWidth, cudaDevAttrMaxTexture2DLayeredHeight,
        cudaDevAttrMaxTexture2DLayeredLayers});
  fill(&p.maxTextureCubemap, {cudaDevAttrMaxTextureCubemapWidth});
  fill(p.maxTextureCubemapLayered,
       {cudaDevAttrMaxTextureCubemapLayeredWidth, cudaDevAttrMaxTextureCubemapLayeredLayers});
  fill(&p.maxSurface1D, {cudaDevAttrMaxSurface1DWidth});
  fill(p.maxSurface2D, {cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface2DHeight});
  fill(p.maxSurface3D,
       {cudaDevAttrMaxSurface3DWidth, cudaDevAttrMaxSurface3DHeight, cudaDevAttrMaxSurface3DDepth});
  fill(p.maxSurface1DLayered,
       {cudaDevAttrMaxSurface1DLayeredWidth, cudaDevAttrMaxSurface1DLayeredLayers});
  fill(p.maxSurface2DLayered,
       {cudaDevAttrMaxSurface2DLayeredWidth, cudaDevAttrMaxSurface2DLayeredHeight,
        cudaDevAttrMaxSurface2DLayeredLayers});
}

cudaDeviceProp properties(int device) {
  cudaDeviceProp p{};
  std::strncpy(p.name, hardware::kName, sizeof p.name - 1);
  describe_images(p);
  p.pciBusID = device;
  p.ECCEnabled = 1;
  p.totalGlobalMem = hardware::kMemoryBytes;
  for (int axis = 0; axis < 3; ++axis) {
    p.maxThreadsDim[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
    p.maxGridSize[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
  }
  p.sharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  p.sharedMemPerBlockOptin = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  p.sharedMemPerMultiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  p.reservedSharedMemPerBlock = attribute(cudaDevAttrReservedSharedMemoryPerBlock);
  p.regsPerBlock = p.regsPerMultiprocessor = attribute(cudaDevAttrMaxRegistersPerBlock);
  p.warpSize = attribute(cudaDevAttrWarpSize);
  p.memPitch = attribute(cudaDevAttrMaxPitch);
  p.maxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
  p.maxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  p.maxBlocksPerMultiProcessor = attribute(cudaDevAttrMaxBlocksPerMultiprocessor);
  p.totalConstMem = attribute(cudaDevAttrTotalConstantMemory);
  p.major = attribute(cudaDevAttrComputeCapabilityMajor);
  p.minor = attribute(cudaDevAttrComputeCapabilityMinor);
  p.textureAlignment = attribute(cudaDevAttrTextureAlignment);
  p.texturePitchAlignment = attribute(cudaDevAttrTexturePitchAlignment);
  p.multiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
  p.asyncEngineCount = attribute(cudaDevAttrAsyncEngineCount);
  p.memoryBusWidth = attribute(cudaDevAttrGlobalMemoryBusWidth);
  p.l2CacheSize = attribute(cudaDevAttrL2CacheSize);
  p.persistingL2CacheMaxSize = attribute(cudaDevAttrMaxPersistingL2CacheSize);
  p.accessPolicyMaxWindowSize = attribute(cudaDevAttrMaxAccessPolicyWindowSize);
  p.canMapHostMemory = p.concurrentKernels = p.unifiedAddressing = p.streamPrioritiesSupported = 1;
  p.globalL1CacheSupported = p.localL1CacheSupported = p.computePreemptionSupported = 1;
  p.managedMemory = p.concurrentManagedAccess = p.canUseHostPointerForRegisteredMem = 1;
  p.clusterLaunch = p.cooperativeLaunch = p.hostRegisterSupported = p.memoryPoolsSupported = 1;
  return p;
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
  return ApiCall(__func__).returns(Runtime::get().has_device(device)
                                       ? answer(result, properties(device))
                                       : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device) {
  ApiCall call(__func__);
  if (!call.runtime.has_device(device)) return call.returns(cudaErrorInvalidDevice);
  if (which == cudaDevAttrPciBusId) return call.returns(answer(value, device));
  const bool is_known = which >= cudaDevAttrMaxThreadsPerBlock && which < cudaDevAttrMax;
  return call.returns(is_known ? answer(value, attribute(which)) : cudaErrorInvalidValue);
}
