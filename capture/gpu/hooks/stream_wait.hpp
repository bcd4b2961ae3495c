#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <thread>

namespace warpwatch::gpu {

/// As cudaStreamSynchronize, but gives cudaErrorNotReady once the time is up.
inline cudaError_t wait_for(cudaStream_t stream, std::chrono::steady_clock::duration longest) {
  const auto deadline = std::chrono::steady_clock::now() + longest;
  cudaError_t status = cudaStreamQuery(stream);
  while (status == cudaErrorNotReady && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
    status = cudaStreamQuery(stream);
  }
  return status;
}

}  // namespace warpwatch::gpu
