// CUDA arrays, their copies, and texture and surface objects.
#include <algorithm>
#include <array>
#include <optional>

#include "capture/emulator/api/commands.hpp"

using namespace warpwatch;
using namespace warpwatch::emulator;

capture::ArrayFinder emulator::array_finder(Runtime& runtime) {
  return [&runtime](cudaArray_const_t handle) {
    const auto found = runtime.arrays.find(handle);
    return found == runtime.arrays.end() ? nullptr : &found->second;
  };
}

namespace {

using capture::ArrayPlace;
using capture::CudaArray;

constexpr std::uint64_t kTextureAlignment = 512, kPitchAlignment = 32;

bool is_possible(cudaExtent size, unsigned flags) {
  const auto is_within = [&](std::size_t width, std::size_t height, std::size_t depth) {
    return size.width > 0 && size.width <= width && size.height <= height && size.depth <= depth;
  };
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  if ((flags & cudaArrayCubemap) != 0) {
    return size.width == size.height && size.depth > 0 && size.depth % 6 == 0 &&
           is_within(32768, 32768, is_layered ? 2046 : 6);
  }
  if (is_layered) return size.depth > 0 && is_within(32768, 32768, 2048);
  return size.depth == 0 ? is_within(131072, 65536, 0)
                         : size.height > 0 && is_within(16384, 16384, 16384);
}

cudaError_t make_array(const char* name, cudaArray_t* result, const cudaChannelFormatDesc* format,
                       cudaExtent size, unsigned flags) {
  if (format && format->f > cudaChannelFormatKindNone) {
    refuse_function("a compressed, video or normalised channel format");
  }
  return serve(name, CallKind::kAllocate, [&](ApiCall& call) {
    if (!result || !format) return cudaErrorInvalidValue;
    if (!capture::is_plain(*format)) return cudaErrorInvalidChannelDescriptor;
    if (!is_possible(size, flags)) return cudaErrorInvalidValue;
    CudaArray array{*format, size, flags};
    trace::Region region = capture::region_of(array);
    region.allocated_by = call.id();
    const Allocation* const allocation = call.runtime.allocate(region.bytes, region);
    if (!allocation) return cudaErrorMemoryAllocation;
    array.base = allocation->extent.base;
    call.runtime.arrays[*result = call.runtime.new_handle<cudaArray_t>()] = array;
    return cudaSuccess;
  });
}

/// One end of a 1D or 2D copy: a place in an array, or else memory.
struct CopyEnd {
  std::optional<ArrayPlace> place;
  const void* pointer = nullptr;
  std::size_t pitch = 0;
};

CopyEnd in_array(cudaArray_const_t array, std::size_t byte, std::size_t row) {
  return {ArrayPlace{array, byte, row}};
}
CopyEnd in_memory(const void* pointer, std::size_t pitch = 0) { return {{}, pointer, pitch}; }

cudaError_t copy_array(const char* name, CopyEnd to, CopyEnd from, std::size_t width,
                       std::optional<std::uint64_t> rows, cudaMemcpyKind kind,
                       cudaStream_t handle = nullptr) {
  return serve(name, CallKind::kCopy, handle, [&](ApiCall& call, trace::StreamId stream) {
    if (width == 0 || rows == 0U) return cudaSuccess;
    if (kind == cudaMemcpyHostToHost || (to.place && kind == cudaMemcpyDeviceToHost) ||
        (from.place && kind == cudaMemcpyHostToDevice)) {
      return cudaErrorInvalidMemcpyDirection;
    }
    const auto find = [&](const CopyEnd& end, capture::Box::Side& side) {
      if (end.place) {
        return capture::find_side(*end.place, width, rows, array_finder(call.runtime), side);
      }
      side = {address_of(end.pointer), end.pitch};
      return rows > 1U && width > end.pitch ? cudaErrorInvalidPitchValue : cudaSuccess;
    };
    capture::Box box;
    if (const cudaError_t error = find(to, box.to)) return error;
    if (const cudaError_t error = find(from, box.from)) return error;
    return submit(call, stream,
                  transfer_command(call, {{box.to.address, box.from.address, width, kind,
                                           rows.value_or(1), box.to.pitch, box.from.pitch}}));
  });
}

bool is_fit_memory(Runtime& runtime, const cudaResourceDesc& resource,
                   const capture::PlacedTexture& placed) {
  const trace::Texture& texture = placed.texture;
  const bool has_fit_rows = texture.pitch % kPitchAlignment == 0 &&

                            texture.pitch < 1 << 21 && texture.size.y <= 65000;
  return runtime.memory.find(placed.address) && placed.address % kTextureAlignment == 0 &&
         (resource.resType == cudaResourceTypeLinear || has_fit_rows);
}

/// A surface has no `sampling`.
cudaError_t make_object(ApiCall& call, unsigned long long* result, const cudaResourceDesc* resource,
                        const cudaTextureDesc* sampling) {
  Runtime& runtime = call.runtime;
  if (!result || !resource || resource->resType == cudaResourceTypeMipmappedArray ||
      static_cast<unsigned>(resource->resType) > cudaResourceTypePitch2D) {
    return cudaErrorInvalidValue;
  }
  const bool is_array = resource->resType == cudaResourceTypeArray;
  const CudaArray* const array =
      is_array ? array_finder(runtime)(resource->res.array.array) : nullptr;
  if (is_array && !array) return cudaErrorInvalidResourceHandle;
  if (!is_array && !sampling) return cudaErrorInvalidValue;
  if (!is_array && !capture::is_plain(resource->res.linear.desc)) {
    return cudaErrorInvalidChannelDescriptor;
  }

  capture::PlacedTexture placed = capture::describe_texture(*resource, array, sampling);
  trace::Texture& texture = placed.texture;
  const bool is_whole = texture.scalar != trace::Scalar::kFloat;
  if (sampling && is_whole && sampling->filterMode == cudaFilterModeLinear &&
      !texture.reads_fractions) {
    return cudaErrorInvalidFilterSetting;
  }
  if (texture.reads_fractions && (!is_whole || texture.channel_bytes == 4)) {
    return cudaErrorInvalidNormSetting;
  }
  if (!is_array && !is_fit_memory(runtime, *resource, placed)) return cudaErrorInvalidValue;

  std::vector<trace::Texture>& all = runtime.recorder.trace().textures;
  const trace::TextureId id = all.size();
  texture.handle = *result = id + 1;
  texture.created_by = call.id();
  texture.start = runtime.name_of(placed.address);
  texture.device = Runtime::current_device();
  all.push_back(texture);
  runtime.recorder.journal().write(id, texture);
  runtime.textures[texture.handle] = {
      id, texture, placed.address - texture.start.offset(),
      sampling ? store_border(texture, std::to_array(sampling->borderColor)) : Texel{}};
  return cudaSuccess;
}

cudaError_t destroy_object(const char* name, std::uint64_t handle) {
  return serve(name, CallKind::kOther, [&](ApiCall& call) {
    const auto found = call.runtime.textures.find(handle);
    if (found == call.runtime.textures.end()) {
      return handle == 0 ? cudaSuccess : cudaErrorInvalidValue;
    }
    auto& [id, texture, base, border] = found->second;
    texture.destroyed_by = std::min(texture.destroyed_by, call.id());
    call.runtime.recorder.journal().write(id, call.runtime.recorder.trace().textures[id] = texture);
    return cudaSuccess;
  });
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                            std::size_t width, std::size_t height, unsigned flags) {
  return make_array(__func__, array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent size, unsigned flags) {
  return make_array(__func__, array, format, size, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
  return serve(__func__, handle ? CallKind::kFree : CallKind::kOther, [&](ApiCall& call) {
    const auto array = call.runtime.arrays.extract(handle);
    if (!array) return handle ? cudaErrorInvalidResourceHandle : cudaSuccess;
    const cudaError_t error = call.runtime.finish_all();
    call.runtime.free(*call.runtime.memory.find(array.mapped().base), call.id());
    return error;
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* size, unsigned* flags,
                             cudaArray_t handle) {
  return serve(__func__, [&](Runtime& runtime) {
    const CudaArray* const array = array_finder(runtime)(handle);
    if (!array) return cudaErrorInvalidResourceHandle;
    answer(format, array->format);
    answer(size, array->extent);
    answer(flags, array->flags);
    return cudaSuccess;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t handle) {
  return serve(__func__, [&](Runtime& runtime) {
    const CudaArray* const array = array_finder(runtime)(handle);
    return array ? answer(format, array->format) : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  if (view) refuse_function("cudaResourceViewDesc");
  if (sampling && sampling->sRGB != 0) refuse_function("sRGB");
  if (sampling && sampling->seamlessCubemap != 0) refuse_function("seamlessCubemap");
  return serve(__func__, CallKind::kOther, [&](ApiCall& call) {
    return sampling ? make_object(call, texture, resource, sampling) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return serve(__func__, CallKind::kOther,
               [&](ApiCall& call) { return make_object(call, surface, resource, nullptr); });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return destroy_object(__func__, texture);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return destroy_object(__func__, surface);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, std::size_t byte, std::size_t row, const void* from,
                                std::size_t pitch, std::size_t width, std::size_t rows,
                                cudaMemcpyKind kind) {
  return copy_array(__func__, in_array(to, byte, row), in_memory(from, pitch), width, rows, kind);
}

cudaError_t cudaMemcpy2DFromArray(void* to, std::size_t pitch, cudaArray_const_t from,
                                  std::size_t byte, std::size_t row, std::size_t width,
                                  std::size_t rows, cudaMemcpyKind kind) {
  return copy_array(__func__, in_memory(to, pitch), in_array(from, byte, row), width, rows, kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, std::size_t byte, std::size_t row, const void* from,
                              std::size_t bytes, cudaMemcpyKind kind) {
  return copy_array(__func__, in_array(to, byte, row), in_memory(from), bytes, {}, kind);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, std::size_t byte, std::size_t row,
                                std::size_t bytes, cudaMemcpyKind kind) {
  return copy_array(__func__, in_memory(to), in_array(from, byte, row), bytes, {}, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, std::size_t byte, std::size_t row,
                                     const void* from, std::size_t pitch, std::size_t width,
                                     std::size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_array(__func__, in_array(to, byte, row), in_memory(from, pitch), width, rows, kind,
                    stream);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, std::size_t pitch, cudaArray_const_t from,
                                       std::size_t byte, std::size_t row, std::size_t width,
                                       std::size_t rows, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_array(__func__, in_memory(to, pitch), in_array(from, byte, row), width, rows, kind,
                    stream);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, std::size_t byte, std::size_t row,
                                   const void* from, std::size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  return copy_array(__func__, in_array(to, byte, row), in_memory(from), bytes, {}, kind, stream);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, std::size_t byte,
                                     std::size_t row, std::size_t bytes, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy_array(__func__, in_memory(to), in_array(from, byte, row), bytes, {}, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, std::size_t to_byte, std::size_t to_row,
                                     cudaArray_const_t from, std::size_t from_byte,
                                     std::size_t from_row, std::size_t width, std::size_t rows,
                                     cudaMemcpyKind kind) {
  return copy_array(__func__, in_array(to, to_byte, to_row), in_array(from, from_byte, from_row),
                    width, rows, kind);
}
