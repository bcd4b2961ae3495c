#include "capture/emulator/lockstep/steps.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "capture/emulator/instructions/bits.hpp"
#include "capture/emulator/machine/arithmetic.hpp"

namespace warpwatch::emulator {
namespace {

constexpr std::size_t kAddressWords = 2;

void add_words(std::vector<Slot>& slots, Slot first, std::uint32_t words) {
  for (std::uint32_t word = 0; word < words; ++word) slots.push_back(first + word);
}

std::uint32_t words_in(ptx::Type type) { return bits_in(type) == 64 ? 2 : 1; }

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
      step.deciding_reads = reads.size();
      add_words(reads, op.in[1], std::max(moved, 1U));
      writes = {op.out[0], op.out[1]};
      break;
    case OpKind::kRearrangement:
      reads = program.rearrangements[op.immediate].from;
      writes = program.rearrangements[op.immediate].to;
      break;
    case OpKind::kMatrixProduct: {
      const MatrixProduct& product = program.products[op.immediate];
      for (const MatrixOperand* factor : {&product.a, &product.b, &product.c}) {
        reads.insert(reads.end(), factor->words.begin(), factor->words.end());
      }
      writes = product.d.words;
      break;
    }
    case OpKind::kLoad:
      reads = {op.in[0], op.in[1]};
      writes.assign(op.out.begin(), op.out.begin() + moved);
      break;
    case OpKind::kStore:
      reads.assign(op.in.begin(), op.in.begin() + kAddressWords + moved);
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
      step.deciding_reads = 1;
      break;
    default:
      break;
  }
  if (step.goes_to_memory()) step.deciding_reads = kAddressWords;
  return step;
}

/// A load and a store. It lands at once, which only a block with a race could tell.
void add_copy(std::vector<Step>& steps, const Op& op) {
  const std::vector<Slot> words(op.out.begin(), op.out.begin() + op.width / 4);
  steps.push_back({&op, OpKind::kLoad, {op.in[1], op.in[1] + 1}, words, kAddressWords});
  Step store{&op, OpKind::kStore, {op.in[0], op.in[0] + 1}, {}, kAddressWords};
  store.reads.insert(store.reads.end(), words.begin(), words.end());
  steps.push_back(std::move(store));
}

/// Works backwards through the steps, and gives the slots that matter before each.
/// `mattering_reads(step, whether its result matters)` says which of its inputs do.
template <typename Choose>
std::vector<SlotSet> trace_back(const DecodedKernel& program, const std::vector<Step>& steps,
                                Choose mattering_reads) {
  const SlotSet none(program.routines[program.kernel].slots);
  std::vector<SlotSet> before(steps.size(), none);
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (StepId id = steps.size(); id-- > 0;) {
      const Step& step = steps[id];
      if (step.kind == OpKind::kExit || step.kind == OpKind::kOther) continue;
      SlotSet slots = step.kind == OpKind::kJump ? none : before[id + 1];
      if (step.target != kNone) slots.add(before[step.target]);
      const bool result_matters =
          std::ranges::any_of(step.writes, [&](Slot slot) { return slots.has(slot); });
      for (const Slot slot : step.writes) slots.remove(slot);
      for (const Slot slot : mattering_reads(step, result_matters)) {
        if (slot < kFirstConstant && slot != kSinkSlot) slots.add(slot);
      }
      has_grown |= slots != before[id];
      before[id] = std::move(slots);
    }
  }
  return before;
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
    if (op.kind == OpKind::kCopy) {
      add_copy(steps, op);
    } else if (op.kind != OpKind::kMark) {
      steps.push_back(step_of(program, op));
    }
  }
  for (Step& step : steps) {
    if (step.op->target != kNone) step.target = step_at[step.op->target - entry];
    if (step.op->rejoin != kNone) step.rejoin = step_at[step.op->rejoin - entry];
  }
  std::vector<SlotSet> live =
      trace_back(program, steps, [](const Step& step, bool) { return std::span(step.reads); });
  for (StepId id = 0; id < steps.size(); ++id) steps[id].live = std::move(live[id]);
  return steps;
}

std::optional<DecidingArguments> find_deciding_arguments(const DecodedKernel& program) {
  const std::vector<Step> steps = find_steps(program);
  // The last one only ends lanes that run off the end of the code.
  if (std::ranges::count(steps, OpKind::kOther, &Step::kind) > 1) return {};
  bool data_decide = false;
  const auto arguments_behind = [&](bool of_addresses) {
    std::set<const Op*> reads;
    trace_back(program, steps, [&](const Step& step, bool result_decides) {
      data_decide |= result_decides && step.kind == OpKind::kLoad;
      if (result_decides && step.kind == OpKind::kReadOfLaunch) reads.insert(step.op);
      const bool is_asked_about = of_addresses ? step.goes_to_memory() : !step.goes_to_memory();
      const std::size_t own = is_asked_about ? step.deciding_reads : 0;
      return std::span(step.reads).first(result_decides ? step.reads.size() : own);
    });
    std::vector<StackRange> ranges;
    for (const Op* op : reads) {
      if (op->width > 0) ranges.push_back({static_cast<std::uint32_t>(op->immediate), op->width});
    }
    return ranges;
  };
  DecidingArguments arguments{arguments_behind(false), arguments_behind(true)};
  return data_decide ? std::nullopt : std::optional(std::move(arguments));
}

}  // namespace warpwatch::emulator
