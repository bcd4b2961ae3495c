// Copies, memsets and symbols.
#include "capture/emulator/api/call.hpp"
#include "capture/emulator/api/commands.hpp"
#include "capture/emulator/runtime/transfers.hpp"
#include "capture/journal/pointers.hpp"

using namespace warpwatch;
using namespace warpwatch::emulator;
using std::size_t;

namespace {

cudaError_t check_pitches(const Transfer& what) {
  if (what.fill) {
    return what.rows > 1 && what.width > what.destination_pitch ? cudaErrorInvalidValue
                                                                : cudaSuccess;
  }
  if (what.rows > 0 && (what.rows > 1 || what.destination_pitch != 0) &&
      what.width > std::min(what.destination_pitch, what.source_pitch)) {
    return what.rows > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
  }
  return cudaSuccess;
}

/// Keeps what a call was given if that makes it fail, so that the reason can be told.
cudaError_t check(ApiCall& call, const Transfer& what) {
  const cudaError_t error = check_transfer(call.runtime, what);
  if (error != cudaErrorInvalidValue) return error;
  call.keep_pointer(what.destination);
  if (!what.fill) call.keep_pointer(what.source);
  call.record().bytes = what.rows == 1 ? what.width : 0;
  call.record().direction =
      what.fill ? trace::Direction::kToDevice : capture::direction_of(what.kind);
  return error;
}

std::any node_parameters_of(const Transfer& what) {
  auto* const to = reinterpret_cast<void*>(what.destination);
  if (what.fill) {
    return cudaMemsetParams{
        to,       what.destination_pitch, *what.fill, what.fill_bytes, what.width / what.fill_bytes,
        what.rows};
  }
  return cudaMemcpy3DParms{
      .srcPtr = {reinterpret_cast<void*>(what.source), what.source_pitch, what.width, what.rows},
      .dstPtr = {to, what.destination_pitch, what.width, what.rows},
      .extent = {what.width, what.rows, 1},
      .kind = what.kind};
}

cudaError_t transfer(const char* name, const Transfer& what, cudaStream_t handle) {
  const CallKind kind = what.fill ? CallKind::kMemset : CallKind::kCopy;
  return serve(name, kind, handle, [&](ApiCall& call, trace::StreamId stream) {
    const cudaError_t error = check_pitches(what);
    return error != cudaSuccess ? error : submit(call, stream, transfer_command(call, {what}));
  });
}

Transfer copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return {address_of(to), address_of(from), bytes, kind};
}

Transfer copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                   size_t rows, cudaMemcpyKind kind) {
  return {address_of(to), address_of(from), width, kind, rows, to_pitch, from_pitch};
}

Transfer fill(void* to, int value, size_t width, size_t rows = 1, size_t pitch = 0) {
  return {.destination = address_of(to),
          .width = width,
          .rows = rows,
          .destination_pitch = pitch,
          .fill = static_cast<std::uint8_t>(value)};
}

const Extent* find_symbol(Runtime& runtime, const void* symbol) {
  const auto found = runtime.symbols.find(symbol);
  return found == runtime.symbols.end() ? nullptr : &runtime.memory.find(found->second)->extent;
}

cudaError_t copy_symbol(const char* name, bool to_symbol, const void* symbol, size_t offset,
                        Transfer what, cudaStream_t handle) {
  return serve(name, CallKind::kCopy, handle, [&](ApiCall& call, trace::StreamId stream) {
    return submit(call, stream, symbol_command(call, to_symbol, symbol, offset, what));
  });
}

std::vector<Transfer> slices_of(const capture::Box& box, cudaMemcpyKind kind,
                                std::optional<std::uint32_t> value = {}) {
  std::vector<Transfer> slices;
  for (std::uint64_t z = 0; z < box.slices; ++z) {
    slices.push_back({box.to.address + z * box.to.slice_pitch,
                      box.from.address + z * box.from.slice_pitch, box.width, kind, box.rows,
                      box.to.pitch, box.from.pitch, value});
  }
  return slices;
}

cudaError_t copy_box(const char* name, const cudaMemcpy3DParms* box, cudaStream_t handle) {
  return serve(name, CallKind::kCopy, handle, [&](ApiCall& call, trace::StreamId stream) {
    return box ? submit(call, stream, box_command(call, *box)) : cudaErrorInvalidValue;
  });
}

cudaError_t fill_box(const char* name, cudaPitchedPtr to, int value, cudaExtent extent,
                     cudaStream_t handle) {
  return serve(name, CallKind::kMemset, handle, [&](ApiCall& call, trace::StreamId stream) {
    capture::Box box;
    if (capture::find_box({.srcPtr = to, .dstPtr = to, .extent = extent},
                          array_finder(call.runtime), box) != cudaSuccess) {
      return cudaErrorInvalidValue;
    }
    return submit(call, stream,
                  transfer_command(call, slices_of(box, cudaMemcpyDefault, value & 0xff)));
  });
}

