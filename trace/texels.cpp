// "Texture Fetching" in the CUDA Programming Guide gives the formulas. Their roundings were
// measured, and tests/programs/referee/textures.cu holds them to the hardware.
#include "trace/texels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace warpwatch::trace {
namespace {

constexpr std::int64_t kOneTexel = kWholeWeight, kFaces = 6;

/// Two neighbours along one axis, and the weight of the second. The border is -1.
struct Pair {
  std::array<std::int32_t, 2> index{};
  std::uint32_t weight = 0;
};

std::int32_t bring_inside(std::int64_t index, std::int64_t size, AddressMode mode) {
  if (index >= 0 && index < size) return static_cast<std::int32_t>(index);
  if (mode == AddressMode::kBorder) return -1;
  if (mode == AddressMode::kClamp) return index < 0 ? 0 : static_cast<std::int32_t>(size - 1);
  const std::int64_t period = mode == AddressMode::kWrap ? size : 2 * size;
  const std::int64_t place = (index % period + period) % period;
  return static_cast<std::int32_t>(place < size ? place : period - 1 - place);
}

/// A normalised coordinate keeps 21 bits of its fraction, and up to 23 in a large texture.
double in_texels(float coordinate, std::uint32_t size, bool normalised) {
  constexpr float kFarthest = 1 << 22;
  if (!std::isnormal(coordinate) && !std::isinf(coordinate)) return 0;
  const double near = std::clamp(coordinate, -kFarthest, kFarthest);
  if (!normalised) return near;
  const double steps = 1 << std::clamp<int>(std::bit_width(size - 1) + 8, 21, 23);
  return std::floor(near * steps) / steps * size;
}

Pair pair_at(double point, std::int64_t size, AddressMode mode, Lookup lookup) {
  auto fixed = static_cast<std::int64_t>(std::floor((point - 0.5) * kOneTexel + 0.5));
  if (mode == AddressMode::kClamp && lookup != Lookup::kGather) {
    fixed = std::clamp<std::int64_t>(fixed, 0, (size - 1) * kOneTexel);
  }
  const std::int64_t first = fixed >> 8;
  return {{bring_inside(first, size, mode), bring_inside(first + 1, size, mode)},
          static_cast<std::uint32_t>(fixed & (kOneTexel - 1))};
}

Tap tap_at(std::int32_t x, std::int32_t y, std::int32_t z, std::uint32_t weight) {
  return {{x, y, z}, (x | y | z) < 0, weight};
}

/// The whole weight is parted along z, then x, then y, and rounded each time.
void add_blend(const std::array<Pair, 3>& pairs, int slices, Taps& taps) {
  const auto& [x, y, z] = pairs;
  for (int slice = 0; slice < slices; ++slice) {
    const std::uint32_t all = slice == 0 ? kWholeWeight - z.weight : z.weight;
    const std::uint32_t right = (all * x.weight + 128) / kWholeWeight, left = all - right;
    const std::uint32_t left_below = (left * y.weight + 127) / kWholeWeight;
    const std::uint32_t right_below = (right * y.weight + 128) / kWholeWeight;
    const std::array weights = {left - left_below, right - right_below, left_below, right_below};
    for (int corner = 0; corner < 4; ++corner) {
      taps.taps[taps.count++] =
          tap_at(x.index[corner % 2], y.index[corner / 2], z.index[slice], weights[corner]);
    }
  }
}

/// Turns a direction into normalised coordinates, and gives the face that they are on.
int project_on_cube(std::array<float, 3>& at) {
  const auto [x, y, z] = at;
  const int axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2
                   : std::abs(y) >= std::abs(x)                      ? 1
                                                                     : 0;
  const int face = 2 * axis + (at[axis] < 0 ? 1 : 0);
  const std::array<std::array<float, 2>, kFaces> planes = {
      {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}};
  const float scale = 1 / std::abs(at[axis]);
  at = {(planes[face][0] * scale + 1) / 2, (planes[face][1] * scale + 1) / 2, 0};
  return face;
}

bool is_layered(Geometry geometry) {
  return geometry == Geometry::kLayered1D || geometry == Geometry::kLayered2D ||
         geometry == Geometry::kLayeredCube;
}

bool is_cube(Geometry geometry) { return geometry >= Geometry::kCube; }

int axes_of(Geometry geometry) {
  if (geometry == Geometry::k1D || geometry == Geometry::kLayered1D) return 1;
  return geometry == Geometry::k3D ? 3 : 2;
}

Taps index_texel(const Texture& texture, Geometry geometry, const Coordinates& given) {
  const std::array sizes = {texture.size.x, texture.size.y, texture.size.z};
  const int first = is_layered(geometry) ? 1 : 0;
  std::array<std::int32_t, 3> at{
      0, 0, first == 0 ? 0 : static_cast<std::int32_t>(std::min(given[0], sizes[2] - 1))};
  Taps taps{.count = 1};
  for (int axis = 0; axis < axes_of(geometry); ++axis) {
    const auto index = static_cast<std::int32_t>(given[first + axis]);
    taps.point[axis] = index + 0.5;
    at[axis] = bring_inside(index, sizes[axis], AddressMode::kBorder);
  }
  taps.taps[0] = tap_at(at[0], at[1], at[2], kWholeWeight);
  return taps;
}

}  // namespace

Address Tap::address(const Texture& texture) const {
  const std::uint64_t row = std::uint64_t{texture.size.y} * at[2] + at[1];
  const std::uint64_t offset = row * texture.pitch + std::uint64_t{texture.texel_bytes()} * at[0];
  return {texture.start.region(), static_cast<std::int64_t>(texture.start.offset() + offset)};
}

