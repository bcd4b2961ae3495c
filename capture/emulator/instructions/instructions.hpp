// Each family of instructions has a file here, with its decoding beside its handlers.
#pragma once

#include <string_view>

#include "capture/emulator/decode/decoder.hpp"
#include "capture/emulator/machine/memory.hpp"

namespace warpwatch::emulator {

/// Throws Unsupported for an opcode, modifier or operand that the emulator lacks.
void decode_instruction(Decoder& decoder);

/// The commonest forms, which have vectorised handlers. False for any other.
bool decode_common_form(Decoder& decoder);
void decode_integer(Decoder& decoder);
void decode_floating(Decoder& decoder);
void decode_comparison(Decoder& decoder);
void decode_conversion(Decoder& decoder);
void decode_move(Decoder& decoder);
void decode_access(Decoder& decoder);
void decode_atomic(Decoder& decoder);
void decode_control(Decoder& decoder);
void decode_barrier(Decoder& decoder);
void decode_warp_function(Decoder& decoder);
void decode_short_pairs(Decoder& decoder);
void decode_video(Decoder& decoder);
void decode_matrix_move(Decoder& decoder);
void decode_matrix_product(Decoder& decoder);
void decode_copy(Decoder& decoder);
void decode_mbarrier(Decoder& decoder);
void decode_cluster(Decoder& decoder);
/// A call of a function that the driver supplies.
Handler built_in_function(Decoder& decoder, std::string_view name);
/// The same for one of the device runtime; null for any other.
Handler device_runtime_function(Decoder& decoder, std::string_view name, CallSite& site);
void decode_image(Decoder& decoder);

// Pieces that several families need. Each gives the slot of its result.

/// Runs `rule` lane by lane on up to four inputs.
Slot emit_rule(Decoder& decoder, Rule rule, const Form& form, Slot out,
               std::initializer_list<Slot> in, Cycles latency = hardware::kArithmeticLatency);
/// The same for the instruction's own operands, read as `form` says.
void emit_rule(Decoder& decoder, Rule rule, const Form& form,
               Cycles latency = hardware::kArithmeticLatency);
Slot emit_copy(Decoder& decoder, Slot out, Slot in, bool is_wide = false);
Slot emit_not(Decoder& decoder, Slot out, Slot in);
enum class Logic : std::uint8_t { kAnd, kOr, kXor };
Slot emit_logic(Decoder& decoder, Logic logic, Slot out, Slot a, Slot b);
Slot emit_select(Decoder& decoder, Slot out, Slot a, Slot b, Slot predicate, bool is_wide);
/// The value of `type` that starts at a bit of a word, extended to fill the destination.
Slot emit_extract(Decoder& decoder, Slot out, bool is_wide, Slot word, std::uint32_t first_bit,
                  ptx::Type type);
/// The low bits of `word`, with the whole of `value` above them.
Slot emit_append(Decoder& decoder, Slot out, Slot word, std::uint32_t bits, Slot value);
/// A plain load or store of `bytes`, with a store's words in `values`.
Op& emit_access(Decoder& decoder, bool is_store, AddressOperand address, std::uint32_t bytes,
                const std::array<Slot, 4>& values);
/// Waits until all lanes of the warp are here, as `.sync.aligned` asks. It makes no event.
void emit_gathering(Decoder& decoder);
Slot emit_special_register(Decoder& decoder, std::string_view name);
Slot emit_stack_address(Decoder& decoder, std::int64_t offset);
/// What an atomic or a warp's reduction does: `a` is the value so far, `b` and `c` the operands.
Rule find_atomic_rule(const Decoder& decoder);
/// Notes that the instruction at hand lets blocks signal to each other, if its space allows that.
void note_interaction(Decoder& decoder);

/// The generic address of a state space; 0 for those whose addresses are generic already.
constexpr std::uint64_t window_of(ptx::StateSpace space) {
  if (space == ptx::StateSpace::kShared) return kSharedWindow;
  if (space == ptx::StateSpace::kLocal) return kLocalWindow;
  return space == ptx::StateSpace::kParam ? kArgumentWindow : 0;
}

// Handlers that hold a function together.

const Op* record_event(Warp& warp, const Op& op);
const Op* rejoin(Warp& warp, const Op& op);
const Op* skip_unless(Warp& warp, const Op& op);
const Op* leave_function(Warp& warp, const Op& op);
const Op* end_lanes(Warp& warp, const Op& op);
const Op* refuse(Warp& warp, const Op& op);

}  // namespace warpwatch::emulator