cudaError_t copy_to_peer(const char* name, const Transfer& what, int to_device, int from_device,
                         cudaStream_t handle) {
  return serve(name, CallKind::kCopy, handle, [&](ApiCall& call, trace::StreamId stream) {
    if (!call.runtime.has_device(to_device) || !call.runtime.has_device(from_device)) {
      return cudaErrorInvalidDevice;
    }
    return submit(call, stream, transfer_command(call, {what}));
  });
}

}  // namespace

Command emulator::transfer_command(ApiCall& call, std::vector<Transfer> transfers) {
  for (const Transfer& what : transfers) {
    if (const cudaError_t error = check(call, what)) return {.error = error};
  }
  if (transfers.empty()) return {};
  const bool fills = transfers.front().fill.has_value();
  std::any parameters = node_parameters_of(transfers.front());
  const auto queue = [transfers = std::move(transfers)](ApiCall& own, trace::StreamId stream) {
    for (const Transfer& what : transfers) {
      if (const cudaError_t error = enqueue_transfer(own.runtime, what, own.id(), stream)) {
        return error;
      }
    }
    return cudaSuccess;
  };
  return {.type = fills ? cudaGraphNodeTypeMemset : cudaGraphNodeTypeMemcpy,
          .queue = queue,
          .parameters = std::move(parameters),
          .kind = fills ? CallKind::kMemset : CallKind::kCopy};
}

Command emulator::box_command(ApiCall& call, const cudaMemcpy3DParms& parameters) {
  capture::Box box;
  if (const cudaError_t error = capture::find_box(parameters, array_finder(call.runtime), box)) {
    return {.error = error};
  }
  Command command = transfer_command(call, slices_of(box, parameters.kind));
  command.parameters = parameters;
  return command;
}

Command emulator::symbol_command(ApiCall& call, bool to_symbol, const void* symbol, size_t offset,
                                 Transfer what) {
  if (what.width == 0) return {};
  const Extent* const extent = find_symbol(call.runtime, symbol);
  if (!extent) return {.error = cudaErrorInvalidSymbol};
  if (offset >= extent->bytes) return {.error = cudaErrorInvalidValue};
  if (what.kind == cudaMemcpyHostToHost ||
      what.kind == (to_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice)) {
    return {.error = cudaErrorInvalidMemcpyDirection};
  }
  (to_symbol ? what.destination : what.source) = extent->base + offset;
  return transfer_command(call, {what});
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return copy_to_peer(__func__, copy(to, from, bytes, cudaMemcpyDeviceToDevice), to_device,
                      from_device, nullptr);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return copy_to_peer(__func__, copy(to, from, bytes, cudaMemcpyDeviceToDevice), to_device,
                      from_device, stream);
}

cudaError_t emulator::serve_transfer(const char* name, const Transfer& what, cudaStream_t handle) {
  return transfer(name, what, handle);
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return transfer(__func__, copy(to, from, bytes, kind), nullptr);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return transfer(__func__, copy(to, from, bytes, kind), stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t rows, cudaMemcpyKind kind) {
  return transfer(__func__, copy_rows(to, to_pitch, from, from_pitch, width, rows, kind), nullptr);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return transfer(__func__, copy_rows(to, to_pitch, from, from_pitch, width, rows, kind), stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* box) { return copy_box(__func__, box, nullptr); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* box, cudaStream_t stream) {
  return copy_box(__func__, box, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return transfer(__func__, fill(to, value, bytes), nullptr);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return transfer(__func__, fill(to, value, bytes), stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t rows) {
  return transfer(__func__, fill(to, value, width, rows, pitch), nullptr);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t rows,
                              cudaStream_t stream) {
  return transfer(__func__, fill(to, value, width, rows, pitch), stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_box(__func__, to, value, extent, nullptr);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_box(__func__, to, value, extent, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_symbol(__func__, true, symbol, offset, copy(nullptr, from, bytes, kind), nullptr);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(__func__, true, symbol, offset, copy(nullptr, from, bytes, kind), stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_symbol(__func__, false, symbol, offset, copy(to, nullptr, bytes, kind), nullptr);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(__func__, false, symbol, offset, copy(to, nullptr, bytes, kind), stream);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return serve(__func__, [&](Runtime& runtime) {
    const Extent* const extent = find_symbol(runtime, symbol);
    return extent ? answer(pointer, reinterpret_cast<void*>(extent->base)) : cudaErrorInvalidSymbol;
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return serve(__func__, [&](Runtime& runtime) {
    const Extent* const extent = find_symbol(runtime, symbol);
    return extent ? answer(bytes, extent->bytes) : cudaErrorInvalidSymbol;
  });
}
