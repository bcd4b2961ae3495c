#include "analysis/checks/races/signal_order.hpp"

#include <algorithm>

#include "analysis/checks/races/cluster_memory.hpp"

namespace warpwatch::analysis {
namespace {

/// Give up after this many comparisons of vector clocks, which take a few seconds.
constexpr std::int64_t kMostWork = 400'000'000;
/// An entry that is stored costs memory too.
constexpr std::int64_t kWorkPerStoredEntry = 10;

}  // namespace

SignalOrder::SignalOrder(const trace::Trace& trace, std::span<const BlockSummary> blocks,
                         bool complete)
    : trace_(trace),
      summaries_(blocks),
      locks_(blocks.begin(), blocks.end()),
      blocks_(blocks.size()),
      work_left_(kMostWork) {
  const SyncOrder order = order_sync_accesses(trace, blocks);
  certain_ = complete && order.certain;
  // Counters that are only added to, with no fence before, hand nothing over.
  std::vector<bool> hands_over(order.cells);
  for (const SyncStep& step : order.steps) {
    const SyncAccess& access = *step.access;
    if (!is_atomic(access.role) || !access.writes || access.releases || access.left == 0 ||
        blocks[step.block].order.has_fence_before(access.point.event)) {
      hands_over[step.cell] = true;
    }
  }
  std::vector<std::vector<Clock>> histories(order.cells);
  for (std::uint32_t at = 0; at < order.steps.size() && !exhausted(); ++at) {
    const SyncStep& step = order.steps[at];
    if (hands_over[step.cell]) play(step, at + 1, histories[step.cell]);
  }
  for (BlockSignals& block : blocks_) {
    std::ranges::stable_sort(block.writes, {},
                             [](const Write& write) { return write.access->point.event; });
  }
}

void SignalOrder::join(Clock& clock, const Clock& other) {
  work_left_ -= static_cast<std::int64_t>(clock.size() + other.size());
  auto place = clock.begin();
  for (const auto& entry : other) {
    while (place != clock.end() && place->first < entry.first) ++place;
    if (place == clock.end() || place->first != entry.first) place = clock.insert(place, entry);
    place->second = std::max(place->second, entry.second);
  }
}

/// `history` holds what each write of the step's cell has published.
void SignalOrder::play(const SyncStep& step, std::uint32_t time, std::vector<Clock>& history) {
  const SyncAccess& access = *step.access;
  BlockSignals& block = blocks_[step.block];
  block.warps.resize(std::max<std::size_t>(block.warps.size(), access.point.warp() + 1));
  WarpSignals& warp = block.warps[access.point.warp()];
  Clock clock = clock_at(step.block, access.point);
  if (!is_store(access.role) && step.writes_seen > 0) {
    join(clock, history[step.writes_seen - 1]);
    warp.reads.push_back({access.point, clock});
    block.readings[step.cell].push_back(step);
  }
  warp.times.emplace_back(access.point.event, time);
  work_left_ -= kWorkPerStoredEntry * static_cast<std::int64_t>(clock.size());

  const std::uint32_t next = summaries_[step.block].order.interval(access.point.event) + 1;
  if (block.knowledge.back().interval < next) {
    block.knowledge.push_back({next, time, block.knowledge.back().clock});
  }
  block.knowledge.back().time = time;
  join(block.knowledge.back().clock, clock);

  if (!access.writes) return;
  const auto ordinal = static_cast<std::uint32_t>(history.size() + 1);
  if (!history.empty()) join(clock, history.back());
  join(clock, {{step.cell, ordinal}});
  history.push_back(std::move(clock));
  block.writes.push_back({&access, step.cell, ordinal});
}

const SignalOrder::BlockKnowledge& SignalOrder::knowledge_at(std::uint32_t block,
                                                             trace::EventIndex event) const {
  const std::uint32_t interval = summaries_[block].order.interval(event);
  return *std::prev(
      std::ranges::upper_bound(blocks_[block].knowledge, interval, {}, &BlockKnowledge::interval));
}

SignalOrder::Clock SignalOrder::clock_at(std::uint32_t block, Point point) {
  Clock clock = knowledge_at(block, point.event).clock;
  if (point.warp() >= blocks_[block].warps.size()) return clock;
  const BlockOrder& order = summaries_[block].order;
  const std::vector<Read>& reads = blocks_[block].warps[point.warp()].reads;
  const std::uint32_t interval = order.interval(point.event);
  // The latest read of each lane holds all that the lane knows.
  trace::LaneMask wanted =
      order.has_meetings(point.warp()) ? trace::kAllLanes : trace::lane_bit(point.lane());
  auto read = std::ranges::upper_bound(reads, point.event, {},
                                       [](const Read& entry) { return entry.point.event; });
  while (read != reads.begin() && wanted != 0 &&
         order.interval((--read)->point.event) == interval) {
    --work_left_;
    if (!trace::has_lane(wanted, read->point.lane())) continue;
    if (read->point != point && !order.before(read->point, point)) continue;
    wanted &= ~trace::lane_bit(read->point.lane());
    join(clock, read->clock);
  }
  return clock;
}

std::uint32_t SignalOrder::time_of(const PlacedAccess& placed) const {
  const StridedAccess& access = *placed.access;
  const BlockSignals& block = blocks_[index_of(placed)];
  const std::uint32_t time = knowledge_at(index_of(placed), access.event).time;
  if (access.warp >= block.warps.size()) return time;
  const auto& times = block.warps[access.warp].times;
  const auto after = std::ranges::upper_bound(times, std::pair(access.event, trace::kNone));
  return after == times.begin() ? time : std::max(time, std::prev(after)->second);
}

/// Says kOrdered also where the reader heard of the write through others, or long ago.
Ordering SignalOrder::judge_reader(const Write& write, const AccessLane& reader,
                                   trace::Scope scope) const {
  constexpr int kMostTries = 64;
  const BlockSignals& block = blocks_[index_of(reader)];
  const auto readings = block.readings.find(write.cell);
  if (readings == block.readings.end() || write.access->in_library) return Ordering::kOrdered;
  const BlockOrder& order = reader.block->order;
  Ordering found = Ordering::kOrdered;
  auto step = std::ranges::lower_bound(readings->second, write.ordinal, {}, &SyncStep::writes_seen);
  for (int tries = 0; step != readings->second.end(); ++step) {
    if (++tries > kMostTries) return Ordering::kOrdered;
    const SyncAccess& read = *step->access;
    if (!order.before(read.point, reader.point())) continue;
    if (scope > trace::Scope::kBlock && is_of_block(read.role)) {
      found = Ordering::kTooNarrow;
    } else if (!read.is_atomic_instruction || !write.access->is_atomic_instruction) {
      return Ordering::kByVolatileFlag;
    } else if (read.acquires || order.fenced_before(read.point, reader.point(), scope)) {
      return Ordering::kOrdered;
    } else {
      found = Ordering::kWithoutAcquire;
    }
  }
  return found;
}

std::optional<Ordering> SignalOrder::order_by_lock(const AccessLane& one,
                                                   const AccessLane& other) const {
  const trace::Scope scope =
      one.block == other.block ? trace::Scope::kBlock : trace::Scope::kDevice;
  const Locks &ones = locks_[index_of(one)], &others = locks_[index_of(other)];
  const auto cell_of = [&](const AccessLane& access, const Locks::Section& section) {
    return std::pair(home_of(trace_, access.block->name, section.take->address),
                     section.take->address.offset());
  };
  std::optional<Ordering> best;
  for (const Locks::Section& first : ones.around(one.point())) {
    for (const Locks::Section& second : others.around(other.point())) {
      // The threads of a block may all work under a lock that one of them took.
      if (first.take == second.take || cell_of(one, first) != cell_of(other, second)) continue;
      const Ordering a = ones.guards(first, one, scope), b = others.guards(second, other, scope);
      const Ordering both = a == Ordering::kLacksFence || b == Ordering::kLacksFence
                                ? Ordering::kLacksFence
                                : std::max(a, b);
      best = std::min(best.value_or(both), both);
    }
  }
  return best;
}

Ordering SignalOrder::reach(const AccessLane& a, const AccessLane& b, bool& published) {
  const BlockOrder& order = a.block->order;
  const trace::Scope scope = a.block == b.block ? trace::Scope::kBlock : trace::Scope::kDevice;
  const std::vector<Write>& writes = blocks_[index_of(a)].writes;
  const Clock clock = clock_at(index_of(b), b.point());
  Ordering found = Ordering::kUnordered;
  for (auto write =
           std::ranges::lower_bound(writes, a.access->event, {},
                                    [](const Write& entry) { return entry.access->point.event; });
       write != writes.end(); ++write) {
    --work_left_;
    const Point point = write->access->point;
    const bool is_itself = point == a.point() && synchronises(a.access->role);
    if (!is_itself && !order.before(a.point(), point)) continue;
    const bool fenced =
        is_itself || write->access->releases || order.fenced_before(a.point(), point, scope);
    published |= fenced;
    const auto known = std::ranges::lower_bound(clock, std::pair(write->cell, write->ordinal));
    if (known == clock.end() || known->first != write->cell) continue;
    const bool is_narrow = scope > trace::Scope::kBlock && is_of_block(write->access->role);
    if (fenced && !is_narrow) {
      found = is_itself ? Ordering::kOrdered : judge_reader(*write, b, scope);
      if (holds(found)) return found;
      continue;
    }
    if (fenced || order.fenced_before(a.point(), point, trace::Scope::kBlock)) {
      found = Ordering::kTooNarrow;
    }
    if (found == Ordering::kTooNarrow) continue;
    // A volatile write to the same array is more data, and no attempt at a signal.
    if (synchronises(write->access->role) ||
        write->access->address.region() != a.access->first.region()) {
      found = Ordering::kLacksFence;
    }
  }
  return found;
}

Ordering SignalOrder::order(const AccessLane& earlier, const AccessLane& later) {
  if (earlier.block == later.block && earlier.block->order.before(earlier.point(), later.point())) {
    return Ordering::kOrdered;
  }
  if (cluster_orders(trace_, earlier, later) || cluster_orders(trace_, later, earlier)) {
    return Ordering::kOrdered;
  }
  if (const std::optional<Ordering> by_lock = order_by_lock(earlier, later)) return *by_lock;
  if (exhausted()) return Ordering::kUnknown;
  bool earlier_published = false, later_published = false;
  const Ordering forward = reach(earlier, later, earlier_published);
  if (holds(forward)) return forward;
  if (const Ordering backward = reach(later, earlier, later_published); holds(backward)) {
    return backward;
  }
  const bool could_be =
      (earlier_published && time_of(later) > 0) || (later_published && time_of(earlier) > 0);
  return !certain_ && could_be ? Ordering::kUnknown : forward;
}

}  // namespace warpwatch::analysis
