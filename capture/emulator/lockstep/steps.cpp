#include "capture/emulator/lockstep/steps.hpp"

#include <algorithm>
#include <span>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/machine/arithmetic.hpp"

namespace warpwatch::emulator {
namespace {

void add_words(std::vector<Slot>& slots, Slot first, std::uint32_t words) {
  for (std::uint32_t word = 0; word < words; ++word) slots.push_back(first + word);
}

std::uint32_t words_in(ptx::Type type) { return bits_in(type) == 64 ? 2 : 1; }

void add_elements(std::vector<Slot>& slots, std::span<const ElementPlace> places,
                  std::uint32_t words) {
  for (const ElementPlace place : places) {
    if (std::ranges::count(slots, place.slot) == 0) add_words(slots, place.slot, words);
  }
}

Step step_of(const DecodedKernel& program, const Op& op) {
  Step step{&op, op.kind};
  std::vector<Slot>&reads = step.reads, &writes = step.writes;
  const std::uint32_t moved = (op.width + 3) / 4;
  switch (op.kind) {
    case OpKind::kArithmetic:
      for (std::size_t nth = 0; nth < op.in.size(); ++nth) {
        add_words(reads, op.in[nth], op.arithmetic->input_words[nth]);
      }
      add_words(writes, op.out[0], op.arithmetic->result_words);
      break;
    case OpKind::kRule:
      for (std::size_t nth = 0; nth < op.width; ++nth) {
        add_words(reads, op.in[nth], words_in(op.form.inputs[nth]));
      }
      add_words(writes, op.out[0], words_in(op.form.result));
      break;
    case OpKind::kReadOfLaunch:
    case OpKind::kReadOfBlock:
      // A special register has no width, and is read into a pair of slots.
      writes.assign(op.out.begin(), op.out.begin() + moved);
      if (moved == 0) add_words(writes, op.out[0], 2);
      break;
    case OpKind::kWarpFunction:
      reads = {op.in[0], op.in[2], op.in[3]};
      add_words(reads, op.in[1], std::max(moved, 1U));
      writes = {op.out[0], op.out[1]};
      break;
    case OpKind::kRearrangement:
      add_elements(reads, program.rearrangements[op.immediate].from, 1);
      add_elements(writes, program.rearrangements[op.immediate].to, 1);
      break;
    case OpKind::kProduct: {
      const MatrixProduct& product = program.products[op.immediate];
      for (const MatrixOperand* factor : {&product.a, &product.b, &product.c}) {
        add_elements(reads, factor->cells, words_in(factor->type));
      }
      add_elements(writes, product.d.cells, words_in(product.d.type));
      break;
    }
    case OpKind::kLoad:
      reads = {op.in[0], op.in[1]};
      writes.assign(op.out.begin(), op.out.begin() + moved);
      break;
    case OpKind::kStore:
      reads.assign(op.in.begin(), op.in.begin() + 2 + moved);
      break;
    case OpKind::kBlindAtomic:
    case OpKind::kSum:
      reads = {op.in[0], op.in[1]};
      add_words(reads, op.in[2], moved);
      add_words(reads, op.in[3], moved);
      break;
    case OpKind::kBranch:
    case OpKind::kSkip:
      reads = {op.in[0]};
      break;
    default:
      break;
  }
  return step;
}

void find_live_slots(std::vector<Step>& steps, std::uint32_t slots) {
  for (Step& step : steps) step.live = SlotSet(slots);
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (StepId id = steps.size(); id-- > 0;) {
      Step& step = steps[id];
      if (step.kind == OpKind::kExit || step.kind == OpKind::kOther) continue;
      SlotSet live = step.kind == OpKind::kJump ? SlotSet(slots) : steps[id + 1].live;
      if (step.target != kNone) live.add(steps[step.target].live);
      for (const Slot slot : step.writes) live.remove(slot);
      for (const Slot slot : step.reads) {
        if (slot < kFirstConstant && slot != kSinkSlot) live.add(slot);
      }
      has_grown |= live != step.live;
      step.live = std::move(live);
    }
  }
}

}  // namespace

std::vector<Step> find_steps(const DecodedKernel& program) {
  const Pc entry = program.routines[program.kernel].entry;
  Pc end = program.code.size();
  for (const Routine& routine : program.routines) {
    if (routine.entry > entry) end = std::min(end, routine.entry);
  }

  std::vector<Step> steps;
  std::vector<StepId> step_at;
  for (Pc pc = entry; pc < end; ++pc) {
    step_at.push_back(steps.size());
    const Op& op = program.code[pc];
    if (op.kind != OpKind::kMark) steps.push_back(step_of(program, op));
  }
  for (Step& step : steps) {
    if (step.op->target != kNone) step.target = step_at[step.op->target - entry];
    if (step.op->rejoin != kNone) step.rejoin = step_at[step.op->rejoin - entry];
  }
  find_live_slots(steps, program.routines[program.kernel].slots);
  return steps;
}

}  // namespace warpwatch::emulator
