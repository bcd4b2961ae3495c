// A merge is a store to an array by a thread that has, since its last such store, loaded one other
// cell of that array. A thread's nth merge after its mth barrier belongs to round (m, n); barriers
// that are switched off count too, so that the tree keeps its shape without them.
#include "analysis/models/merge_tree.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/checks/costs/banks.hpp"
#include "analysis/checks/gaps/gaps.hpp"
#include "analysis/models/barrier_rounds.hpp"

namespace warpwatch::analysis {
namespace {

using trace::SiteKind;

constexpr std::size_t kFewestRounds = 3, kMostRounds = 12, kMostTreeEvents = 100'000;
constexpr std::int64_t kMostPlaces = 4096;

struct Store {
  LaneEvent write;
  /// The loads of the array that led to it.
  std::optional<LaneEvent> own, other;
};

using RoundKey = std::pair<std::uint32_t, std::uint32_t>;

/// Sorts the stores to one array into rounds.
class Collector {
 public:
  explicit Collector(std::size_t threads) : threads_(threads) {}

  void load(const LaneEvent& read) {
    std::vector<LaneEvent>& loads = threads_[read.thread()].loads;
    if (loads.size() <= 2) loads.push_back(read);
  }

  void store(const trace::Trace& trace, const LaneEvent& write, std::uint32_t phase) {
    Thread& thread = threads_[write.thread()];
    Store store{write};
    int others = 0;
    for (const LaneEvent& read : std::exchange(thread.loads, {})) {
      const bool is_own = read.address() == write.address();
      (is_own ? store.own : store.other) = read;
      others += is_own ? 0 : 1;
    }
    // A thread with no partner in a scan's round may store its own value back.
    if (others == 0 && store.own && value_after(trace, *store.own) == value_after(trace, write)) {
      return;
    }
    if (thread.next.first != phase) thread.next = {phase, 0};
    if (others == 1) {
      rounds[thread.next].push_back(store);
      ++thread.next.second;
    } else if (rounds.empty() || thread.next <= rounds.begin()->first) {
      fills[write.address().offset()] = write;
    } else {
      end = std::min(end, thread.next);
    }
  }

  std::map<RoundKey, std::vector<Store>> rounds;
  /// The plain stores before the first round, by offset, and the place of the first after it.
  std::map<std::int64_t, LaneEvent> fills;
  RoundKey end{trace::kNone, 0};

 private:
  struct Thread {
    std::vector<LaneEvent> loads;
    RoundKey next;
  };
  std::vector<Thread> threads_;
};

std::map<trace::RegionId, Collector> collect(const trace::Trace& trace,
                                             const trace::BlockLog& block) {
  const std::size_t warps = trace::warps_in(trace.launches[block.launch].block);
  std::map<trace::RegionId, Collector> arrays;
  std::vector<std::uint32_t> phases(warps);
  for (trace::EventIndex index = 0; index < std::min(block.events.size(), kMostTreeEvents);
       ++index) {
    const trace::WarpEvent& event = block.events[index];
    const SiteKind kind = trace.site(event).kind;
    if (kind == SiteKind::kBarrierRelease || passes_removed_barrier(trace, event)) {
      // A warp that comes to a barrier in two parts still passes it once.
      phases[event.warp] += trace::has_lane(event.mask, 0) ? 1 : 0;
    }
    if (kind != SiteKind::kLoad && kind != SiteKind::kStore) continue;
    for (const int lane : trace::Lanes{event.mask}) {
      const LaneEvent access{&block, index, lane};
      if (trace.region(access.address()).kind == trace::RegionKind::kUnmapped) continue;
      Collector& array =
          arrays.try_emplace(access.address().region(), warps * trace::kWarpSize).first->second;
      kind == SiteKind::kLoad ? array.load(access) : array.store(trace, access, phases[event.warp]);
    }
  }
  return arrays;
}

class TreeBuilder {
 public:
  TreeBuilder(const trace::Trace& trace, const Collector& collector)
      : trace_(trace), held_(collector.fills) {
    for (const auto& [key, stores] : collector.rounds) {
      if (key < collector.end && rounds_.size() < kMostRounds) rounds_.push_back(&stores);
    }
  }

  std::optional<MergeTree> build() {
    if (rounds_.size() < kFewestRounds) return {};
    const LaneEvent& sample = rounds_[0]->front().write;
    width_ = trace_.site(sample.event()).width;
    tree_ = {.block = sample.block,
             .array = array_at(trace_, sample.block->launch, sample.address(), width_),
             .region = sample.address().region()};
    if (!measure()) return {};
    for (const auto& [offset, write] : held_) note(tree_.leaves, write);
    for (const std::vector<Store>* stores : rounds_) add_round(*stores);
    trace_root(tree_);
    // A loop that shifts or smooths its array has rounds too, but they do not gather.
    return tree_.leaves_in_root > rounds_.size() + 1 ? std::optional(std::move(tree_))
                                                     : std::nullopt;
  }

 private:
  std::int64_t place(const LaneEvent& access) const {
    return (access.address().offset() - tree_.array->origin) / tree_.array->element.bytes;
  }

  bool measure() {
    std::int64_t first = place(rounds_[0]->front().write), last = first;
    for (const std::vector<Store>* stores : rounds_) {
      for (const Store& store : *stores) {
        first = std::min({first, place(store.write), place(*store.other)});
        last = std::max({last, place(store.write), place(*store.other)});
      }
    }
    if (last - first >= kMostPlaces) return false;
    tree_.first = first;
    tree_.leaves.resize(last - first + 1);
    return true;
  }

