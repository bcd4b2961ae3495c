#include "capture/emulator/lockstep/block_registers.hpp"

#include <algorithm>

#include "capture/emulator/instructions/floats.hpp"
#include "capture/emulator/machine/lane_masks.hpp"
#include "capture/emulator/machine/vectors.hpp"

namespace warpwatch::emulator {
namespace {

/// A step that has made this many, such as one on floats, is not worth more looking.
constexpr std::uint32_t kMostShapesOfAStep = 64;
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
    blend(to[warp * step], from[warp * step], mask_words_of(threads[warp]));
  }
}

/// Values from 0 to below this mean the same whether signed or not, and alone or in a wider number.
std::int64_t limit_of(const Computation& computation, const Computation::Word& word) {
  return computation.arithmetic->input_words[word.input] == 2 ? kUnsignedLimit : kSignedLimit;
}

bool may_wrap(const Computation& computation, const Computation::Word& word) {
  const BlockValue& value = *word.value;
  return !value.is_flat() &&
         (word.half == 1 || !value.shape->stays_below(value.first, limit_of(computation, word)));
}

/// Whether a monotonic step gives all threads one result, as the least and greatest input show.
bool gives_one_result(const Computation& computation, Arithmetic::Words firsts) {
  const auto varies = [](const Computation::Word& word) { return !word.value->is_flat(); };
  const Computation::Word& word = *std::ranges::find_if(computation.words, varies);
  if (std::ranges::count_if(computation.words, varies) > 1 || may_wrap(computation, word)) {
    return false;
  }
  const auto result_at = [&](std::int32_t offset) {
    firsts[word.input][word.half] = word.value->first + offset;
    return computation.arithmetic->for_thread(firsts);
  };
  return result_at(word.value->shape->lowest) == result_at(word.value->shape->highest);
}

