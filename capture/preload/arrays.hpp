// CUDA arrays, their copies, and the textures over them, in the trace's terms.
#pragma once

#include <functional>
#include <optional>

#include "trace/texture.hpp"

// The emulator exports the functions that this header declares.
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>

#pragma GCC visibility pop

namespace warpwatch::capture {

/// Its texels lie row by row from `base`, which on a GPU is an address that we made up.
struct CudaArray {
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  std::uint64_t base = 0;

  std::uint64_t texel_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  std::uint64_t row_bytes() const { return extent.width * texel_bytes(); }
  std::uint64_t rows() const { return extent.height == 0 ? 1 : extent.height; }
  std::uint64_t slices() const { return extent.depth == 0 ? 1 : extent.depth; }
};

/// Gives null for a handle that stands for no array.
using ArrayFinder = std::function<const CudaArray*(cudaArray_const_t)>;

/// One, two or four equal channels of integers or reals, as opposed to video and compressed ones.
bool is_plain(const cudaChannelFormatDesc& format);

trace::Region region_of(const CudaArray& array);

/// A texture with no handle, calls or `start` yet, and the address of its first texel.
struct PlacedTexture {
  trace::Texture texture;
  std::uint64_t address = 0;
};

/// `array` is the resource's, if it names one. A surface has no `sampling`.
PlacedTexture describe_texture(const cudaResourceDesc& resource, const CudaArray* array,
                               const cudaTextureDesc* sampling);

/// A copy of `slices` times `rows` runs of `width` bytes. Slices that follow evenly are more rows.
struct Box {
  struct Side {
    std::uint64_t address = 0, pitch = 0, slice_pitch = 0;
  };
  Side to, from;
  std::uint64_t width = 0, rows = 1, slices = 1;
};

cudaError_t find_box(const cudaMemcpy3DParms& copy, const ArrayFinder& find_array, Box& box);

/// A place in an array, as the 1D and 2D copies give it.
struct ArrayPlace {
  cudaArray_const_t array = nullptr;
  std::uint64_t byte = 0, row = 0;
};

/// `rows` runs of `width` bytes from there, or with no `rows`, bytes that run on into later rows.
cudaError_t find_side(ArrayPlace place, std::uint64_t width, std::optional<std::uint64_t> rows,
                      const ArrayFinder& find_array, Box::Side& side);

}  // namespace warpwatch::capture
