#include "capture/gpu/hooks/log_memory.hpp"

#include <algorithm>

namespace warpwatch::gpu {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kStagingBytes = 4 * kMiB;
constexpr std::uint64_t kMostSpanBytes = 128 * kMiB, kMostLogBytes = 2048 * kMiB;
constexpr std::uint64_t kLogBytesOnHost = 256 * kMiB;

}  // namespace

// The memory is never freed: it goes with the context, at a reset or at exit.
LogMemory::LogMemory(const trace::Options& options)
    : is_on_host_(options.doomed_launch != trace::kNone) {
  const bool had_error = cudaPeekAtLastError() != cudaSuccess;
  cudaGetDevice(&device_);
  if (is_on_host_) {
    allocate_on_host();
  } else {
    allocate_on_device(options.probes == trace::Probes::kAll);
  }
  // The program must not find an error of ours.
  if (!had_error) cudaGetLastError();
}

void LogMemory::allocate_on_host() {
  void* memory = nullptr;
  if (cudaHostAlloc(&memory, kLogBytesOnHost, cudaHostAllocMapped) != cudaSuccess) return;
  base_ = reinterpret_cast<std::uint64_t>(memory);
  log_bytes_ = kLogBytesOnHost;
}

void LogMemory::allocate_on_device(bool wants_logs) {
  std::size_t free = 0, total = 0;
  cudaMemGetInfo(&free, &total);
  const std::uint64_t span_bytes = std::min(kMostSpanBytes, free / 64 / kMiB * kMiB);
  const std::uint64_t log_bytes = wants_logs ? std::min(kMostLogBytes, free / 16 / kMiB * kMiB) : 0;
  void *memory = nullptr, *staging = nullptr;
  if (cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking) == cudaSuccess &&
      cudaMallocHost(&staging, kStagingBytes) == cudaSuccess &&
      cudaMalloc(&memory, span_bytes + log_bytes) == cudaSuccess &&
      cudaMemsetAsync(memory, 0, span_bytes, stream_) == cudaSuccess &&
      cudaStreamSynchronize(stream_) == cudaSuccess) {
    base_ = reinterpret_cast<std::uint64_t>(memory);
    span_bytes_ = span_bytes;
    log_bytes_ = log_bytes;
    staging_ = static_cast<std::byte*>(staging);
  }
}

bool LogMemory::read_into(const std::vector<Piece>& pieces, std::span<std::byte> into) const {
  if (is_on_host_) {
    auto next = into.begin();
    for (const auto [address, bytes] : pieces) {
      next = std::copy_n(reinterpret_cast<const std::byte*>(address), bytes, next);
    }
    return true;
  }
  std::uint64_t staged = 0;
  const auto deliver = [&] {
    if (cudaStreamSynchronize(stream_) != cudaSuccess) return false;
    std::copy_n(staging_, staged, into.begin());
    into = into.subspan(staged);
    staged = 0;
    return true;
  };
  for (auto [address, bytes] : pieces) {
    while (bytes > 0) {
      const std::uint64_t part = std::min(bytes, kStagingBytes - staged);
      cudaMemcpyAsync(staging_ + staged, reinterpret_cast<const void*>(address), part,
                      cudaMemcpyDeviceToHost, stream_);
      address += part;
      bytes -= part;
      staged += part;
      if (staged == kStagingBytes && !deliver()) return false;
    }
  }
  return deliver();
}

}  // namespace warpwatch::gpu