Taps find_taps(const Texture& texture, Geometry geometry, Lookup lookup, const Coordinates& given) {
  if (lookup == Lookup::kIndex) return index_texel(texture, geometry, given);
  const std::array sizes = {texture.size.x, texture.size.y, texture.size.z};
  const int first = is_layered(geometry) ? 1 : 0;
  std::array<float, 3> at{};
  for (int axis = 0; axis < (is_cube(geometry) ? 3 : axes_of(geometry)); ++axis) {
    at[axis] = std::bit_cast<float>(given[first + axis]);
  }
  const std::uint32_t layers =
      std::max<std::uint32_t>(sizes[2] / (is_cube(geometry) ? kFaces : 1), 1);
  std::uint32_t slice = first == 0 ? 0 : std::min(given[0] & 0xffff, layers - 1);
  if (is_cube(geometry)) {
    slice = std::min<std::uint32_t>(slice * kFaces + project_on_cube(at), sizes[2] - 1);
  }

  const bool normalised = texture.normalised || is_cube(geometry);
  const bool blends = texture.blends || lookup == Lookup::kGather;
  Taps taps;
  std::array<Pair, 3> pairs{};
  pairs[2].index.fill(static_cast<std::int32_t>(slice));
  for (int axis = 0; axis < axes_of(geometry); ++axis) {
    AddressMode mode = texture.address_modes[axis];
    // Only normalised coordinates wrap and mirror.
    if (!normalised && mode != AddressMode::kBorder) mode = AddressMode::kClamp;
    const double point = taps.point[axis] = in_texels(at[axis], sizes[axis], normalised);
    pairs[axis] =
        blends
            ? pair_at(point, sizes[axis], mode, lookup)
            : Pair{{bring_inside(static_cast<std::int64_t>(std::floor(point)), sizes[axis], mode)}};
  }
  if (!blends) {
    taps.taps[taps.count++] =
        tap_at(pairs[0].index[0], pairs[1].index[0], pairs[2].index[0], kWholeWeight);
    return taps;
  }
  // A 1D texture is one row, sampled on its upper edge. So half of a blend may be border.
  if (geometry == Geometry::k1D && texture.address_modes[1] == AddressMode::kBorder) {
    pairs[1] = pair_at(0, 1, AddressMode::kBorder, lookup);
  }
  add_blend(pairs, geometry == Geometry::k3D ? 2 : 1, taps);
  if (lookup == Lookup::kGather) {
    taps.taps = {taps.taps[2], taps.taps[3], taps.taps[1], taps.taps[0]};
    for (Tap& tap : taps.taps) tap.weight = kWholeWeight / 4;
  }
  return taps;
}

std::optional<Address> find_surface_address(const Texture& surface, Geometry geometry,
                                            Lookup lookup, const Coordinates& given,
                                            std::uint32_t width) {
  const int first = is_layered(geometry) ? 1 : 0;
  std::array<std::int64_t, 3> at{0, 0, first == 0 ? 0 : given[0]};
  for (int axis = 0; axis < axes_of(geometry); ++axis) {
    at[axis] = static_cast<std::int32_t>(given[first + axis]);
  }
  // Along x, a surface counts bytes.
  const std::int64_t row_bytes = std::int64_t{surface.size.x} * surface.texel_bytes();
  const std::array<std::int64_t, 3> last = {
      std::max<std::int64_t>(row_bytes / width - 1, 0) * width, std::int64_t{surface.size.y} - 1,
      std::int64_t{surface.size.z} - 1};
  bool is_outside = false;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t inside = std::clamp<std::int64_t>(at[axis], 0, last[axis]);
    is_outside |= inside != at[axis];
    if (lookup == Lookup::kClamp) at[axis] = inside;
  }
  if (is_outside && lookup == Lookup::kZero) return {};
  const std::uint64_t bytes = surface.pitch * surface.size.y * surface.size.z;
  std::uint64_t offset = (std::uint64_t{surface.size.y} * at[2] + at[1]) * surface.pitch + at[0];
  if (is_outside && lookup == Lookup::kTrap && offset < bytes) offset = bytes;
  return Address(surface.start.region(), static_cast<std::int64_t>(offset));
}

TextureId find_texture(const Trace& trace, std::uint64_t handle, const Launch& launch,
                       bool is_surface) {
  // A GPU gives a handle out again, so the latest counts.
  for (TextureId id = trace.textures.size(); id-- > 0;) {
    const Texture& texture = trace.textures[id];
    if (texture.handle == handle && texture.is_surface == is_surface &&
        texture.device == launch.device && texture.created_by < launch.call &&
        launch.call < texture.destroyed_by) {
      return id;
    }
  }
  return kNone;
}

Fetch fetch_of(const Trace& trace, const BlockLog& log, const WarpEvent& event, int lane) {
  const auto word = [&](std::uint32_t plane) { return log.planes[event.planes + plane][lane]; };
  if (word(kTexturePlane) >= trace.textures.size()) return {};
  const Texture& texture = trace.textures[word(kTexturePlane)];
  Coordinates given{};
  for (std::uint32_t nth = 0; nth < given.size(); ++nth) given[nth] = word(kCoordinatePlanes + nth);
  const Site& site = trace.site(event);
  return {&texture, find_taps(texture, site.geometry, site.lookup, given)};
}

}  // namespace warpwatch::trace
