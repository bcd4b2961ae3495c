#include "analysis/models/shared_history.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include "analysis/checks/gaps/gaps.hpp"
#include "analysis/models/barrier_rounds.hpp"
#include "analysis/names.hpp"

namespace warpwatch::analysis {
namespace {

using trace::EventIndex;
using trace::kNone;
using trace::SiteKind;

/// More than any GPU has; it bounds what a damaged trace can ask for.
constexpr std::uint64_t kMostSharedBytes = 1 << 20;

struct Access {
  EventIndex event = 0;
  int lane = 0;
  trace::Address address;
  std::uint32_t width = 0;
  std::uint64_t value = 0;
  /// The switched-off barriers that its warp had passed.
  std::uint32_t phase = 0;
};

struct ArrayWrites {
  SharedHistory history;
  std::unordered_map<std::int64_t, std::vector<Access>> by_offset;
};

void for_each_access(const trace::Trace& trace, const trace::BlockLog& block, bool reads,
                     const auto& visit) {
  std::vector<std::uint32_t> phases(trace::warps_in(trace.launches[block.launch].block));
  for (EventIndex index = 0; index < block.events.size(); ++index) {
    const trace::WarpEvent& event = block.events[index];
    const trace::Site& site = trace.site(event);
    phases[event.warp] += passes_removed_barrier(trace, event) ? 1 : 0;
    if (!site.is_access() || (site.kind == SiteKind::kLoad) != reads) continue;
    for (const int lane : trace::Lanes{event.mask}) {
      const trace::Address address = block.address(event, lane);
      if (trace.region(address).space != trace::Space::kShared || address.offset() < 0) continue;
      const std::uint64_t value = site.kind == SiteKind::kAtomic
                                      ? block.new_value(site, event, lane)
                                      : block.value(site, event, lane);
      visit(Access{index, lane, address, site.width, value, phases[event.warp]});
    }
  }
}

void add_write(const trace::Trace& trace, trace::LaunchId launch, const Access& write,
               bool keeps_all, ArrayWrites& array) {
  SharedHistory& history = array.history;
  if (array.by_offset.empty()) {
    history.region = write.address.region();
    history.cell_bytes = array_at(trace, launch, write.address, write.width).element.bytes;
    const auto bytes = std::min(trace.region_bytes(history.region, launch), kMostSharedBytes);
    history.first_write.assign(bytes / history.cell_bytes, kNone);
    history.first_early_read = history.first_write;
  }
  const std::size_t offset = write.address.offset();
  for (std::size_t cell = offset / history.cell_bytes;
       cell * history.cell_bytes < offset + write.width && cell < history.first_write.size();
       ++cell) {
    history.first_write[cell] = std::min(history.first_write[cell], write.event);
  }
  std::vector<Access>& writes = array.by_offset[write.address.offset()];
  if (writes.empty() || keeps_all) writes.push_back(write);
}

/// The last write from before a switched-off barrier that the reader has passed, unless one from
/// after it came before the read. A GPU's clocks cannot order accesses that are a few cycles
/// apart, so the value read decides whether it was missed.
const Access* expected_write(const std::vector<Access>& writes, const Access& read) {
  const auto next = std::ranges::upper_bound(writes, read.event, {}, &Access::event);
  if (next != writes.end() && next->phase < read.phase) return &*next;
  return next != writes.begin() && (next - 1)->phase < read.phase ? &*(next - 1) : nullptr;
}

/// A write from beyond a switched-off barrier that the reader has yet to pass, if it got its value.
const Access* overtaking_write(const std::vector<Access>& writes, const Access& read) {
  const std::size_t next =
      std::ranges::upper_bound(writes, read.event, {}, &Access::event) - writes.begin();
  for (std::size_t nth = std::max<std::size_t>(next, 2) - 1; nth <= next && nth < writes.size();
       ++nth) {
    const Access &write = writes[nth], &before = writes[nth - 1];
    if (write.phase > read.phase && write.width == read.width && write.value == read.value &&
        before.width == read.width && before.value != read.value) {
      return &write;
    }
  }
  return nullptr;
}

std::optional<EarlyRead> judge_read(const ArrayWrites& array, const Access& read, bool unwritten) {
  const auto writes = array.by_offset.find(read.address.offset());
  if (writes == array.by_offset.end()) {
    return unwritten ? std::optional(EarlyRead{read.event, read.lane, read.address}) : std::nullopt;
  }
  if (const Access* ahead = unwritten ? nullptr : overtaking_write(writes->second, read)) {
    return EarlyRead{read.event, read.lane, read.address, ahead->event, ahead->lane, true};
  }
  const Access* write = unwritten ? &writes->second.front() : expected_write(writes->second, read);
  if (!write || (write->width == read.width ? write->value == read.value : !unwritten)) return {};
  return EarlyRead{read.event, read.lane, read.address, write->event, write->lane};
}

}  // namespace

std::vector<SharedHistory> shared_histories(const trace::Trace& trace,
                                            const trace::BlockLog& block) {
  if (unlogged_writer(trace, block.launch, trace::kSharedMemory)) return {};
  std::map<trace::RegionId, ArrayWrites> arrays;
  // With every barrier in place, only a cell's first write can be missed.
  const bool keeps_all =
      std::ranges::count(trace.sites, SiteKind::kSwitchedOff, &trace::Site::kind) > 0;
  for_each_access(trace, block, false, [&](const Access& write) {
    add_write(trace, block.launch, write, keeps_all, arrays[write.address.region()]);
  });
  for_each_access(trace, block, true, [&](const Access& read) {
    const auto array = arrays.find(read.address.region());
    if (array == arrays.end()) return;
    SharedHistory& history = array->second.history;
    const std::size_t cell = read.address.offset() / history.cell_bytes;
    if (cell >= history.first_write.size()) return;
    const bool unwritten = history.first_write[cell] > read.event;
    if (!unwritten && !keeps_all) return;
    if (const auto early = judge_read(array->second, read, unwritten)) {
      history.early_reads.push_back(*early);
      history.first_early_read[cell] = std::min(history.first_early_read[cell], read.event);
    }
  });

  std::vector<SharedHistory> histories;
  for (auto& [region, array] : arrays) {
    if (!array.history.first_write.empty()) histories.push_back(std::move(array.history));
  }
  std::ranges::stable_sort(histories, std::greater(), [](const SharedHistory& history) {
    return std::pair(!history.early_reads.empty(), history.first_write.size());
  });
  return histories;
}

}  // namespace warpwatch::analysis
