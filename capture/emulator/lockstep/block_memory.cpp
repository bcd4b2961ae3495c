#include "capture/emulator/lockstep/block_memory.hpp"

#include <algorithm>

#include "analysis/checks/costs/sectors.hpp"
#include "analysis/checks/memory/not_finite_stores.hpp"
#include "capture/emulator/instructions/bits.hpp"

namespace warpwatch::emulator {
namespace {

constexpr std::size_t kMostPatterns = 1024, kMostHeldAtomics = 1 << 12;
/// Where a step's values start among its reads.
constexpr std::size_t kFirstValue = 2;
/// A loop's load asks the CPU for the cells of the trip this far ahead.
constexpr std::uint64_t kTripsAhead = 4;

}  // namespace

void BlockMemory::start(PendingWrites& writes, Conduct& conduct) {
  writes_ = &writes;
  conduct_ = &conduct;
  interval_ = first_anchor_ = plain_regions_ = atomic_regions_ = 0;
  has_only_sums_ = atomics_keep_order_ = true;
}

void BlockMemory::pass_barrier() {
  ++interval_;
  first_anchor_ = conduct_->anchors.size();
}

std::uint32_t BlockMemory::leading_word(Slot slot, const ThreadSet& active) {
  if (registers_[slot].is_flat()) return registers_[slot].first;
  Register spare;
  const Column words = registers_.column(slot, spare);
  return words.at[active.first_warp() * words.step][trace::first_lane(active[active.first_warp()])];
}

bool BlockMemory::is_private(const Step& step, const ThreadSet& active) {
  const std::uint64_t window = std::uint64_t{leading_word(step.reads[1], active)} << 32;
  return step.op->site == kNone || window == kLocalWindow || window == kArgumentWindow;
}

bool BlockMemory::has_one_upper_word(Slot slot, const ThreadSet& active) {
  if (registers_[slot].is_flat()) return true;
  const std::uint32_t first = leading_word(slot, active);
  Register spare;
  const Column words = registers_.column(slot, spare);
  std::uint32_t differences = 0;
  for (std::uint32_t warp = active.first_warp(); warp < active.end_warp(); ++warp) {
    const Register &own = words.at[warp * words.step], lanes = words_of(active[warp]);
    for (int lane = 0; lane < kWarpSize; ++lane) differences |= (own[lane] ^ first) & lanes[lane];
  }
  return differences == 0;
}

/// Leaves the first active thread's lower word, less that of the block's first, in the memo.
const AddressPattern* BlockMemory::find_pattern(const Step& step, const ThreadSet& active,
                                                AccessMemo& memo) {
  const Slot slot = step.reads[0];
  const Shape* const shape = registers_[slot].shape;
  if (shape && shape == memo.addresses && memo.pattern->threads().hash() == active.hash()) {
    return memo.pattern;
  }
  memo.addresses = nullptr;
  AddressPattern* pattern = &passing_;
  bool is_new = true;
  if (shape) {
    const std::uint64_t key = mix(shape->hash + step.op->width) + active.hash();
    is_new = !patterns_.contains(key);
    if (!is_new || patterns_.size() < kMostPatterns) {
      memo.addresses = shape;
      memo.pattern = pattern = &patterns_[key];
    }
  }
  Register spare;
  if (is_new) pattern->lay_out(registers_.column(slot, spare), active, step.op->width);
  const std::uint32_t warp = active.first_warp();
  memo.lead = !shape            ? leading_word(slot, active) - registers_[slot].first
              : shape == &kFlat ? 0
                                : shape->offsets[warp][trace::first_lane(active[warp])];
  return pattern;
}

/// Blocks may differ by where they are in each array, which may change at every barrier. What an
/// access costs depends only on where it is in its sector.
void BlockMemory::sign_global(trace::RegionId region, std::uint64_t offset) {
  std::vector<analysis::Anchor>& anchors = conduct_->anchors;
  const auto anchor = std::find_if(anchors.begin() + first_anchor_, anchors.end(),
                                   [&](const auto& known) { return known.region == region; });
  if (anchor != anchors.end()) return conduct_->sign(offset - anchor->offset);
  anchors.push_back({interval_, region, static_cast<std::int64_t>(offset)});
  conduct_->sign(offset % analysis::kSectorBytes);
}

bool BlockMemory::access(const Step& step, const ThreadSet& active, AccessMemo& memo) {
  const Op& op = *step.op;
  if (!has_one_upper_word(step.reads[1], active)) return false;
  const AddressPattern& pattern = *find_pattern(step, active, memo);
  const Shape& shape = pattern.shape();
  const std::uint32_t lower = registers_[step.reads[0]].first + memo.lead;
  const std::uint64_t address =
      (std::uint64_t{leading_word(step.reads[1], active)} << 32 | lower) + op.immediate;
  if (!shape.stays_below(lower, std::int64_t{1} << 32) || !pattern.is_aligned() ||
      (address & (op.width - 1)) != 0) {
    return false;
  }

  Extent& extent = memo.extent;
  const auto holds_all = [&] {
    return extent.holds(address + shape.lowest,
                        std::int64_t{shape.highest} - shape.lowest + op.width);
  };
  if (!holds_all()) {
    extent = block_.extent_at(address);
    memo.float_bytes = 0;
    if (!holds_all() || extent.region == kNone) return false;
  }
  const std::uint64_t before = std::exchange(memo.offset, address - extent.base);

  const std::uint64_t own = pattern.hash() + (std::uint64_t{extent.region} << 32);
  if (extent.space == trace::Space::kConstant) {
    // Where a block reads constant memory is no matter to any check or count.
    conduct_->sign(own);
    if (step.kind != OpKind::kLoad) return false;
  } else if (extent.space == trace::Space::kShared) {
    conduct_->sign(own + memo.offset);
  } else {
    conduct_->sign(own);
    sign_global(extent.region, memo.offset);
    const bool is_plain = step.kind == OpKind::kLoad || step.kind == OpKind::kStore;
    (is_plain ? plain_regions_ : atomic_regions_) |= std::uint64_t{1} << extent.region % 64;
    // A held atomic is not seen by the accesses after it.
    if ((plain_regions_ & atomic_regions_) != 0) return false;
    __builtin_prefetch(extent.data + memo.offset + kTripsAhead * (memo.offset - before));
    if (step.kind != OpKind::kLoad && memo.float_bytes == 0) {
      memo.float_bytes = analysis::float_bytes(trace_, block_.launch().id, trace_.sites[op.site],
                                               extent.name(address));
    }
  }

  if (step.kind == OpKind::kStore) return store(step, pattern, memo);
  if (step.kind != OpKind::kLoad) return hold_atomics(step, pattern, memo);
  load(step, pattern, memo);
  return true;
}

void BlockMemory::load(const Step& step, const AddressPattern& pattern, const AccessMemo& memo) {
  const BlockRegisters::Places places = registers_.places_for(step);
  AddressPattern::Destination to{.step = registers_.frame_size()};
  for (std::size_t word = 0; word < places.size(); ++word) {
    to.words[word] = registers_.frame(0) + places[word];
  }
  const Extent& extent = memo.extent;
  if (extent.space == trace::Space::kGlobal && writes_->may_cover(extent)) {
    pattern.load(*writes_, extent, memo.offset, to);
  } else {
    pattern.load(extent.data + memo.offset, to);
  }
  registers_.take(step, places);
}

/// A NaN or an infinity in global memory is for the checks to see.
bool BlockMemory::store(const Step& step, const AddressPattern& pattern, const AccessMemo& memo) {
  std::array<Register, AddressPattern::kMostWords> spares;
  AddressPattern::Source from;
  for (std::size_t word = 0; kFirstValue + word < step.reads.size(); ++word) {
    from[word] = registers_.column(step.reads[kFirstValue + word], spares[word]);
  }
  const bool is_global = memo.extent.space == trace::Space::kGlobal;
  const std::uint32_t bytes = is_global ? memo.float_bytes : 1;
  const ThreadSet& threads = pattern.threads();
  for (std::uint32_t at = 0; bytes > 1 && at + bytes <= step.op->width; at += bytes) {
    const analysis::FloatPlace place(at, bytes);
    const Column words = from[place.top_word];
    for (std::uint32_t warp = threads.first_warp(); warp < threads.end_warp(); ++warp) {
      if ((place.not_finite(words.at[warp * words.step]) & threads[warp]) != 0) return false;
    }
  }
  pattern.store(is_global ? writes_ : nullptr, memo.extent, memo.offset, from);
  return true;
}

/// The order of warps is the interpreter's to pick, so it must be no matter here.
bool BlockMemory::hold_atomics(const Step& step, const AddressPattern& pattern,
                               const AccessMemo& memo) {
  const ThreadSet& threads = pattern.threads();
  std::vector<HeldAtomic>& atomics = conduct_->atomics;
  if (atomics.empty()) atomic_threads_ = threads;
  has_only_sums_ &= step.kind == OpKind::kSum;
  atomics_keep_order_ &=
      threads == atomic_threads_ && threads.end_warp() == threads.first_warp() + 1;
  if (memo.extent.space != trace::Space::kGlobal || atomics.size() > kMostHeldAtomics ||
      (!has_only_sums_ && !atomics_keep_order_)) {
    return false;
  }
  // Atomics queue by their very address.
  conduct_->sign(memo.offset);

  const std::size_t words = (step.reads.size() - kFirstValue) / 2;
  std::array<Register, AddressPattern::kMostWords> spares;
  AddressPattern::Source from;
  for (std::size_t word = 0; word < 2 * words; ++word) {
    from[word] = registers_.column(step.reads[kFirstValue + word], spares[word]);
  }
  for (std::uint32_t warp = threads.first_warp(); warp < threads.end_warp(); ++warp) {
    for (const int lane : Lanes{threads[warp]}) {
      const auto word = [&](std::size_t nth) { return from[nth].at[warp * from[nth].step][lane]; };
      const auto operand = [&](std::size_t first) {
        const std::uint64_t upper = words == 2 ? word(first + 1) : 0;
        return extend(upper << 32 | word(first), step.op->form.type);
      };
      atomics.push_back({step.op,
                         memo.extent,
                         memo.offset + pattern.offset(warp, lane),
                         {0, operand(0), operand(words)},
                         memo.float_bytes});
    }
  }
  return true;
}

}  // namespace warpwatch::emulator
