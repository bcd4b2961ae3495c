// Which texels a fetch reads and how much each counts, as an H100's texture unit chooses them.
// The emulator, the checks and the views all ask here.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "trace/trace.hpp"

namespace warpwatch::trace {

/// The words of an instruction's coordinates, in the order that it gives them.
using Coordinates = std::array<std::uint32_t, 4>;

/// The weights of a fetch add up to this.
inline constexpr std::uint32_t kWholeWeight = 256;

struct Tap {
  /// Inside the texture, unless it is the border.
  std::array<std::int32_t, 3> at{};
  bool is_border = false;
  std::uint32_t weight = 0;

  Address address(const Texture& texture) const;
};

/// One tap, or 4 or 8 with x running fastest. Those of a gather are in the order of its results.
struct Taps {
  std::array<Tap, 8> taps;
  std::size_t count = 0;
  /// The point that was asked for, in texels.
  std::array<double, 3> point{};

  const Tap* begin() const { return taps.data(); }
  const Tap* end() const { return taps.data() + count; }
};

Taps find_taps(const Texture& texture, Geometry geometry, Lookup lookup, const Coordinates& given);

/// Where an access of `width` bytes goes; nowhere if it is outside and gives zero. One that traps
/// gets an address beyond the array.
std::optional<Address> find_surface_address(const Texture& surface, Geometry geometry,
                                            Lookup lookup, const Coordinates& given,
                                            std::uint32_t width);

/// The object that a handle stood for when a launch was made, or kNone.
TextureId find_texture(const Trace& trace, std::uint64_t handle, const Launch& launch,
                       bool is_surface);

/// One lane of a fetch's event.
struct Fetch {
  /// Null if its handle stood for none.
  const Texture* texture = nullptr;
  Taps taps;
};
Fetch fetch_of(const Trace& trace, const BlockLog& log, const WarpEvent& event, int lane);

}  // namespace warpwatch::trace
