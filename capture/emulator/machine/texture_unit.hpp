// Turns the texels of a fetch into its result, bit for bit as an H100 does.
#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "trace/texels.hpp"

namespace warpwatch::emulator {

/// Four channels as a fetch gives them, or the bytes of one texel as they are stored.
using Texel = std::array<std::uint32_t, 4>;

/// A texture or surface object, as kernels use it.
struct BoundTexture {
  trace::TextureId id = 0;
  trace::Texture texture;
  /// The device address of byte 0 of its region.
  std::uint64_t base = 0;
  /// The border colour, stored like a texel.
  Texel border{};
};

/// By handle.
using BoundTextures = std::map<std::uint64_t, BoundTexture>;

Texel store_border(const trace::Texture& texture, const std::array<float, 4>& colour);

/// `stored` is parallel to `taps`. Only a gather goes by `gathered`, the channel that it takes.
Texel filter(const trace::Texture& texture, trace::Lookup lookup, const trace::Taps& taps,
             const std::array<Texel, 8>& stored, int gathered);

}  // namespace warpwatch::emulator
