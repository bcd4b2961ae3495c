#include "capture/emulator/lockstep/block_registers.hpp"

#include <algorithm>
#include <optional>

#include "capture/emulator/instructions/floats.hpp"
#include "capture/emulator/machine/lane_masks.hpp"
#include "capture/emulator/machine/vectors.hpp"

namespace warpwatch::emulator {
namespace {

/// A step that has made this many, such as one on floats, is not worth more looking.
constexpr std::uint32_t kMostShapesOfAStep = 64;
constexpr std::uint32_t kEveryWord = ~0U;
constexpr std::int64_t kSignedLimit = std::int64_t{1} << 31, kUnsignedLimit = 2 * kSignedLimit;

void write_values(BlockValue value, Register* to, std::size_t step, std::uint32_t warps) {
  for (std::uint32_t warp = 0; warp < warps; ++warp, to += step) {
    if (value.is_flat()) {
      to->fill(value.first);
      continue;
    }
    const Register& offsets = value.shape->offsets[warp];
#pragma GCC ivdep
    for (int lane = 0; lane < kWarpSize; ++lane) (*to)[lane] = value.first + offsets[lane];
  }
}

void blend_values(const ThreadSet& threads, const Register* from, Register* to, std::size_t step) {
  for (std::uint32_t warp = threads.first_warp(); warp < threads.end_warp(); ++warp) {
    blend(to[warp * step], from[warp * step], words_of(threads[warp]));
  }
}

/// Calls `visit(word, input, half)` for each word that an arithmetic step reads.
template <typename Visit>
void for_each_word(const Step& step, Visit visit) {
  const auto& words = step.op->arithmetic->input_words;
  for (std::size_t word = 0, input = 0; word < step.reads.size(); ++input) {
    for (std::size_t half = 0; half < words[input]; ++half) visit(word++, input, half);
  }
}

}  // namespace

// An odd size of frame spreads one slot of all warps over the cache's sets.
BlockRegisters::BlockRegisters(const DecodedKernel& program, std::uint32_t warps)
    : constants_(program.constants),
      warps_(warps),
      first_spare_(program.routines[program.kernel].slots),
      frame_size_((first_spare_ + kSpares) | 1),
      registers_(std::size_t{frame_size_} * warps),
      values_(frame_size_) {
  for (const Register& constant : constants_) {
    values_.push_back({shapes_.find({&constant, 0}, warps_), constant[0]});
  }
}

void BlockRegisters::reset() {
  std::fill_n(values_.begin(), first_spare_, BlockValue::flat(kJunkWord));
}

void BlockRegisters::spell_out(Slot slot) {
  static const auto write = vectorised_for_blocks<write_values>();
  if ((*this)[slot].is_spelled_out) return;
  write(values_[slot], frame(0) + slot, frame_size_, warps_);
  values_[slot].is_spelled_out = true;
}

Column BlockRegisters::column(Slot slot, Register& spare) {
  if (slot >= kFirstConstant) return {&constants_[slot - kFirstConstant], 0};
  if (values_[slot].is_flat()) {
    spare.fill(values_[slot].first);
    return {&spare, 0};
  }
  spell_out(slot);
  return {frame(0) + slot, frame_size_};
}

ThreadSet BlockRegisters::where(Slot predicate) {
  Register spare;
  const Column holds = column(predicate, spare);
  ThreadSet::Masks masks;
  for (std::uint32_t warp = active_->first_warp(); warp < active_->end_warp(); ++warp) {
    masks[warp] = mask_of(holds.at[warp * holds.step]) & (*active_)[warp];
  }
  return ThreadSet(masks, active_->first_warp(), active_->end_warp());
}

void BlockRegisters::merge(Slot slot, Slot spare) {
  static const auto blend = vectorised_for_blocks<blend_values>();
  const BlockValue before = values_[slot], after = values_[spare];
  if (after.shape && after.shape == before.shape && after.first == before.first) return;
  spell_out(slot);
  spell_out(spare);
  blend(*active_, frame(0) + spare, frame(0) + slot, frame_size_);
  values_[slot] = {};
}

void BlockRegisters::assign(Slot slot, BlockValue value) {
  value.is_spelled_out = false;
  values_[is_kept(slot) ? first_spare_ : slot] = value;
  if (is_kept(slot)) merge(slot, first_spare_);
}

BlockValue BlockRegisters::with_shape(Slot slot) {
  return {shapes_.find({frame(0) + slot, frame_size_}, warps_), frame(0)[slot][0]};
}

void BlockRegisters::prepare_frames(const Step& step) {
  for (const Slot slot : step.reads) spell_out(slot);
  for (const Slot slot : step.writes) {
    if (is_kept(slot)) spell_out(slot);
    values_[slot] = {};
  }
}

BlockRegisters::Places BlockRegisters::places_for(const Step& step) const {
  Places places{};
  for (std::size_t nth = 0; nth < step.writes.size(); ++nth) {
    places[nth] = is_kept(step.writes[nth]) ? first_spare_ + nth : step.writes[nth];
  }
  return places;
}

void BlockRegisters::take(const Step& step, const Places& places) {
  for (std::size_t nth = 0; nth < step.writes.size(); ++nth) {
    values_[places[nth]] = {};
    if (places[nth] != step.writes[nth]) merge(step.writes[nth], places[nth]);
  }
}

void BlockRegisters::compute(const Step& step, ShapeMemo& memo) {
  std::optional<RoundingScope> rounding;
  if (step.op->form.rounding != Rounding::kNearest) rounding.emplace(step.op->form.rounding);
  if (!is_kept(step.writes.front()) && !is_kept(step.writes.back())) {
    return compute_into(step, memo, step.writes[0]);
  }
  compute_into(step, memo, first_spare_);
  for (Slot word = 0; word < step.writes.size(); ++word) {
    merge(step.writes[word], first_spare_ + word);
  }
}

void BlockRegisters::compute_into(const Step& step, ShapeMemo& memo, Slot out) {
  Arithmetic::Words firsts;
  bool all_are_flat = true, all_have_shapes = true;
  for_each_word(step, [&](std::size_t word, std::size_t input, std::size_t half) {
    const BlockValue& value = (*this)[step.reads[word]];
    firsts[input][half] = value.first;
    all_are_flat &= value.is_flat();
    all_have_shapes &= value.shape != nullptr;
  });
  if (!all_are_flat && (!all_have_shapes || memo.new_shapes >= kMostShapesOfAStep)) {
    return compute_warps(step, out, active_->first_warp(), active_->end_warp());
  }
  const std::uint64_t result = step.op->arithmetic->for_thread(firsts);
  if (all_are_flat) {
    for (Slot word = 0; word < step.writes.size(); ++word) {
      values_[out + word] = BlockValue::flat(result >> 32 * word);
    }
  } else if (!recall(step, memo, result, out)) {
    compute_shapes(step, memo, out);
  }
}

void BlockRegisters::compute_warps(const Step& step, Slot out, std::uint32_t first,
                                   std::uint32_t end) {
  std::array<Register, ShapeMemo::kMostWords> spares;
  Arithmetic::Operands operands;
  for_each_word(step, [&](std::size_t word, std::size_t input, std::size_t half) {
    const Column whole = column(step.reads[word], spares[word]);
    operands.in[input][half] = {whole.at + first * whole.step, whole.step};
  });
  operands.out = frame(first) + out;
  operands.step = frame_size_;
  operands.warps = end - first;
  step.op->arithmetic->for_warps(operands);
  for (Slot word = 0; word < step.writes.size(); ++word) values_[out + word] = {};
}

/// The input words whose numbers, besides all shapes, decide the shape of the result.
std::uint32_t BlockRegisters::deciding_words(const Step& step) const {
  const Arithmetic& arithmetic = *step.op->arithmetic;
  if (arithmetic.linearity == Linearity::kNonlinear) return kEveryWord;
  std::array<std::uint32_t, Arithmetic::kMostInputs> words{};
  std::uint32_t not_flat = 0;
  // A word wraps round as a sum does, but not once it is part of a wider number.
  bool may_wrap = false;
  for_each_word(step, [&](std::size_t word, std::size_t input, std::size_t half) {
    const BlockValue& value = (*this)[step.reads[word]];
    words[input] |= 1U << word;
    if (value.is_flat()) return;
    not_flat |= 1U << word;
    const bool is_wide = arithmetic.input_words[input] == 2;
    may_wrap |= half == 1 ||
                !value.shape->stays_below(value.first, is_wide ? kUnsignedLimit : kSignedLimit);
  });
  if (may_wrap && arithmetic.result_words == 2) return kEveryWord;
  if (arithmetic.linearity == Linearity::kSum) return 0;
  if ((words[1] & not_flat) == 0) return words[1];
  const bool scales_second = arithmetic.linearity == Linearity::kProduct && !(words[0] & not_flat);
  return scales_second ? words[0] : kEveryWord;
}

/// `result` is the first thread's. False if the memo does not give the others'.
bool BlockRegisters::recall(const Step& step, const ShapeMemo& memo, std::uint64_t result,
                            Slot out) {
  for (std::size_t word = 0; word < step.reads.size(); ++word) {
    const BlockValue &now = (*this)[step.reads[word]], &then = memo.inputs[word];
    if (now.shape != then.shape) return false;
    if ((memo.deciding >> word & 1) != 0 && now.first != then.first) return false;
  }
  const bool may_carry = step.writes.size() == 2 && memo.deciding != kEveryWord;
  if (may_carry && (deciding_words(step) != memo.deciding ||
                    !memo.results[0]->stays_below(result, kUnsignedLimit))) {
    return false;
  }
  for (Slot word = 0; word < step.writes.size(); ++word) {
    values_[out + word] = {memo.results[word], static_cast<std::uint32_t>(result >> 32 * word),
                           false};
  }
  return true;
}

void BlockRegisters::compute_shapes(const Step& step, ShapeMemo& memo, Slot out) {
  memo.deciding = deciding_words(step);
  for (std::size_t word = 0; word < step.reads.size(); ++word) {
    memo.inputs[word] = (*this)[step.reads[word]];
  }
  compute_warps(step, out, 0, warps_);
  const std::size_t known = shapes_.count();
  for (Slot word = 0; word < step.writes.size(); ++word) {
    values_[out + word] = with_shape(out + word);
    memo.results[word] = values_[out + word].shape;
    if (!memo.results[word]) memo.inputs = {};
  }
  memo.new_shapes += shapes_.count() - known;
  const BlockValue& low = values_[out];
  const bool has_carried =
      step.writes.size() == 2 && !(low.shape && values_[out + 1].is_flat() &&
                                   low.shape->stays_below(low.first, kUnsignedLimit));
  if (has_carried) memo.deciding = kEveryWord;
}

}  // namespace warpwatch::emulator