/// Notes for which inputs the results will have the shapes that they get from the present ones.
void note_inputs(Computation& computation) {
  const auto is_flat = [&](int input) {
    return std::ranges::all_of(computation.words, [&](const Computation::Word& word) {
      return word.input != input || word.value->is_flat();
    });
  };
  const Law law = computation.arithmetic->law;
  constexpr int kNoInput = -1;
  const int factor = (law == Law::kMultiplies || law == Law::kShifts) && is_flat(1) ? 1
                     : law == Law::kMultiplies && is_flat(0)                        ? 0
                                                                                    : kNoInput;
  // A word wraps round as its sums do, but not once it is part of a wider number.
  const bool is_wide = computation.arithmetic->result_words == 2;
  const bool wraps = is_wide && std::ranges::any_of(computation.words, [&](const auto& word) {
                       return may_wrap(computation, word);
                     });
  const bool is_linear = (law == Law::kAdds || factor != kNoInput) && !wraps;
  computation.may_carry = is_linear && is_wide;
  for (Computation::Word& word : computation.words) {
    const Shape& shape = *(word.shape = word.value->shape);
    if (!is_linear || word.input == factor) {
      word.least = word.value->first;
      word.room = 0;
    } else if (is_wide && &shape != &kFlat) {
      word.least = -shape.lowest;
      word.room = limit_of(computation, word) - 1 - shape.highest + shape.lowest;
    } else {
      word.room = ~0U;
    }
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

[[gnu::noinline]] void BlockRegisters::write_out(Slot slot) {
  static const auto write = widely_vectorised<write_values>();
  write(values_[slot], frame(0) + slot, frame_size_, warps_);
  values_[slot].is_spelled_out = true;
}

ThreadSet BlockRegisters::where(Slot predicate) {
  const Column holds = column(predicate);
  ThreadSet::Masks masks;
  for (std::uint32_t warp = active_->first_warp(); warp < active_->end_warp(); ++warp) {
    masks[warp] = mask_of(holds[warp]) & (*active_)[warp];
  }
  return ThreadSet(masks, active_->first_warp(), active_->end_warp());
}

[[gnu::noinline]] void BlockRegisters::merge(Slot slot, Slot spare) {
  static const auto blend = widely_vectorised<blend_values>();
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

Computation BlockRegisters::prepare(const Step& step) {
  Computation computation{step.op->arithmetic, step.op->form.rounding, step.writes[0]};
  for (std::uint8_t input = 0; input < Arithmetic::kMostInputs; ++input) {
    for (std::uint8_t half = 0; half < computation.arithmetic->input_words[input]; ++half) {
      const Slot slot = step.op->in[input] + half;
      computation.words.push_back({&(*this)[slot], slot, input, half});
      computation.operands.in[input][half] = place_of(slot);
    }
  }
  computation.operands.step = frame_size_;
  return computation;
}

void BlockRegisters::compute(Computation& computation) {
  const Slot out = computation.out, words = computation.arithmetic->result_words;
  const bool is_masked = is_kept(out) || is_kept(out + words - 1);
  if (!is_masked && computation.rounding == Rounding::kNearest) [[likely]] {
    return compute_into(computation, out);
  }
  const RoundingScope scope(computation.rounding);
  compute_into(computation, is_masked ? first_spare_ : out);
  for (Slot word = 0; is_masked && word < words; ++word) merge(out + word, first_spare_ + word);
}

void BlockRegisters::compute_into(Computation& computation, Slot out) {
  const Arithmetic& arithmetic = *computation.arithmetic;
  const auto compute_active = [&] {
    compute_warps(computation, out, active_->first_warp(), active_->end_warp());
  };
  Arithmetic::Words firsts{};
  bool is_flat = true, is_as_before = true;
  for (const Computation::Word& word : computation.words) {
    const BlockValue& value = *word.value;
    if (!value.shape) return compute_active();
    firsts[word.input][word.half] = value.first;
    is_flat &= value.is_flat();
    is_as_before &= value.shape == word.shape && value.first - word.least <= word.room;
  }

  const std::uint64_t first = arithmetic.for_thread(firsts);
  if (!is_flat && arithmetic.law == Law::kMonotonic) {
    is_flat = gives_one_result(computation, firsts);
    // A predicate's shape would help nothing after it.
    if (!is_flat) return compute_active();
  }
  if (is_as_before && computation.may_carry) {
    is_as_before = computation.results[0]->stays_below(first, kUnsignedLimit);
  }
  if (!is_flat && !is_as_before) {
    if (computation.new_shapes >= kMostShapesOfAStep) return compute_active();
    return compute_shapes(computation, out);
  }
  for (Slot word = 0; word < arithmetic.result_words; ++word) {
    values_[out + word] = {is_flat ? &kFlat : computation.results[word],
                           static_cast<std::uint32_t>(first >> 32 * word), false};
  }
}

void BlockRegisters::compute_warps(Computation& computation, Slot out, std::uint32_t first,
                                   std::uint32_t end) {
  for (const Computation::Word& word : computation.words) {
    if (!word.value->is_spelled_out) write_out(word.slot);
  }
  computation.operands.out = frame(0) + out;
  computation.arithmetic->for_warps(computation.operands, first, end);
  values_[out] = values_[out + computation.arithmetic->result_words - 1] = {};
}

[[gnu::noinline]] void BlockRegisters::compute_shapes(Computation& computation, Slot out) {
  note_inputs(computation);
  compute_warps(computation, out, 0, warps_);
  const std::size_t known = shapes_.count();
  bool has_shapes = true;
  for (Slot word = 0; word < computation.arithmetic->result_words; ++word) {
    values_[out + word] = with_shape(out + word);
    computation.results[word] = values_[out + word].shape;
    has_shapes &= computation.results[word] != nullptr;
  }
  computation.new_shapes += shapes_.count() - known;

  const BlockValue& lower = values_[out];
  const bool has_carried =
      has_shapes && computation.may_carry &&
      (!values_[out + 1].is_flat() || !lower.shape->stays_below(lower.first, kUnsignedLimit));
  if (!has_shapes || has_carried) computation.words[0].shape = nullptr;
}

}  // namespace warpwatch::emulator
