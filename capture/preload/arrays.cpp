#include "capture/preload/arrays.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace warpwatch::capture {
namespace {

int channels_of(const cudaChannelFormatDesc& format) {
  return format.w != 0 ? 4 : format.y != 0 ? 2 : 1;
}

trace::Scalar scalar_of(const cudaChannelFormatDesc& format) {
  using enum trace::Scalar;
  return format.f == cudaChannelFormatKindFloat    ? kFloat
         : format.f == cudaChannelFormatKindSigned ? kSigned
                                                   : kUnsigned;
}

trace::ElementType element_of(const cudaChannelFormatDesc& format) {
  const std::uint32_t bytes = format.x / 8, channels = channels_of(format);
  const trace::Scalar scalar = scalar_of(format);
  std::string name = bytes == 1 ? "char" : bytes == 2 ? "short" : "int";
  if (scalar == trace::Scalar::kUnsigned) name.insert(0, channels > 1 ? "u" : "unsigned ");
  if (scalar == trace::Scalar::kFloat) name = bytes == 2 ? "half" : "float";
  if (channels == 1) return {name, bytes, scalar};
  trace::ElementType vector{name + std::to_string(channels), bytes * channels};
  for (std::uint32_t nth = 0; nth < channels; ++nth) {
    vector.members.push_back({std::string(1, "xyzw"[nth]), nth * bytes, bytes, 1, scalar});
  }
  return vector;
}

bool fits(std::uint64_t first, std::uint64_t count, std::uint64_t size) {
  return count <= size && first <= size - count;
}

cudaError_t side_of_array(const CudaArray& array, cudaPos at, const Box& box, Box::Side& side) {
  side.pitch = array.row_bytes();
  side.slice_pitch = side.pitch * array.rows();
  side.address = array.base + at.z * side.slice_pitch + at.y * side.pitch + at.x;
  return fits(at.x, box.width, side.pitch) && fits(at.y, box.rows, array.rows()) &&
                 fits(at.z, box.slices, array.slices())
             ? cudaSuccess
             : cudaErrorInvalidValue;
}

cudaError_t side_of_pointer(const cudaPitchedPtr& memory, cudaPos at, const Box& box,
                            Box::Side& side) {
  side = {reinterpret_cast<std::uint64_t>(memory.ptr) +
              (at.z * memory.ysize + at.y) * memory.pitch + at.x,
          memory.pitch, memory.pitch * memory.ysize};
  if (box.rows * box.slices == 1) return cudaSuccess;
  if (box.width > memory.pitch || (box.slices > 1 && box.rows > memory.ysize)) {
    return cudaErrorInvalidPitchValue;
  }
  return fits(at.x, box.width, memory.pitch) &&
                 (box.slices == 1 || fits(at.y, box.rows, memory.ysize))
             ? cudaSuccess
             : cudaErrorInvalidValue;
}

}  // namespace

bool is_plain(const cudaChannelFormatDesc& format) {
  const auto [x, y, z, w, kind] = format;
  return kind <= cudaChannelFormatKindFloat &&
         (x == 16 || x == 32 || (x == 8 && kind != cudaChannelFormatKindFloat)) && z == w &&
         (z == 0 ? y == 0 || y == x : y == x && z == x);
}

trace::Region region_of(const CudaArray& array) {
  trace::Region region{.kind = trace::RegionKind::kDevice,
                       .element = element_of(array.format),
                       .base = array.base,
                       .bytes = array.row_bytes() * array.rows() * array.slices(),
                       .is_cuda_array = true};
  for (const std::size_t size : {array.extent.depth, array.extent.height, array.extent.width}) {
    if (size != 0) region.shape.push_back(size);
  }
  return region;
}

