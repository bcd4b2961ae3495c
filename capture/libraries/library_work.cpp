#include "capture/libraries/library_work.hpp"

#include <dlfcn.h>
#include <link.h>

#include <utility>

#include "capture/libraries/device.hpp"

namespace warpwatch::libraries {
namespace {

/// The same bytes in as few boxes and runs as will do.
Buffer simplified(Buffer buffer) {
  if (buffer.stride == 0) buffer.batches = 1;
  if (buffer.pitch == 0) buffer.rows = 1;
  if (buffer.pitch == buffer.width) buffer.width *= std::exchange(buffer.rows, 1);
  if (buffer.rows == 1 && buffer.stride >= static_cast<std::int64_t>(buffer.width)) {
    buffer.pitch = buffer.stride;
    buffer.rows = std::exchange(buffer.batches, 1);
  }
  return buffer;
}

}  // namespace

std::vector<trace::Operation> operations_of(
    const LibraryWork& work, const std::function<trace::Address(std::uint64_t)>& name_of) {
  std::vector<trace::Operation> operations;
  for (const Buffer& given : work.buffers) {
    if (given.bytes() == 0 || (!given.is_read && !given.is_written)) continue;
    const Buffer buffer = simplified(given);
    const trace::Address first = name_of(buffer.start);
    for (std::uint64_t batch = 0; batch < buffer.batches; ++batch) {
      const auto offset = static_cast<std::int64_t>(batch) * buffer.stride;
      const trace::Address start = first == trace::Address{}
                                       ? first
                                       : trace::Address(first.region(), first.offset() + offset);
      operations.push_back({.kind = trace::OperationKind::kLibrary,
                            .source = buffer.is_read ? start : trace::Address{},
                            .destination = buffer.is_written ? start : trace::Address{},
                            .bytes = buffer.width * buffer.rows,
                            .rows = buffer.rows,
                            .source_pitch = buffer.pitch,
                            .destination_pitch = buffer.pitch,
                            .argument = buffer.argument});
    }
  }
  return operations;
}

bool is_from_program(const void* return_address) {
  Dl_info info{};
  void* owner = nullptr;
  dladdr1(return_address, &info, &owner, RTLD_DL_LINKMAP);
  // The executable is first in the loader's list.
  return is_emulated() || (owner && static_cast<link_map*>(owner)->l_prev == nullptr);
}

void* real_function(const char* name) {
  void* const function = dlsym(RTLD_NEXT, name);
  if (!function) journal().refuse("no library of the program has '" + std::string(name) + "'");
  return function;
}

}  // namespace warpwatch::libraries
