#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "trace/setup.hpp"

namespace warpwatch::gpu {

/// The GPU memory that probes write to, and a way to read it that never makes the program's
/// streams wait: a non-blocking stream of our own.
class LogMemory {
 public:
  /// With no room on the GPU, its sizes are 0 and nothing is logged. A doomed launch's logs are in
  /// the host's memory, which outlives a fault.
  explicit LogMemory(const trace::Options& options);

  /// Zeroed once; after that, each holds an earlier block's times, which is as good.
  std::uint64_t spans() const { return base_; }
  std::uint64_t span_bytes() const { return span_bytes_; }
  std::uint64_t logs() const { return base_ + span_bytes_; }
  std::uint64_t log_bytes() const { return log_bytes_; }
  int device() const { return device_; }

  struct Piece {
    std::uint64_t address, bytes;
  };

  /// The pieces one after another; empty if a fault took them.
  template <typename T>
  std::vector<T> read(const std::vector<Piece>& pieces) const {
    std::uint64_t bytes = 0;
    for (const Piece& piece : pieces) bytes += piece.bytes;
    std::vector<T> values(bytes / sizeof(T));
    if (!read_into(pieces, std::as_writable_bytes(std::span(values)))) values.clear();
    return values;
  }

 private:
  void allocate_on_host();
  void allocate_on_device(bool wants_logs);
  bool read_into(const std::vector<Piece>& pieces, std::span<std::byte> into) const;

  std::uint64_t base_ = 0, span_bytes_ = 0, log_bytes_ = 0;
  int device_ = 0;
  bool is_on_host_;
  cudaStream_t stream_ = nullptr;
  std::byte* staging_ = nullptr;
};

}  // namespace warpwatch::gpu
