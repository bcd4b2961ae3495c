// Fetches from textures, and loads and stores of surfaces.
#include "trace/ptx/images.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lane_memory.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {
namespace {

// An operation's inputs are the handle, the first of four coordinates, and what it stores.
constexpr int kHandleInput = 0, kCoordinatesInput = 1, kStoredInputs = 2;

/// What the instruction says, kept as the operation's `immediate`.
struct ImageForm {
  trace::Geometry geometry;
  trace::Lookup lookup;
  std::uint8_t gathered, element_bytes;
  std::uint32_t unused = 0;
};

const BoundTexture* object_of(const Warp& warp, const Op& op, int lane, bool is_surface) {
  const LaunchContext& launch = warp.block().launch();
  if (!launch.textures) return nullptr;
  const auto found = launch.textures->find(warp.wide(op.in[kHandleInput], lane));
  if (found == launch.textures->end()) return nullptr;
  const trace::Texture& texture = found->second.texture;
  const bool is_there = texture.is_surface == is_surface && texture.device == launch.device &&
                        launch.call < texture.destroyed_by;
  return is_there ? &found->second : nullptr;
}

trace::Coordinates coordinates_of(const Warp& warp, const Op& op, int lane) {
  trace::Coordinates given{};
  for (Slot nth = 0; nth < given.size(); ++nth) {
    given[nth] = warp.in(op.in[kCoordinatesInput] + nth)[lane];
  }
  return given;
}

Texel fetch_texel(Warp& warp, int lane, const BoundTexture& bound, ImageForm form,
                  const trace::Coordinates& given) {
  const trace::Texture& texture = bound.texture;
  const trace::Taps taps = trace::find_taps(texture, form.geometry, form.lookup, given);
  std::array<Texel, 8> stored{};
  for (std::size_t nth = 0; nth < taps.count; ++nth) {
    const trace::Tap& tap = taps.taps[nth];
    if (tap.is_border) {
      if (texture.dimensions > 0) stored[nth] = bound.border;
    } else if (tap.weight > 0) {
      // The checks report a texel that is not there. A GPU would mostly give a neighbour's bytes.
      LaneMemory(warp, lane)
          .read(bound.base + tap.address(texture).offset(), stored[nth].data(),
                texture.texel_bytes());
    }
  }
  return filter(texture, form.lookup, taps, stored, form.gathered);
}

const Op* fetch_from_texture(Warp& warp, const Op& op) {
  std::array<Plane, trace::kFetchPlanes> planes{};
  for (const int lane : Lanes{warp.mask()}) {
    const BoundTexture* const bound = object_of(warp, op, lane, false);
    const trace::Coordinates given = coordinates_of(warp, op, lane);
    const Texel result =
        bound ? fetch_texel(warp, lane, *bound, std::bit_cast<ImageForm>(op.immediate), given)
              : Texel{};
    planes[trace::kTexturePlane][lane] = bound ? bound->id : kNone;
    for (std::size_t nth = 0; nth < result.size(); ++nth) {
      planes[trace::kCoordinatePlanes + nth][lane] = given[nth];
      planes[trace::kResultPlanes + nth][lane] = result[nth];
    }
  }
  trace::BlockLog& log = warp.block().log();
  warp.block().record(warp, op).planes = log.planes.size();
  log.planes.insert(log.planes.end(), planes.begin(), planes.end());
  for (std::size_t nth = 0; nth < op.out.size(); ++nth) {
    warp.write(op.out[nth], planes[trace::kResultPlanes + nth]);
  }
  warp.loads_arrive = std::max(warp.loads_arrive, warp.clock + hardware::kL2Latency);
  return &op + 1;
}

/// Calls `visit(first byte, bytes, slot)` for each register that holds a part of it.
void for_each_part(const Op& op, std::span<const Slot> slots, const auto& visit) {
  const std::uint32_t bytes = std::bit_cast<ImageForm>(op.immediate).element_bytes;
  for (std::uint32_t at = 0; at < op.width; at += std::min(bytes, 4U)) {
    visit(at, std::min(bytes, 4U), slots[at / bytes] + at % bytes / 4);
  }
}

template <bool kStores>
const Op* access_surface(Warp& warp, const Op& op) {
  const auto form = std::bit_cast<ImageForm>(op.immediate);
  trace::PerLane<trace::Address> addresses{};
  std::array<Plane, 4> planes{};
  LaneMask acting = 0;
  for (const int lane : Lanes{warp.mask()}) {
    Texel value{};
    auto* const bytes = reinterpret_cast<std::uint8_t*>(value.data());
    if (kStores) {
      for_each_part(op, std::span(op.in).subspan(kStoredInputs),
                    [&](std::uint32_t at, std::uint32_t count, Slot slot) {
                      std::memcpy(bytes + at, &warp.in(slot)[lane], count);
                    });
    }
    const BoundTexture* const bound = object_of(warp, op, lane, true);
    const std::optional<trace::Address> address =
        bound ? trace::find_surface_address(bound->texture, form.geometry, form.lookup,
                                            coordinates_of(warp, op, lane), op.width)
              : trace::Address{};
    if (address) {
      const LaneMemory memory(warp, lane);
      const std::uint64_t at = bound ? bound->base + address->offset() : 0;
      const Fault fault =
          kStores ? memory.write(at, bytes, op.width) : memory.read(at, bytes, op.width);
      if (fault != Fault::kNothing) warp.block().note_fault(fault);
      acting |= trace::lane_bit(lane);
      addresses[lane] = *address;
    }
    for (std::size_t word = 0; word < planes.size(); ++word) planes[word][lane] = value[word];
    if (kStores) continue;
    for_each_part(op, op.out, [&](std::uint32_t at, std::uint32_t count, Slot slot) {
      std::memcpy(&(warp.out(slot)[lane] = 0), bytes + at, count);
    });
  }
  if (acting == 0) return &op + 1;
  trace::BlockLog& log = warp.block().log();
  trace::WarpEvent& event = warp.block().record(warp, op, op.site, acting);
  event.addresses = log.addresses.size();
  event.planes = log.planes.size();
  log.addresses.push_back(addresses);
  log.planes.insert(log.planes.end(), planes.begin(), planes.begin() + (op.width + 3) / 4);
  if (kStores) {
    warp.block().note_change();
    warp.note_write();
  } else {
    warp.loads_arrive = std::max(warp.loads_arrive, warp.clock + hardware::kL2Latency);
  }
  return &op + 1;
}

}  // namespace

