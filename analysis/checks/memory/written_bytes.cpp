#include "analysis/checks/memory/written_bytes.hpp"

#include <algorithm>
#include <optional>

#include "analysis/names.hpp"

namespace warpwatch::analysis {
namespace {

using trace::LaneMask;

constexpr std::uint64_t kWordBits = 64, kPageWords = 512;
constexpr std::size_t kStoresKept = 64;

/// Calls `visit(word, bits)` over a range of bits until it gives false.
template <typename Visit>
bool all_words(std::uint64_t first, std::uint64_t end, Visit visit) {
  while (first < end) {
    const std::uint64_t count = std::min(end - first, kWordBits - first % kWordBits);
    if (!visit(first / kWordBits, ~std::uint64_t{0} >> (kWordBits - count) << first % kWordBits)) {
      return false;
    }
    first += count;
  }
  return true;
}

/// Extends the rule by which the lanes of a store chose their cells to the thread whose cell this
/// is.
std::optional<trace::Witness> exited_writer(const BlockState& block, const StridedAccess& store,
                                            trace::Address cell) {
  const std::int64_t step = std::has_single_bit(store.lanes) ? store.width : store.step;
  const std::int64_t distance = cell.offset() - store.first.offset();
  if (step == 0 || distance % step != 0) return {};
  const std::uint64_t thread = store.thread(trace::first_lane(store.lanes)) + distance / step;
  if (thread >= block.shape.count()) return {};
  const Point point{static_cast<std::uint32_t>(thread)};
  const Exit& exit = block.exits[thread];
  if (trace::has_lane(block.live[point.warp()], point.lane()) ||
      block.order.interval(exit.event) > block.order.interval(store.event) ||
      block.order.interval(exit.event) == block.order.interval(block.now)) {
    return {};
  }
  return trace::Witness{.action = trace::Action::kExit,
                        .line = exit.before.line,
                        .blamed = false,
                        .launch = block.name.launch,
                        .block = block.name.block,
                        .thread = point.thread,
                        .event = exit.event};
}

}  // namespace

void WrittenBytes::mark(std::uint64_t first, std::uint64_t count) {
  if (first <= prefix_) return extend_prefix(first + count);
  all_words(first, first + count, [&](std::uint64_t word, std::uint64_t bits) {
    if (word / kPageWords >= pages_.size()) pages_.resize(word / kPageWords + 1);
    std::vector<std::uint64_t>& page = pages_[word / kPageWords];
    if (page.empty()) page.resize(kPageWords);
    page[word % kPageWords] |= bits;
    return true;
  });
}

/// It also takes in the marked bytes that follow, and frees the pages that it has passed.
void WrittenBytes::extend_prefix(std::uint64_t end) {
  constexpr std::uint64_t kPageBytes = kPageWords * kWordBits;
  std::uint64_t page = prefix_ / kPageBytes;
  prefix_ = std::max(prefix_, end);
  while (const int run = std::countr_one(bits_of(prefix_ / kWordBits) >> prefix_ % kWordBits)) {
    prefix_ += run;
  }
  for (; page < std::min<std::uint64_t>(prefix_ / kPageBytes, pages_.size()); ++page) {
    pages_[page] = std::vector<std::uint64_t>();
  }
}

void WrittenBytes::mark(const Stride& stride, std::uint32_t width) {
  for_each_stretch(stride, width,
                   [&](int lane, int count) { mark(stride.offset(lane), count * width); });
}

std::uint64_t WrittenBytes::bits_of(std::uint64_t word) const {
  const std::uint64_t page = word / kPageWords;
  return page < pages_.size() && !pages_[page].empty() ? pages_[page][word % kPageWords] : 0;
}

bool WrittenBytes::has(std::uint64_t first, std::uint64_t count) const {
  return all_words(
      std::max(first, prefix_), first + count,
      [&](std::uint64_t word, std::uint64_t bits) { return (bits_of(word) & bits) == bits; });
}

bool WrittenBytes::has_any(std::uint64_t first, std::uint64_t count) const {
  return first < prefix_ ||
         !all_words(
             first, first + count,
             [&](std::uint64_t word, std::uint64_t bits) { return (bits_of(word) & bits) == 0; });
}

LaneMask WrittenBytes::unwritten(const Stride& stride, std::uint32_t width) const {
  bool all_written = true;
  for_each_stretch(stride, width, [&](int lane, int count) {
    all_written = all_written && has(stride.offset(lane), count * width);
  });
  LaneMask lanes = 0;
  for (const int lane : trace::Lanes{all_written ? 0 : stride.lanes}) {
    if (!has(stride.offset(lane), width)) lanes |= trace::lane_bit(lane);
  }
  return lanes;
}

LaneMask without_padding(const trace::Trace& trace, trace::LaunchId launch,
                         const StridedAccess& access, LaneMask lanes, const WrittenBytes& written) {
  const Array array = array_at(trace, launch, access.first, access.width);
  if (array.element.members.empty()) return lanes;
  for (const int lane : trace::Lanes{lanes}) {
    // A struct that is copied in wide pieces may well have members that nobody uses.
    bool misses_member = false, finds_value = false;
    for (std::int64_t byte = access.offset(lane); byte < access.offset(lane) + access.width;
         ++byte) {
      const bool has_value = written.has(byte, 1);
      finds_value |= has_value;
      misses_member |= !has_value && !is_padding(array, byte);
    }
    if (finds_value || !misses_member) lanes &= ~trace::lane_bit(lane);
  }
  return lanes;
}

bool SharedReadCheck::access(BlockState& block, const StridedAccess& access) {
  auto array = std::ranges::find(arrays_, access.first.region(), &SharedArray::region);
  if (array == arrays_.end()) array = arrays_.insert(array, {access.first.region()});
  const LaneMask unwritten =
      is_store(access.role) ? 0 : array->written.unwritten(access, access.width);
  if (unwritten != 0 && !access.in_library) report(block, *array, access, unwritten);
  if (is_load(access.role)) return unwritten == 0;
  array->written.mark(access, access.width);
  if (array->stores.size() < kStoresKept) array->stores.push_back(access);
  return true;
}

void SharedReadCheck::report(BlockState& block, const SharedArray& array,
                             const StridedAccess& access, LaneMask lanes) {
  lanes = without_padding(trace_, block.name.launch, access, lanes, array.written);
  if (lanes == 0) return;
  const int lane = trace::first_lane(lanes);
  trace::Finding finding{.kind = trace::FindingKind::kUninitializedRead,
                         .witnesses = {witness_of(block.name, access, lane)},
                         .count = static_cast<std::uint64_t>(trace::lane_count(lanes))};
  for (const StridedAccess& store : array.stores) {
    if (const auto writer = exited_writer(block, store, access.address(lane))) {
      finding.cause = trace::Cause::kWriterExited;
      finding.witnesses.push_back(*writer);
      break;
    }
  }
  block.ledger.add(finding);
}

}  // namespace warpwatch::analysis
