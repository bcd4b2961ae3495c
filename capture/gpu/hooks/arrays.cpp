// CUDA arrays, their copies and the objects over them. An array has no address that a program can
// see, so each gets one that no memory has.
#include "capture/preload/arrays.hpp"

#include <mutex>
#include <utility>

#include "base/rounding.hpp"
#include "capture/gpu/hooks/describers.hpp"

namespace warpwatch::gpu {
namespace {

using capture::Box;
using capture::CudaArray;

struct Images {
  std::mutex mutex;
  std::map<cudaArray_const_t, CudaArray> arrays;
  std::uint64_t next_address = std::uint64_t{1} << 60;
  std::vector<trace::Texture> textures;
};

/// Never destroyed, since the program's own destructors may still call CUDA.
Images& images() {
  static Images& all = *new Images;
  return all;
}

const CudaArray* find_array(cudaArray_const_t handle) {
  const std::lock_guard lock(images().mutex);
  const auto found = images().arrays.find(handle);
  return found == images().arrays.end() ? nullptr : &found->second;
}

const void* as_pointer(std::uint64_t address) { return reinterpret_cast<const void*>(address); }

template <typename Parameters>
void allocate_array(CallContext& context, const Parameters& p) {
  if (!p.desc || !capture::is_plain(*p.desc)) return;
  context.open.call.kind = trace::CallKind::kAllocate;
  context.on_success = [&context, p] {
    CudaArray array{.format = *p.desc, .flags = p.flags};
    if constexpr (requires { p.extent; }) {
      array.extent = p.extent;
    } else {
      array.extent = {p.width, p.height, 0};
    }
    const std::lock_guard lock(images().mutex);
    array.base = images().next_address;
    trace::Region region = capture::region_of(images().arrays[*p.array] = array);
    images().next_address += round_up(region.bytes, std::uint64_t{1} << 32);
    region.allocated_by = context.open.id;
    context.log.add_region(region);
  };
}

void free_array(CallContext& context, const cudaFreeArray_v3020_params& p) {
  context.open.call.kind = trace::CallKind::kFree;
  const CudaArray* const array = find_array(p.array);
  if (!array) return;
  context.on_success = [&context, handle = p.array, base = array->base] {
    context.log.free(context.open.id, as_pointer(base));
    const std::lock_guard lock(images().mutex);
    images().arrays.erase(handle);
  };
}

void copy_box(CallContext& context, trace::Operation& operation, const Box& box) {
  operation.source = context.log.address(as_pointer(box.from.address));
  operation.destination = context.log.address(as_pointer(box.to.address));
  operation.bytes = box.width * box.rows;
  operation.rows = std::max<std::uint64_t>(box.rows, 1);
  operation.source_pitch = box.from.pitch;
  operation.destination_pitch = box.to.pitch;
}

template <typename Parameters>
void copy_3d(CallContext& context, const Parameters& p) {
  trace::Operation& operation = queue(context, trace::CallKind::kCopy, stream_of(p));
  // One operation cannot hold slices that lie apart.
  if (Box box; p.p && capture::find_box(*p.p, find_array, box) == cudaSuccess && box.slices == 1) {
    operation.kind = direction(p.p->kind);
    copy_box(context, operation, box);
  }
}

template <typename Parameters>
void copy_with_array(CallContext& context, const Parameters& p) {
  trace::Operation& operation = queue(context, trace::CallKind::kCopy, stream_of(p));
  operation.kind = direction(p.kind);
  Box box;
  std::optional<std::uint64_t> rows;
  if constexpr (requires { p.count; }) {
    box.width = p.count;
  } else {
    box.width = p.width;
    rows = box.rows = p.height;
  }
  bool is_known = true;
  const auto find = [&](capture::ArrayPlace place, Box::Side& side) {
    is_known &= capture::find_side(place, box.width, rows, find_array, side) == cudaSuccess;
  };
  if constexpr (requires { p.wOffsetDst; }) {
    find({p.dst, p.wOffsetDst, p.hOffsetDst}, box.to);
    find({p.src, p.wOffsetSrc, p.hOffsetSrc}, box.from);
  } else if constexpr (std::is_same_v<decltype(p.dst), cudaArray_t>) {
    find({p.dst, p.wOffset, p.hOffset}, box.to);
    box.from.address = reinterpret_cast<std::uint64_t>(p.src);
  } else {
    find({p.src, p.wOffset, p.hOffset}, box.from);
    box.to.address = reinterpret_cast<std::uint64_t>(p.dst);
  }
  if constexpr (requires { p.spitch; }) box.from.pitch = p.spitch;
  if constexpr (requires { p.dpitch; }) box.to.pitch = p.dpitch;
  if (is_known) copy_box(context, operation, box);
}

/// One over mipmaps, a view or an unusual format stays unknown, which makes its use a gap.
void add_object(CallContext& context, std::uint64_t handle, const cudaResourceDesc& resource,
                const cudaTextureDesc* sampling) {
  const bool has_array = resource.resType == cudaResourceTypeArray;
  const CudaArray* const array = has_array ? find_array(resource.res.array.array) : nullptr;
  if (resource.resType == cudaResourceTypeMipmappedArray ||
      (has_array ? !array : !capture::is_plain(resource.res.linear.desc))) {
    return;
  }
  auto [texture, address] = capture::describe_texture(resource, array, sampling);
  texture.handle = handle;
  texture.created_by = context.open.id;
  texture.start = context.log.address(as_pointer(address));
  const std::lock_guard lock(images().mutex);
  context.journal.write(static_cast<trace::TextureId>(images().textures.size()), texture);
  images().textures.push_back(texture);
}

void create_texture(CallContext& context, const cudaCreateTextureObject_v5000_params& p) {
  context.open.call.kind = trace::CallKind::kAllocate;
  if (p.pResViewDesc) return;
  context.on_success = [&context, p] {
    add_object(context, *p.pTexObject, *p.pResDesc, p.pTexDesc);
  };
}

void create_surface(CallContext& context, const cudaCreateSurfaceObject_v5000_params& p) {
  context.open.call.kind = trace::CallKind::kAllocate;
  context.on_success = [&context, p] { add_object(context, *p.pSurfObject, *p.pResDesc, nullptr); };
}

template <typename Parameters>
void destroy_object(CallContext& context, const Parameters& p) {
  constexpr bool kIsSurface = requires { p.surfObject; };
  const auto [handle] = p;
  context.on_success = [&context, handle] {
    const std::lock_guard lock(images().mutex);
    for (trace::TextureId id = 0; id < images().textures.size(); ++id) {
      trace::Texture& texture = images().textures[id];
      if (texture.handle != handle || texture.is_surface != kIsSurface ||
          texture.destroyed_by != trace::kNone) {
        continue;
      }
      texture.destroyed_by = context.open.id;
      context.journal.write(id, texture);
    }
  };
}

}  // namespace

Describers array_describers() {
  return {
      WARPWATCH_CALL(cudaMallocArray, 3020, allocate_array),
      WARPWATCH_CALL(cudaMalloc3DArray, 3020, allocate_array),
      WARPWATCH_CALL(cudaFreeArray, 3020, free_array),
      WARPWATCH_CALL(cudaMemcpy3D, 3020, copy_3d),
      WARPWATCH_CALL(cudaMemcpy3DAsync, 3020, copy_3d),
      WARPWATCH_CALL(cudaMemcpyToArray, 3020, copy_with_array),
      WARPWATCH_CALL(cudaMemcpyToArrayAsync, 3020, copy_with_array),
      WARPWATCH_CALL(cudaMemcpyFromArray, 3020, copy_with_array),
      WARPWATCH_CALL(cudaMemcpyFromArrayAsync, 3020, copy_with_array),
      WARPWATCH_CALL(cudaMemcpy2DToArray, 3020, copy_with_array),
      WARPWATCH_CALL(cudaMemcpy2DToArrayAsync, 3020, copy_with_array),
      WARPWATCH_CALL(cudaMemcpy2DFromArray, 3020, copy_with_array),
      WARPWATCH_CALL(cudaMemcpy2DFromArrayAsync, 3020, copy_with_array),
      WARPWATCH_CALL(cudaMemcpy2DArrayToArray, 3020, copy_with_array),
      WARPWATCH_CALL(cudaCreateTextureObject, 5000, create_texture),
      WARPWATCH_CALL(cudaCreateSurfaceObject, 5000, create_surface),
      WARPWATCH_CALL(cudaDestroyTextureObject, 5000, destroy_object),
      WARPWATCH_CALL(cudaDestroySurfaceObject, 5000, destroy_object),
  };
}

}  // namespace warpwatch::gpu
