// Copies and memsets as pieces of a stream's work.
#pragma once

#include "capture/emulator/runtime/runtime.hpp"

namespace warpwatch::emulator {

/// `rows` runs of `width` bytes. A memset has a `fill` and no source.
struct Transfer {
  std::uint64_t destination = 0, source = 0;
  std::uint64_t width = 0;
  cudaMemcpyKind kind = cudaMemcpyDefault;
  std::uint64_t rows = 1, destination_pitch = 0, source_pitch = 0;
  std::optional<std::uint32_t> fill;
  /// Of `fill`. Only a graph's memset has more than one.
  std::uint32_t fill_bytes = 1;
};

cudaError_t check_transfer(Runtime& runtime, const Transfer& transfer);

/// Checks and queues it, and waits as far as the real runtime would.
cudaError_t enqueue_transfer(Runtime& runtime, const Transfer& transfer, trace::CallId call,
                             trace::StreamId stream);

}  // namespace warpwatch::emulator
