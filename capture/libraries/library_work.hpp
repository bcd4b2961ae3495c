// What a call of cuBLAS or cuRAND asks of the device, told once for the GPU and the emulator.
//
// The files of this folder take the libraries' entry points. They declare those themselves, since
// the libraries' headers are installed only when a program needs them.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "trace/host.hpp"

#define WARPWATCH_LIBRARY_ENTRY extern "C" __attribute__((visibility("default")))

namespace warpwatch::libraries {

/// `batches` boxes, a stride apart, each of `rows` runs of `width` bytes, a pitch apart.
struct Buffer {
  /// The parameter's name in the library's manual.
  const char* argument = "";
  std::uint64_t start = 0;
  bool is_read = false, is_written = false;
  std::uint64_t width = 0, rows = 1, pitch = 0, batches = 1;
  std::int64_t stride = 0;

  std::uint64_t bytes() const { return width * rows * batches; }
  std::uint64_t run(std::uint64_t batch, std::uint64_t row) const {
    return start + batch * stride + row * pitch;
  }
};

/// The bytes of each buffer, with no gaps.
using Contents = std::vector<std::vector<std::uint8_t>>;

struct LibraryWork {
  std::vector<Buffer> buffers;
  /// The call returns only when the work is done, as it must with a result for the host.
  bool waits = false;
  /// For the emulator: what its arithmetic takes on an H100, and its effect.
  double arithmetic_nanoseconds = 0;
  std::function<void(Contents&)> compute;
};

/// As for `cudaMemcpy2D`.
struct LibraryCopy {
  void* destination;
  const void* source;
  std::uint64_t width, rows, destination_pitch, source_pitch;
  bool is_to_device, is_async;
};

/// What the trace keeps of the work: see `OperationKind::kLibrary`. `name_of` gives `Address{}` for
/// what is not the device's memory.
std::vector<trace::Operation> operations_of(
    const LibraryWork& work, const std::function<trace::Address(std::uint64_t)>& name_of);

/// Libraries call each other too, with memory of their own, and such calls are only passed on.
bool is_from_program(const void* return_address);

/// The library's own function of this name.
void* real_function(const char* name);

}  // namespace warpwatch::libraries