  void note(std::vector<std::optional<std::string>>& values, const LaneEvent& access) const {
    const std::int64_t index = place(access) - tree_.first;
    if (index >= 0 && std::cmp_less(index, values.size())) {
      values[index] = format_value(trace_, access);
    }
  }

  Flaw flaw_of(const LaneEvent& read) {
    if (!is_inside(trace_, read)) return Flaw::kOutside;
    const bool is_shared = trace_.region(read.address()).space == trace::Space::kShared;
    if (unlogged_writer(trace_, read.block->launch,
                        is_shared ? trace::kSharedMemory : trace::kGlobalMemory)) {
      return Flaw::kNone;
    }
    const auto held = held_.find(read.address().offset());
    if (held != held_.end()) {
      const bool comparable = trace_.site(held->second.event()).width == width_;
      return comparable && value_after(trace_, held->second) != value_after(trace_, read)
                 ? Flaw::kStale
                 : Flaw::kNone;
    }
    if (is_shared) return Flaw::kUnwritten;
    note(tree_.leaves, read);
    return Flaw::kNone;
  }

  void count_cost(MergeRound& round, const std::set<trace::EventIndex>& events) const {
    std::set<int> warps;
    for (const trace::EventIndex index : events) {
      const trace::WarpEvent& event = tree_.block->events[index];
      warps.insert(event.warp);
      const WarpAccess access = warp_access(trace_, *tree_.block, event, trace::Space::kShared);
      if (access.mask == 0) continue;
      const int passes = count_passes(access).actual;
      ++round.requests;
      round.passes += passes;
      round.worst_passes = std::max(round.worst_passes, passes);
    }
    round.warps.assign(warps.begin(), warps.end());
    round.last_event = *events.rbegin();
  }

  void add_round(const std::vector<Store>& stores) {
    MergeRound round{.keeps_own = true, .threads = static_cast<int>(stores.size())};
    round.values.resize(tree_.leaves.size());
    std::set<trace::EventIndex> events;
    for (const Store& store : stores) {
      const LaneEvent& read = *store.other;
      round.merges.push_back(
          {read, place(read), place(store.write), format_value(trace_, read), flaw_of(read)});
      note(round.values, store.write);
      events.insert({store.write.index, read.index});
      if (!store.own) continue;
      events.insert(store.own->index);
      if (!held_.contains(store.own->address().offset())) flaw_of(*store.own);
    }
    for (const Store& store : stores) held_[store.write.address().offset()] = store.write;
    std::ranges::sort(round.merges, {}, &Merge::to);
    count_cost(round, events);
    tree_.rounds.push_back(std::move(round));
  }

  const trace::Trace& trace_;
  /// The last store to each offset in the rounds so far.
  std::map<std::int64_t, LaneEvent> held_;
  std::vector<const std::vector<Store>*> rounds_;
  std::uint32_t width_ = 0;
  MergeTree tree_;
};

/// The leaves that some places depend on at the end. Marks the merges on the way.
std::size_t follow(MergeTree& tree, std::set<std::int64_t> places) {
  for (auto round = tree.rounds.rbegin(); round != tree.rounds.rend(); ++round) {
    std::set<std::int64_t> before = round->keeps_own ? places : std::set<std::int64_t>();
    for (Merge& merge : round->merges) {
      merge.reaches_root = places.contains(merge.to);
      if (merge.reaches_root) before.insert(merge.from);
    }
    places = std::move(before);
  }
  return places.size();
}

void spread_damage(MergeTree& tree) {
  std::set<std::int64_t> spoiled;
  for (MergeRound& round : tree.rounds) {
    const std::set<std::int64_t> before = spoiled;
    for (Merge& merge : round.merges) {
      merge.brings_damage = merge.flaw != Flaw::kNone || before.contains(merge.from);
      merge.is_spoiled = merge.brings_damage || (round.keeps_own && before.contains(merge.to));
      spoiled.erase(merge.to);
      if (merge.is_spoiled) spoiled.insert(merge.to);
    }
  }
}

}  // namespace

void trace_root(MergeTree& tree) {
  constexpr std::size_t kMostTried = 64;
  spread_damage(tree);
  // A reduction gathers at one end of the array, a scan at the other and a butterfly everywhere.
  const std::vector<Merge>& last = tree.rounds.back().merges;
  const std::size_t at_front = follow(tree, {last.front().to}),
                    at_back = follow(tree, {last.back().to});
  tree.root = at_front >= at_back ? last.front().to : last.back().to;
  tree.leaves_in_root = std::max(at_front, at_back);
  std::set<std::int64_t> roots = {tree.root};
  for (const Merge& merge : last) {
    const bool is_root = last.size() > kMostTried ? at_front == at_back
                                                  : follow(tree, {merge.to}) == tree.leaves_in_root;
    if (is_root) roots.insert(merge.to);
  }
  tree.roots = roots.size();
  follow(tree, roots);
  if (at_front >= at_back) return;
  // Every place of a scan is a result.
  for (MergeRound& round : tree.rounds) {
    for (Merge& merge : round.merges) merge.reaches_root = true;
  }
}

std::optional<MergeTree> find_merge_tree(const trace::Trace& trace, const trace::BlockLog& block) {
  for (const auto& [region, collector] : collect(trace, block)) {
    if (auto tree = TreeBuilder(trace, collector).build()) return tree;
  }
  return {};
}

}  // namespace warpwatch::analysis
