// Device, pinned and managed memory.
#include "capture/emulator/api/call.hpp"
#include "capture/emulator/api/commands.hpp"

using namespace warpwatch;
using namespace warpwatch::emulator;
using trace::RegionKind;

namespace {

constexpr std::size_t kPitchUnit = 512;

cudaError_t allocate(ApiCall& call, void** pointer, std::size_t bytes, RegionKind kind,
                     unsigned flags = 0) {
  constexpr unsigned kFlags =
      cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  if ((flags & ~kFlags) != 0) return cudaErrorInvalidValue;
  if (!pointer || bytes == 0) return answer(pointer, nullptr);
  Allocation* const allocation =
      call.runtime.allocate(bytes, {.kind = kind, .allocated_by = call.id()});
  *pointer = allocation ? reinterpret_cast<void*>(allocation->extent.base) : nullptr;
  if (!allocation) return cudaErrorMemoryAllocation;
  allocation->flags = flags;
  return cudaSuccess;
}

cudaError_t allocate(const char* name, void** pointer, std::size_t bytes, RegionKind kind,
                     unsigned flags = 0) {
  return serve(name, CallKind::kAllocate,
               [&](ApiCall& call) { return allocate(call, pointer, bytes, kind, flags); });
}

/// The memory is there at once. The checks see to it that nobody relies on that.
cudaError_t allocate_in_stream(const char* name, void** pointer, std::size_t bytes,
                               cudaStream_t handle) {
  return serve(name, CallKind::kAllocate, handle, [&](ApiCall& call, trace::StreamId stream) {
    const trace::DeviceId current = std::exchange(
        Runtime::current_device(), call.runtime.recorder.trace().streams[stream].device);
    const cudaError_t error = allocate(call, pointer, bytes, RegionKind::kDevice);
    Runtime::current_device() = current;
    return submit(call, stream, {cudaGraphNodeTypeMemAlloc, error});
  });
}

cudaError_t allocate_rows(const char* name, void** pointer, std::size_t* pitch, std::size_t width,
                          std::size_t rows) {
  return serve(name, CallKind::kAllocate, [&](ApiCall& call) {
    if (!pitch) return cudaErrorInvalidValue;
    *pitch = (width + kPitchUnit - 1) / kPitchUnit * kPitchUnit;
    std::size_t bytes = 0;
    if (*pitch < width || __builtin_mul_overflow(*pitch, rows, &bytes)) {
      return cudaErrorMemoryAllocation;
    }
    return allocate(call, pointer, bytes, RegionKind::kDevice);
  });
}

enum class Origin : std::uint8_t { kDevice, kHost, kRegistered };

/// The allocation that starts at `pointer`, if the matching call may free it.
Allocation* find_own(Runtime& runtime, const void* pointer, Origin origin) {
  Allocation* const found = runtime.memory.find(address_of(pointer));
  if (!found || found->extent.base != address_of(pointer)) return nullptr;
  const trace::Region& region = runtime.recorder.trace().regions[found->extent.region];
  if (region.allocated_by == kNone || region.freed_by != kNone) return nullptr;
  const Origin actual = found->borrowed                      ? Origin::kRegistered
                        : found->kind == RegionKind::kPinned ? Origin::kHost
                                                             : Origin::kDevice;
  return actual == origin ? found : nullptr;
}

/// Freeing waits for the device, unless there is nothing to free.
cudaError_t release(const char* name, void* pointer, Origin origin) {
  return serve(name, pointer ? CallKind::kFree : CallKind::kOther, [&](ApiCall& call) {
    if (!pointer) return origin == Origin::kRegistered ? cudaErrorInvalidValue : cudaSuccess;
    Allocation* const allocation = find_own(call.runtime, pointer, origin);
    if (!allocation) {
      call.keep_pointer(address_of(pointer));
      const bool is_unknown =
          origin == Origin::kRegistered && !call.runtime.memory.find(address_of(pointer));
      return is_unknown ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue;
    }
    const cudaError_t error = call.runtime.finish_all();
    if (error == cudaSuccess) call.runtime.free(*allocation, call.id());
    return error;
  });
}

const Allocation* find_host_visible(Runtime& runtime, const void* pointer) {
  const Allocation* const allocation = runtime.memory.find(address_of(pointer));
  return allocation && allocation->is_host_visible() ? allocation : nullptr;
}

/// Advice on where managed memory should live changes no result, and the model has no page faults.
cudaError_t take_advice(const char* name, const void* pointer, std::size_t bytes) {
  return serve(name, [&](Runtime& runtime) {
    const Allocation* const allocation = runtime.memory.find(address_of(pointer));
    const bool is_managed = allocation && allocation->kind == RegionKind::kManaged &&
                            allocation->extent.holds(address_of(pointer), bytes);
    return is_managed ? cudaSuccess : cudaErrorInvalidValue;
  });
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return allocate(__func__, pointer, bytes, RegionKind::kDevice);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return serve(__func__, CallKind::kAllocate, [&](ApiCall& call) {
    const bool is_valid = bytes > 0 && (flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    return is_valid ? allocate(call, pointer, bytes, RegionKind::kManaged) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return allocate(__func__, pointer, bytes, RegionKind::kPinned);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  return allocate(__func__, pointer, bytes, RegionKind::kPinned, flags);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t rows) {
  return allocate_rows(__func__, pointer, pitch, width, rows);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* result, cudaExtent extent) {
  if (!result) return allocate_rows(__func__, nullptr, nullptr, 0, 0);
  *result = {nullptr, 0, extent.width, extent.height};
  return allocate_rows(__func__, &result->ptr, &result->pitch, extent.width,
                       extent.height * extent.depth);
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return allocate_in_stream(__func__, pointer, bytes, stream);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t,
                                    cudaStream_t stream) {
  return allocate_in_stream(__func__, pointer, bytes, stream);
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags) {
  return serve(__func__, CallKind::kAllocate, [&](ApiCall& call) {
    constexpr unsigned kFlags = cudaHostRegisterPortable | cudaHostRegisterMapped |
                                cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
    if (!pointer || bytes == 0 || (flags & ~kFlags) != 0) return cudaErrorInvalidValue;
    Runtime& runtime = call.runtime;
    const std::uint64_t base = address_of(pointer);
    const auto next = runtime.memory.allocations().lower_bound(base);
    const bool overlaps = next != runtime.memory.allocations().end() && next->first - base < bytes;
    if (const Allocation* known = overlaps ? &next->second : runtime.memory.find(base)) {
      return known->borrowed ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue;
    }
    const trace::RegionId region = runtime.recorder.next_region();
    runtime.memory.borrow(pointer, bytes, region).flags = flags;
    runtime.recorder.put_region(
        region,
        {.kind = RegionKind::kPinned, .base = base, .bytes = bytes, .allocated_by = call.id()});
    return cudaSuccess;
  });
}

cudaError_t cudaFree(void* pointer) { return release(__func__, pointer, Origin::kDevice); }
cudaError_t cudaFreeHost(void* pointer) { return release(__func__, pointer, Origin::kHost); }
cudaError_t cudaHostUnregister(void* pointer) {
  return release(__func__, pointer, Origin::kRegistered);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
  return serve(__func__, CallKind::kFree, handle, [&](ApiCall& call, trace::StreamId stream) {
    if (!pointer) return cudaSuccess;
    Runtime& runtime = call.runtime;
    Allocation* const allocation = find_own(runtime, pointer, Origin::kDevice);
    if (!allocation || allocation->is_host_visible()) {
      call.keep_pointer(address_of(pointer));
      return cudaErrorInvalidValue;
    }
    // A graph's memory stays for its next launch.
    if (capture_of(runtime, stream)) return submit(call, stream, {cudaGraphNodeTypeMemFree});
    runtime.free_later(*allocation, call.id());
    return cudaSuccess;
  });
}

// There is one pool, which keeps nothing back, so its settings have nothing to change.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return serve(__func__, [&](Runtime& runtime) {
    return !runtime.has_device(device)
               ? cudaErrorInvalidDevice
               : answer(pool, reinterpret_cast<cudaMemPool_t>(&runtime.memory));
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr, void* value) {
  return serve(__func__,
               [&](Runtime&) { return pool && value ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t) {
  return serve(__func__, [&](Runtime&) { return pool ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* pointer, unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    const bool is_mapped = flags == 0 && find_host_visible(runtime, pointer);
    return is_mapped ? answer(device_pointer, pointer) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return serve(__func__, [&](Runtime& runtime) {
    const Allocation* const allocation = find_host_visible(runtime, pointer);
    return allocation ? answer(flags, allocation->flags | cudaHostAllocMapped)
                      : cudaErrorInvalidValue;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return serve(__func__, [&](Runtime& runtime) {
    cudaPointerAttributes found{.type = cudaMemoryTypeUnregistered, .device = cudaInvalidDeviceId};
    const Allocation* const allocation = runtime.memory.find(address_of(pointer));
    if (!allocation || allocation->is_host_visible()) {
      found.hostPointer = const_cast<void*>(pointer);
    }
    if (allocation) {
      found.type = allocation->kind == RegionKind::kPinned    ? cudaMemoryTypeHost
                   : allocation->kind == RegionKind::kManaged ? cudaMemoryTypeManaged
                                                              : cudaMemoryTypeDevice;
      found.device = static_cast<int>(allocation->device);
      found.devicePointer = const_cast<void*>(pointer);
    }
    return answer(attributes, found);
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return serve(__func__, [&](Runtime& runtime) {
    answer(free, hardware::kMemoryBytes - runtime.memory.bytes_in_use(Runtime::current_device()));
    answer(total, hardware::kMemoryBytes);
    return cudaSuccess;
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, cudaMemLocation, unsigned,
                                 cudaStream_t) {
  return take_advice(__func__, pointer, bytes);
}

cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise,
                          cudaMemLocation) {
  return take_advice(__func__, pointer, bytes);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* pointer, std::size_t bytes, unsigned) {
  return take_advice(__func__, pointer, bytes);
}