void decode_image(Decoder& decoder) {
  const std::optional<ptx::ImageAccess> access = ptx::image_access(decoder.instruction());
  if (!access) throw Unsupported{};
  const bool stores = access->site.kind == trace::SiteKind::kStore;
  const Slot handle = decoder.source(*access->handle, ptx::Type::kU64),
             coordinates = decoder.scratch();
  decoder.scratch();
  for (Slot nth = 0; nth < 4; ++nth) {
    emit_copy(decoder, coordinates + nth,
              nth < access->coordinates.size()
                  ? decoder.source(access->coordinates[nth], ptx::Type::kB32)
                  : decoder.constant(0));
  }
  std::array<Slot, 4> values{};
  std::ranges::transform(access->values, values.begin(), [&](const ptx::Operand& value) {
    return stores ? decoder.source(value, decoder.type()) : decoder.destination(value);
  });
  const Handler handler = stores                     ? access_surface<true>
                          : access->site.is_access() ? access_surface<false>
                                                     : fetch_from_texture;
  Op& op = decoder.emit_event(handler, kSinkSlot, {handle, coordinates});
  op.width = access->site.width;
  op.immediate = std::bit_cast<std::int64_t>(ImageForm{
      access->site.geometry, access->site.lookup, static_cast<std::uint8_t>(access->gathered),
      static_cast<std::uint8_t>(ptx::size_of(decoder.type()))});
  std::ranges::copy(values, stores ? op.in.begin() + kStoredInputs : op.out.begin());
  if (!stores) decoder.note_load(values[0]);
}

}  // namespace warpwatch::emulator
