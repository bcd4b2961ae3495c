// Texture and surface objects, and how an instruction looks into one.
#pragma once

#include <array>
#include <cstdint>

#include "trace/ids.hpp"
#include "trace/memory.hpp"
#include "trace/warp.hpp"

namespace warpwatch::trace {

/// What a coordinate outside the texture gives. In the order of `cudaTextureAddressMode`.
enum class AddressMode : std::uint8_t { kWrap, kClamp, kMirror, kBorder };

/// A texture object or a surface object.
struct Texture {
  /// The number by which kernels know it.
  std::uint64_t handle = 0;
  CallId created_by = kNone, destroyed_by = kNone;
  bool is_surface = false;
  /// Its first texel. Rows lie a pitch apart, and slices `size.y` rows apart.
  Address start;
  std::uint64_t pitch = 0;
  /// In texels. `z` also counts layers, and the six faces of each cube.
  Dim3 size;
  /// 1, 2 or 3, without the layers. 0 for linear memory, which is only indexed.
  std::uint8_t dimensions = 0;
  std::uint8_t channels = 1, channel_bytes = 4;
  Scalar scalar = Scalar::kFloat;
  std::array<AddressMode, 3> address_modes{};
  /// `cudaFilterModeLinear`.
  bool blends = false;
  /// Coordinates run from 0 to 1.
  bool normalised = false;
  /// `cudaReadModeNormalizedFloat`: integers are read as fractions of their largest value.
  bool reads_fractions = false;
  DeviceId device = 0;

  std::uint32_t texel_bytes() const { return channels * channel_bytes; }
  bool operator==(const Texture&) const = default;
};

/// The coordinates that an instruction gives. Those of a layered form start with the layer.
enum class Geometry : std::uint8_t {
  kNoTexture,
  k1D,
  k2D,
  k3D,
  kLayered1D,
  kLayered2D,
  kCube,
  kLayeredCube,
};

enum class Lookup : std::uint8_t {
  kSample,  ///< A texture, at real coordinates.
  kIndex,   ///< A texture, at whole ones.
  kGather,  ///< One channel of each of the four texels that a sample would blend.
  // A surface, by what it does with a coordinate outside.
  kTrap,
  kClamp,
  kZero,
};

/// The planes of a fetch's event: a TextureId or kNone, four coordinates, and four results.
inline constexpr std::uint32_t kTexturePlane = 0, kCoordinatePlanes = 1, kResultPlanes = 5,
                               kFetchPlanes = 9;

}  // namespace warpwatch::trace