PlacedTexture describe_texture(const cudaResourceDesc& resource, const CudaArray* array,
                               const cudaTextureDesc* sampling) {
  const auto narrow = [](std::uint64_t size) {
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(size, 1, 1 << 30));
  };
  // Linear and pitched memory start with the same two members.
  const cudaChannelFormatDesc& format = array ? array->format : resource.res.linear.desc;
  trace::Texture texture{.is_surface = sampling == nullptr,
                         .channels = static_cast<std::uint8_t>(channels_of(format)),
                         .channel_bytes = static_cast<std::uint8_t>(format.x / 8),
                         .scalar = scalar_of(format)};
  if (array) {
    const bool has_layers = (array->flags & (cudaArrayLayered | cudaArrayCubemap)) != 0;
    texture.size = {narrow(array->extent.width), narrow(array->rows()), narrow(array->slices())};
    texture.pitch = array->row_bytes();
    texture.dimensions = array->extent.height == 0                ? 1
                         : array->extent.depth == 0 || has_layers ? 2
                                                                  : 3;
  } else if (resource.resType == cudaResourceTypePitch2D) {
    texture.size = {narrow(resource.res.pitch2D.width), narrow(resource.res.pitch2D.height)};
    texture.pitch = resource.res.pitch2D.pitchInBytes;
    texture.dimensions = 2;
  } else {
    texture.size = {narrow(resource.res.linear.sizeInBytes / texture.texel_bytes())};
    texture.pitch = std::uint64_t{texture.size.x} * texture.texel_bytes();
    texture.address_modes.fill(trace::AddressMode::kBorder);
  }
  texture.reads_fractions = sampling && sampling->readMode == cudaReadModeNormalizedFloat;
  if (sampling && texture.dimensions > 0) {
    for (int axis = 0; axis < 3; ++axis) {
      texture.address_modes[axis] =
          static_cast<trace::AddressMode>(sampling->addressMode[axis] & 3);
    }
    texture.blends = sampling->filterMode == cudaFilterModeLinear;
    texture.normalised = sampling->normalizedCoords != 0;
  }
  return {texture,
          array ? array->base : reinterpret_cast<std::uint64_t>(resource.res.linear.devPtr)};
}

cudaError_t find_box(const cudaMemcpy3DParms& copy, const ArrayFinder& find_array, Box& box) {
  const CudaArray *to = find_array(copy.dstArray), *from = find_array(copy.srcArray);
  if ((copy.dstArray && !to) || (copy.srcArray && !from)) return cudaErrorInvalidResourceHandle;
  if ((to && copy.dstPtr.ptr) || (from && copy.srcPtr.ptr) ||
      (to && from && to->texel_bytes() != from->texel_bytes())) {
    return cudaErrorInvalidValue;
  }
  // With an array on either side, the extent counts its texels.
  const std::uint64_t unit = to ? to->texel_bytes() : from ? from->texel_bytes() : 1;
  box = {
      .width = copy.extent.width * unit, .rows = copy.extent.height, .slices = copy.extent.depth};
  if (box.width == 0 || box.rows == 0 || box.slices == 0) return cudaSuccess;
  const auto find = [&](const CudaArray* array, const cudaPitchedPtr& memory, cudaPos at,
                        Box::Side& side) {
    return array ? side_of_array(*array, {at.x * unit, at.y, at.z}, box, side)
                 : side_of_pointer(memory, at, box, side);
  };
  if (const cudaError_t error = find(to, copy.dstPtr, copy.dstPos, box.to)) return error;
  if (const cudaError_t error = find(from, copy.srcPtr, copy.srcPos, box.from)) return error;
  if (box.to.slice_pitch == box.rows * box.to.pitch &&
      box.from.slice_pitch == box.rows * box.from.pitch) {
    box.rows *= std::exchange(box.slices, 1);
  }
  return cudaSuccess;
}

cudaError_t find_side(ArrayPlace place, std::uint64_t width, std::optional<std::uint64_t> rows,
                      const ArrayFinder& find_array, Box::Side& side) {
  const CudaArray* const array = find_array(place.array);
  if (!array) return cudaErrorInvalidResourceHandle;
  const Box box{.width = rows ? width : 0, .rows = rows.value_or(1)};
  const cudaError_t error = side_of_array(*array, {place.byte, place.row, 0}, box, side);
  return rows || fits(side.address - array->base, width, side.slice_pitch) ? error
                                                                           : cudaErrorInvalidValue;
}

}  // namespace warpwatch::capture
