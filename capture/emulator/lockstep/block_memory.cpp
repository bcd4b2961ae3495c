#include "capture/emulator/lockstep/block_memory.hpp"

#include <algorithm>

#include "analysis/checks/costs/sectors.hpp"
#include "analysis/checks/memory/not_finite_stores.hpp"
#include "capture/emulator/instructions/bits.hpp"

namespace warpwatch::emulator {
namespace {

constexpr std::size_t kMostPatterns = 1024, kMostHeldAtomics = 1 << 12;
/// A loop's load asks the CPU for the cells of the trip this far ahead.
constexpr std::uint64_t kTripsAhead = 2;
/// The addresses that share an upper word.
constexpr std::int64_t kWindowBytes = std::int64_t{1} << 32;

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

Access BlockMemory::prepare(const Step& step) {
  return {&step,
          &registers_[step.reads[0]],
          &registers_[step.reads[1]],
          {.step = registers_.frame_size()}};
}

std::uint32_t BlockMemory::leading_word(Slot slot, const ThreadSet& active) {
  if (registers_[slot].is_flat()) return registers_[slot].first;
  const std::uint32_t warp = active.first_warp();
  return registers_.column(slot)[warp][trace::first_lane(active[warp])];
}

bool BlockMemory::has_one_word(Slot slot, const ThreadSet& active) {
  if (registers_[slot].is_flat()) return true;
  const std::uint32_t first = leading_word(slot, active);
  const Column words = registers_.column(slot);
  std::uint32_t differences = 0;
  for (std::uint32_t warp = active.first_warp(); warp < active.end_warp(); ++warp) {
    const Register &own = words[warp], lanes = mask_words_of(active[warp]);
    for (int lane = 0; lane < kWarpSize; ++lane) differences |= (own[lane] ^ first) & lanes[lane];
  }
  return differences == 0;
}

void BlockMemory::find_pattern(Access& access, const ThreadSet& active) {
  const Slot slot = access.step->reads[0];
  const std::uint32_t width = access.step->op->width, warp = active.first_warp();
  const Shape* const shape = access.lower->shape;
  if (shape && shape == access.shape && access.threads == active.hash()) return;
  access.threads = active.hash();
  access.lead = !shape            ? leading_word(slot, active) - access.lower->first
                : shape == &kFlat ? 0
                                  : shape->offsets[warp][trace::first_lane(active[warp])];

  const std::uint64_t key = shape ? mix(shape->hash + width) + active.hash() : 0;
  if (const auto known = patterns_.find(key); shape && known != patterns_.end()) {
    access.shape = shape;
    access.pattern = &known->second;
    return;
  }
  access.shape = patterns_.size() < kMostPatterns ? shape : nullptr;
  AddressPattern& pattern = access.shape ? patterns_[key] : unkept_pattern_;
  pattern.lay_out(registers_.column(slot), active, width);
  access.pattern = &pattern;
}

/// All threads must be within one extent, and have one upper word.
[[gnu::noinline]] BlockMemory::Result BlockMemory::find_extent(Access& access,
                                                               const ThreadSet& active) {
  const Op& op = *access.step->op;
  const std::uint64_t window = std::uint64_t{leading_word(access.step->reads[1], active)} << 32;
  const bool has_one_window = has_one_word(access.step->reads[1], active);
  if (!has_one_window || op.site == kNone || window == kLocalWindow || window == kArgumentWindow) {
    access.shape = nullptr;
    conduct_->sign(window);
    const bool is_plain = op.kind == OpKind::kLoad || op.kind == OpKind::kStore;
    return !has_one_window ? Result::kApart : is_plain ? Result::kPrivate : Result::kGivenUp;
  }
  find_pattern(access, active);
  const Shape& shape = access.pattern->shape();
  const std::uint32_t lower = access.lower->first + access.lead;
  const std::uint64_t address = window + lower + op.immediate;
  const std::uint64_t span = std::int64_t{shape.highest} - shape.lowest;

  Extent& extent = access.extent;
  if (!extent.holds(address, 1)) {
    extent = block_.extent_at(address);
    access.float_bytes = 0;
  }
  const bool is_open =
      extent.space != trace::Space::kConstant || access.step->kind == OpKind::kLoad;
  if (!is_open || extent.region == kNone || !access.pattern->is_aligned() ||
      !extent.holds(address + shape.lowest, span + op.width) ||
      !shape.stays_below(lower, kWindowBytes)) {
    access.shape = nullptr;
    return Result::kApart;
  }

  const std::uint64_t start = window + op.immediate;
  const std::uint64_t begin = std::max(extent.base, start),
                      last =
                          std::min(extent.base + extent.bytes - op.width, start + kWindowBytes - 1);
  access.least = begin - shape.lowest;
  access.room = last - begin - span;
  access.hash = access.pattern->hash() + (std::uint64_t{extent.region} << 32);
  access.address = address;
  if (access.step->kind != OpKind::kLoad && access.float_bytes == 0) {
    access.float_bytes = analysis::float_bytes(trace_, block_.launch().id, trace_.sites[op.site],
                                               extent.name(address));
  }
  return Result::kDone;
}

[[gnu::noinline]] bool BlockMemory::touches_watched_cell(const Access& access) const {
  const Shape& shape = access.pattern->shape();
  const std::uint32_t width = access.step->op->width;
  const auto touches = [&](std::int32_t offset, std::uint32_t bytes) {
    return watched_.overlaps(access.extent.name(access.address + offset), bytes);
  };
  return touches(shape.lowest, shape.highest - shape.lowest + width) &&
         std::ranges::any_of(shape.offsets, [&](const Register& offsets) {
           return std::ranges::any_of(offsets, [&](std::int32_t at) { return touches(at, width); });
         });
}

/// Blocks may differ by where they are in each array, which may change at every barrier. What an
/// access costs depends only on where it is in its sector.
bool BlockMemory::sign_global(const Access& access) {
  const trace::RegionId region = access.extent.region;
  std::vector<analysis::Anchor>& anchors = conduct_->anchors;
  std::size_t at = first_anchor_;
  while (at < anchors.size() && anchors[at].region != region) ++at;
  if (at < anchors.size()) {
    conduct_->sign(access.hash + access.offset() - anchors[at].offset);
  } else {
    anchors.push_back({interval_, region, static_cast<std::int64_t>(access.offset())});
    conduct_->sign(access.hash + access.offset() % analysis::kSectorBytes);
  }
  // A held atomic is not seen by the accesses after it.
  const OpKind kind = access.step->kind;
  const bool is_plain = kind == OpKind::kLoad || kind == OpKind::kStore;
  (is_plain ? plain_regions_ : atomic_regions_) |= std::uint64_t{1} << region % 64;
  return (plain_regions_ & atomic_regions_) == 0;
}

BlockMemory::Result BlockMemory::run(Access& access, const ThreadSet& active) {
  const Op& op = *access.step->op;
  const std::uint64_t before = access.address;
  access.address =
      (std::uint64_t{access.upper->first} << 32 | (access.lower->first + access.lead)) +
      op.immediate;
  const bool is_as_before = access.shape && access.shape == access.lower->shape &&
                            access.threads == active.hash() && access.upper->is_flat() &&
                            access.address - access.least <= access.room;
  if (!is_as_before) {
    if (const Result result = find_extent(access, active); result != Result::kDone) return result;
  }
  if ((access.address & (op.width - 1)) != 0 ||
      (watched_.bytes > 0 && touches_watched_cell(access))) {
    return Result::kGivenUp;
  }

  if (access.extent.space == trace::Space::kGlobal) {
    if (!sign_global(access)) return Result::kGivenUp;
    __builtin_prefetch(access.extent.at(access.address + kTripsAhead * (access.address - before)));
  } else {
    // Where a block reads constant memory is no matter to any check or count.
    const bool is_shared = access.extent.space == trace::Space::kShared;
    conduct_->sign(access.hash + (is_shared ? access.offset() : 0));
  }

  if (access.step->kind == OpKind::kLoad) {
    load(access);
    return Result::kDone;
  }
  const bool is_done = access.step->kind == OpKind::kStore ? store(access) : hold_atomics(access);
  return is_done ? Result::kDone : Result::kGivenUp;
}

void BlockMemory::load(Access& access) {
  const Op& op = *access.step->op;
  const std::vector<Slot>& writes = access.step->writes;
  const Slot words = writes.size();
  for (Slot word = 0; word < words; ++word) {
    access.destination.words[word] = registers_.frame(0) + registers_.place_for(writes[word], word);
  }
  const Extent& extent = access.extent;
  const Shape& shape = access.pattern->shape();
  if (extent.space == trace::Space::kGlobal &&
      writes_->may_cover(extent, access.offset() + shape.lowest,
                         access.offset() + shape.highest + op.width)) {
    access.pattern->load(*writes_, extent, access.offset(), access.destination);
  } else {
    access.pattern->load(extent.at(access.address), access.destination);
  }
  for (Slot word = 0; word < words; ++word) {
    registers_.take(writes[word], registers_.place_for(writes[word], word));
  }
}

AddressPattern::Source BlockMemory::values_of(const Step& step) {
  AddressPattern::Source values;
  for (std::size_t word = 0; step.deciding_reads + word < step.reads.size(); ++word) {
    values[word] = registers_.column(step.reads[step.deciding_reads + word]);
  }
  return values;
}

/// A NaN or an infinity in global memory is for the checks to see.
[[gnu::noinline]] bool BlockMemory::store(const Access& access) {
  const AddressPattern::Source from = values_of(*access.step);
  const bool is_global = access.extent.space == trace::Space::kGlobal;
  const std::uint32_t bytes = is_global ? access.float_bytes : 1;
  const ThreadSet& threads = access.pattern->threads();
  for (std::uint32_t at = 0; bytes > 1 && at + bytes <= access.step->op->width; at += bytes) {
    const analysis::FloatPlace place(at, bytes);
    const Column words = from[place.top_word];
    for (std::uint32_t warp = threads.first_warp(); warp < threads.end_warp(); ++warp) {
      if ((place.not_finite(words[warp]) & threads[warp]) != 0) return false;
    }
  }
  access.pattern->store(is_global ? writes_ : nullptr, access.extent, access.offset(), from);
  return true;
}

/// The order of warps is the interpreter's to pick, so it must be no matter here.
[[gnu::noinline]] bool BlockMemory::hold_atomics(const Access& access) {
  const Step& step = *access.step;
  const ThreadSet& threads = access.pattern->threads();
  std::vector<HeldAtomic>& atomics = conduct_->atomics;
  if (atomics.empty()) atomic_threads_ = threads;
  has_only_sums_ &= step.kind == OpKind::kSum;
  atomics_keep_order_ &=
      threads == atomic_threads_ && threads.end_warp() == threads.first_warp() + 1;
  if (access.extent.space != trace::Space::kGlobal || atomics.size() > kMostHeldAtomics ||
      (!has_only_sums_ && !atomics_keep_order_)) {
    return false;
  }
  // Atomics queue by their very address.
  conduct_->sign(access.offset());

  const std::size_t words = (step.reads.size() - step.deciding_reads) / 2;
  const AddressPattern::Source from = values_of(step);
  for (std::uint32_t warp = threads.first_warp(); warp < threads.end_warp(); ++warp) {
    for (const int lane : Lanes{threads[warp]}) {
      const auto word = [&](std::size_t nth) { return from[nth][warp][lane]; };
      const auto operand = [&](std::size_t first) {
        const std::uint64_t upper = words == 2 ? word(first + 1) : 0;
        return extend(upper << 32 | word(first), step.op->form.type);
      };
      atomics.push_back({step.op,
                         access.extent,
                         access.offset() + access.pattern->offset(warp, lane),
                         {0, operand(0), operand(words)},
                         access.float_bytes});
    }
  }
  return true;
}

}  // namespace warpwatch::emulator
