// Loads and stores. A handler moves whole words; narrower elements are packed around it.
//
// Nearly always a warp's lanes stay within one array, and then the access is checked, timed and
// logged for all of them at once. Anything else goes lane by lane.
#include <algorithm>
#include <cstring>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lane_memory.hpp"
#include "capture/emulator/instructions/lanewise.hpp"
#include "capture/emulator/instructions/warp_addresses.hpp"

namespace warpwatch::emulator {
namespace {

using ptx::Type;

constexpr int kMostWords = 4;
/// A store's values follow the two words of its address.
constexpr int kFirstValue = 2;

/// `Form::mode`: whether an access is volatile or stronger.
enum Strength : std::uint8_t { kWeak, kOrdered };

constexpr int words_in(std::uint32_t bytes) { return static_cast<int>(bytes + 3) / 4; }

void note_order(Warp& warp, const Op& op, trace::WarpEvent* event) {
  if (op.form.mode == kWeak || !event) return;
  event->detail = warp.block().next_ordered_access();
  warp.note_poll();
}

/// The words of the stack that all lanes address alike, if they do.
Register* common_stack_words(Warp& warp, const Op& op) {
  const U64 address = address_of(warp, op, trace::first_lane(warp.mask()));
  const bool fits = is_in_window(address, kLocalWindow) && address % op.width == 0 &&
                    is_on_stack(warp, address, op.width);
  return op.width >= 4 && fits && has_one_address(warp, op)
             ? &warp.stack()[stack_offset(address) / 4]
             : nullptr;
}

void await_scattered(Warp& warp, const trace::WarpEvent* event) {
  const Cycles latency = event ? hardware::kL2Latency : hardware::kL1Latency;
  warp.loads_arrive = std::max(warp.loads_arrive, warp.clock + latency);
}

[[gnu::noinline]] const Op* load_scattered(Warp& warp, const Op& op) {
  const int words = words_in(op.width);
  if (const Register* stack = common_stack_words(warp, op)) {
    for (int word = 0; word < words; ++word) warp.write(op.out[word], stack[word]);
    return &op + 1;
  }
  std::array<Plane, kMostWords> values{};
  for (const int lane : Lanes{warp.mask()}) {
    const U64 address = address_of(warp, op, lane);
    std::array<U32, kMostWords> value{};
    const Fault fault = LaneMemory(warp, lane).read(address, value.data(), op.width);
    if (note_access_fault(warp, op, lane, address, fault)) {
      return warp.block().abort_lanes(warp, op, fault);
    }
    if (fault != Fault::kNothing) std::memset(value.data(), kJunkByte, op.width);
    for (int word = 0; word < words; ++word) values[word][lane] = value[word];
  }
  trace::WarpEvent* const event = record_scattered(warp, op, std::span(values).first(words));
  note_order(warp, op, event);
  await_scattered(warp, event);
  for (int word = 0; word < words; ++word) warp.write(op.out[word], values[word]);
  return &op + 1;
}

[[gnu::noinline]] const Op* store_scattered(Warp& warp, const Op& op) {
  const int words = words_in(op.width);
  if (Register* stack = common_stack_words(warp, op)) {
    for (int word = 0; word < words; ++word) {
      warp.blend(stack[word], warp.in(op.in[kFirstValue + word]));
    }
    return &op + 1;
  }
  std::array<Plane, kMostWords> values{};
  // Of lanes that store to one address, the lowest wins.
  for (int lane = kWarpSize; lane-- > 0;) {
    if (!trace::has_lane(warp.mask(), lane)) continue;
    const U64 address = address_of(warp, op, lane);
    std::array<U32, kMostWords> value{};
    for (int word = 0; word < words; ++word) {
      values[word][lane] = value[word] = warp.in(op.in[kFirstValue + word])[lane];
    }
    const Fault fault = LaneMemory(warp, lane).write(address, value.data(), op.width);
    if (note_access_fault(warp, op, lane, address, fault)) {
      return warp.block().abort_lanes(warp, op, fault);
    }
  }
  trace::WarpEvent* const event = record_scattered(warp, op, std::span(values).first(words));
  note_order(warp, op, event);
  if (event) warp.block().note_change();
  return &op + 1;
}

template <std::uint32_t kBytes>
using Words = std::array<Plane, words_in(kBytes)>;

/// The bytes of one word of a value.
template <std::uint32_t kBytes>
using Piece = std::conditional_t<kBytes == 1, std::uint8_t,
                                 std::conditional_t<kBytes == 2, std::uint16_t, U32>>;

template <std::uint32_t kBytes, typename Locate>
void gather(Words<kBytes>& values, Locate locate) {
#pragma GCC unroll 32
  for (int lane = 0; lane < kWarpSize; ++lane) {
    for (int word = 0; word < words_in(kBytes); ++word) {
      Piece<kBytes> piece;
      std::memcpy(&piece, locate(lane) + 4 * word, sizeof piece);
      values[word][lane] = piece;
    }
  }
}

void read_eights(const WarpAddresses& warp_addresses, Plane& values) {
  using Eight [[gnu::vector_size(8 * sizeof(U32))]] = U32;
  for (int first = 0; first < kWarpSize; first += 8) {
    const std::uint8_t* const cell = warp_addresses.extent.data + warp_addresses.offsets[first];
    Eight eight{};
    if (warp_addresses.spread == Spread::kRowsOfEight) {
      std::memcpy(&eight, cell, sizeof eight);
    } else {
      U32 word = 0;
      std::memcpy(&word, cell, sizeof word);
      eight += word;
    }
    std::memcpy(&values[first], &eight, sizeof eight);
  }
}

template <std::uint32_t kBytes>
void read_lanes(Warp& warp, const WarpAddresses& warp_addresses, Words<kBytes>& values) {
  const Extent& extent = warp_addresses.extent;
  PendingWrites* const held = warp.block().held_writes();
  const std::uint8_t* row = extent.data + warp_addresses.offsets[0];
  std::array<std::uint8_t, kWarpSize * kBytes> own;
  if (extent.space == trace::Space::kGlobal && held && held->may_cover(extent)) {
    const std::uint32_t run = warp_addresses.is_one_row() ? own.size() : kBytes;
    for (std::uint32_t at = 0; at < own.size(); at += run) {
      held->read(extent, warp_addresses.offsets[at / kBytes], &own[at], run);
    }
    row = own.data();
  } else if (!warp_addresses.is_one_row()) {
    if (kBytes == 4 && warp_addresses.spread != Spread::kScattered) {
      return read_eights(warp_addresses, values[0]);
    }
    return gather<kBytes>(values,
                          [&](int lane) { return extent.data + warp_addresses.offsets[lane]; });
  }
  if constexpr (kBytes == 4) {
    std::memcpy(values.data(), row, sizeof values);
  } else {
    gather<kBytes>(values, [&](int lane) { return row + lane * kBytes; });
  }
}

template <std::uint32_t kBytes>
void write_lanes(Warp& warp, const WarpAddresses& warp_addresses, const Words<kBytes>& values) {
  std::array<std::uint8_t, kWarpSize * kBytes> row;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    for (int word = 0; word < words_in(kBytes); ++word) {
      const auto piece = static_cast<Piece<kBytes>>(values[word][lane]);
      std::memcpy(&row[lane * kBytes + 4 * word], &piece, sizeof piece);
    }
  }
  const Extent& extent = warp_addresses.extent;
  PendingWrites* const held =
      extent.space == trace::Space::kGlobal ? warp.block().held_writes() : nullptr;
  const auto put = [&](int lane, std::uint32_t bytes) {
    if (held) return held->write(extent, warp_addresses.offsets[lane], &row[lane * kBytes], bytes);
    std::memcpy(extent.data + warp_addresses.offsets[lane], &row[lane * kBytes], bytes);
  };
  if (warp_addresses.is_one_row()) return put(0, row.size());
  for (int lane = kWarpSize; lane-- > 0;) {
    if (trace::has_lane(warp.mask(), lane)) put(lane, kBytes);
  }
}

template <std::uint32_t kBytes>
void record_together(Warp& warp, const Op& op, const WarpAddresses& warp_addresses,
                     const Words<kBytes>& values) {
  std::vector<Plane>& planes = warp.block().log().planes;
  trace::WarpEvent& event = warp.block().record(warp, op);
  event.addresses = warp_addresses.logged;
  event.planes = planes.size();
  for (const Plane& plane : values) planes.push_back(plane);
  note_order(warp, op, &event);
}

template <std::uint32_t kBytes>
const Op* load(Warp& warp, const Op& op) {
  WarpAddresses fresh;
  const WarpAddresses* const warp_addresses = find_warp_addresses<kBytes>(warp, op, fresh, false);
  if (!warp_addresses) return load_scattered(warp, op);
  Words<kBytes> values;
  read_lanes<kBytes>(warp, *warp_addresses, values);
  record_together<kBytes>(warp, op, *warp_addresses, values);
  warp.loads_arrive =
      std::max(warp.loads_arrive, serve(warp, *warp_addresses, op.form.mode == kWeak));
  for (int word = 0; word < words_in(kBytes); ++word) warp.write(op.out[word], values[word]);
  return &op + 1;
}

template <std::uint32_t kBytes>
const Op* store(Warp& warp, const Op& op) {
  WarpAddresses fresh;
  const WarpAddresses* const warp_addresses = find_warp_addresses<kBytes>(warp, op, fresh, true);
  if (!warp_addresses) return store_scattered(warp, op);
  Words<kBytes> values;
  for (int word = 0; word < words_in(kBytes); ++word) {
    values[word] = warp.in(op.in[kFirstValue + word]);
  }
  write_lanes<kBytes>(warp, *warp_addresses, values);
  record_together<kBytes>(warp, op, *warp_addresses, values);
  serve(warp, *warp_addresses, false);
  warp.block().note_change();
  warp.note_write();
  return &op + 1;
}

/// A parameter of the kernel, at a known place.
const Op* load_argument(Warp& warp, const Op& op) {
  std::array<U32, kMostWords> value{};
  std::memcpy(value.data(), &warp.block().launch().arguments[op.immediate], op.width);
  for (int word = 0; word < words_in(op.width); ++word) {
    Plane words;
    words.fill(value[word]);
    warp.write(op.out[word], words);
  }
  return &op + 1;
}

template <std::uint32_t kBytes = 16>
Handler access_handler(std::uint32_t bytes, bool is_store) {
  if (bytes == kBytes) return is_store ? vectorised<store<kBytes>>() : vectorised<load<kBytes>>();
  if constexpr (kBytes > 1) return access_handler<kBytes / 2>(bytes, is_store);
  throw Unsupported{};
}

std::uint32_t width_of(const Decoder& decoder) {
  return ptx::size_of(decoder.type()) * decoder.instruction().vector_size;
}

std::span<const ptx::Operand> elements_of(const ptx::Operand& operand) {
  return operand.kind == ptx::OperandKind::kVector ? operand.elements : std::span(&operand, 1);
}

Op& emit_own_access(Decoder& decoder, bool is_store, const std::array<Slot, kMostWords>& values) {
  const ptx::Operand& operand = decoder.operand(is_store ? 0 : 1);
  Op& op = emit_access(decoder, is_store, decoder.address(operand), width_of(decoder), values);
  if (decoder.choice({"volatile", "relaxed", "acquire", "release"}) < 4) {
    op.form.mode = kOrdered;
    // Other warps may be waiting for it.
    if (!decoder.has("volatile")) op.kind = OpKind::kOther;
    note_interaction(decoder);
  }
  const std::uint32_t* argument = decoder.argument_offset(operand.elements[0]);
  const std::int64_t offset = argument ? *argument + operand.elements[0].value + operand.value : -1;
  if (!is_store && offset >= 0 && offset + op.width <= decoder.program().argument_bytes) {
    op.run = vectorised<load_argument>();
    op.kind = OpKind::kReadOfLaunch;
    op.immediate = offset;
    op.cycles = 0;
  }
  return op;
}

void decode_load(Decoder& decoder) {
  const std::uint32_t bits = bits_in(decoder.type());
  const auto elements = elements_of(decoder.operand(0));
  Op& op = emit_own_access(decoder, false, {});
  if (elements.size() * bits != 8U * op.width) throw Unsupported{};
  for (int word = 0; word < words_in(op.width); ++word) {
    op.out[word] = bits < 32 ? decoder.scratch()
                             : decoder.destination(elements[word * 32 / bits]) + word % (bits / 32);
    if (op.site != kNone) decoder.note_load(op.out[word]);
  }
  const std::array<Slot, kMostWords> words = op.out;
  for (std::uint32_t nth = 0; nth < elements.size(); ++nth) {
    const bool is_wide = decoder.is_wide_register(elements[nth]);
    if (bits > 32 || (bits == 32 && !is_wide)) continue;
    emit_extract(decoder, decoder.destination(elements[nth]), is_wide, words[nth * bits / 32],
                 nth * bits % 32, decoder.type());
  }
}

void decode_store(Decoder& decoder) {
  const std::uint32_t bits = bits_in(decoder.type()), bytes = width_of(decoder);
  const auto elements = elements_of(decoder.operand(1));
  if (elements.size() * bits != 8 * bytes || bytes > 4 * kMostWords) throw Unsupported{};
  std::array<Slot, kMostWords> words{};
  for (std::uint32_t nth = 0; nth < elements.size(); ++nth) {
    const Slot value = decoder.source(elements[nth], decoder.type());
    Slot* const word = &words[nth * bits / 32];
    if (nth * bits % 32 != 0) {
      *word = emit_append(decoder, decoder.scratch(), *word, nth * bits % 32, value);
    } else {
      for (int part = 0; part < words_in(bits / 8); ++part) word[part] = value + part;
    }
  }
  if (bytes < 4) {
    words[0] = emit_extract(decoder, decoder.scratch(), false, words[0], 0,
                            bytes == 1 ? Type::kB8 : Type::kB16);
  }
  emit_own_access(decoder, true, words);
}

}  // namespace

Op& emit_access(Decoder& decoder, bool is_store, AddressOperand address, std::uint32_t bytes,
                const std::array<Slot, 4>& values) {
  Op& op =
      decoder.emit_event(access_handler(bytes, is_store), kSinkSlot,
                         {address.low, address.high, values[0], values[1], values[2], values[3]});
  op.immediate = address.offset;
  op.kind = is_store ? OpKind::kStore : OpKind::kLoad;
  op.width = bytes;
  if (op.site == kNone) op.run = is_store ? store_scattered : load_scattered;
  return op;
}

void note_interaction(Decoder& decoder) {
  const ptx::StateSpace space = decoder.instruction().space;
  if (space == ptx::StateSpace::kGlobal || space == ptx::StateSpace::kGeneric) {
    decoder.program().blocks_interact = true;
  }
}

void decode_access(Decoder& decoder) {
  // A prefetch is a hint, with no effect on any result.
  if (decoder.opcode() == ptx::Opcode::kPrefetch) return;
  return decoder.opcode() == ptx::Opcode::kSt ? decode_store(decoder) : decode_load(decoder);
}

}  // namespace warpwatch::emulator
