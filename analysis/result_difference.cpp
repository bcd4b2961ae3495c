#include "analysis/result_difference.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace warpwatch::analysis {
namespace {

using Runs = Paired<const trace::Trace&>;
using trace::EventIndex;
using trace::SiteKind;

bool same_value(Runs runs, const Paired<LoggedAccess>& pair) {
  const auto& [one, other] = pair;
  const std::uint32_t words = runs.reference.site(one.event()).value_words();
  if (words != runs.studied.site(other.event()).value_words()) return false;
  for (std::uint32_t word = 0; word < words; ++word) {
    if (one.block->planes[one.event().planes + word][one.lane] !=
        other.block->planes[other.event().planes + word][other.lane]) {
      return false;
    }
  }
  return true;
}

using Stores = std::map<std::pair<trace::RegionId, std::int64_t>, LoggedAccess>;

void add_stores(const trace::Trace& trace, const trace::BlockLog& block, Stores& stores) {
  for (EventIndex index = 0; index < block.events.size(); ++index) {
    const trace::WarpEvent& event = block.events[index];
    if (trace.site(event).kind != SiteKind::kStore) continue;
    for (const int lane : trace::Lanes{event.mask}) {
      const trace::Address address = block.address(event, lane);
      if (trace.region(address).space != trace::Space::kGlobal) continue;
      stores[{address.region(), address.offset()}] = {&block, index, lane};
    }
  }
}

std::map<trace::RegionId, std::vector<ResultCell>> results_of(Runs runs, trace::LaunchId launch) {
  const auto logs = [&](const trace::Trace& trace) {
    return std::ranges::equal_range(trace.blocks, launch, {}, &trace::BlockLog::launch);
  };
  Paired<Stores> stores;
  const auto references = logs(runs.reference);
  for (const trace::BlockLog& block : logs(runs.studied)) {
    const auto twin =
        std::ranges::lower_bound(references, block.block, {}, &trace::BlockLog::block);
    if (twin == references.end() || twin->block != block.block || twin->dropped + block.dropped > 0)
      continue;
    add_stores(runs.reference, *twin, stores.reference);
    add_stores(runs.studied, block, stores.studied);
  }
  std::map<trace::RegionId, std::vector<ResultCell>> arrays;
  for (const auto& [place, store] : stores.studied) {
    const auto twin = stores.reference.find(place);
    if (twin == stores.reference.end()) continue;
    const Paired<LoggedAccess> pair{twin->second, store};
    arrays[place.first].push_back({pair, !same_value(runs, pair)});
  }
  return arrays;
}

/// A thread's accesses of one kind, in program order.
std::vector<LoggedAccess> accesses_of(const trace::Trace& trace, const trace::BlockLog& block,
                                      int thread, SiteKind kind) {
  std::vector<LoggedAccess> accesses;
  const int lane = thread % trace::kWarpSize;
  for (EventIndex index = 0; index < block.events.size(); ++index) {
    const trace::WarpEvent& event = block.events[index];
    if (event.warp == thread / trace::kWarpSize && trace::has_lane(event.mask, lane) &&
        trace.site(event).kind == kind) {
      accesses.push_back({&block, index, lane});
    }
  }
  return accesses;
}

std::vector<Paired<LoggedAccess>> paired_accesses(Runs runs, const Paired<LoggedAccess>& blocks,
                                                  int thread, SiteKind kind) {
  const auto key = [](const LoggedAccess& access) {
    return std::tuple(access.event().line, access.address().region(), access.address().offset());
  };
  std::multimap<decltype(key({})), LoggedAccess> unpaired;
  for (const LoggedAccess& access :
       accesses_of(runs.reference, *blocks.reference.block, thread, kind)) {
    unpaired.emplace(key(access), access);
  }
  std::vector<Paired<LoggedAccess>> pairs;
  for (const LoggedAccess& access :
       accesses_of(runs.studied, *blocks.studied.block, thread, kind)) {
    const auto twin = unpaired.lower_bound(key(access));
    if (twin == unpaired.end() || twin->first != key(access)) continue;
    pairs.push_back({twin->second, access});
    unpaired.erase(twin);
  }
  return pairs;
}

std::optional<LoggedAccess> last_write_before(const trace::Trace& trace, const LoggedAccess& read) {
  for (EventIndex index = read.index; index-- > 0;) {
    const trace::WarpEvent& event = read.block->events[index];
    if (trace.site(event).kind != SiteKind::kStore) continue;
    for (const int lane : trace::Lanes{event.mask}) {
      if (read.block->address(event, lane) == read.address())
        return LoggedAccess{read.block, index, lane};
    }
  }
  return {};
}

std::optional<Paired<LoggedAccess>> write_seen_by(Runs runs, const Paired<LoggedAccess>& read) {
  const auto write = last_write_before(runs.reference, read.reference);
  if (!write) return {};
  for (const auto& pair : paired_accesses(runs, read, write->thread(), SiteKind::kStore)) {
    if (pair.reference.index == write->index) return pair;
  }
  return {};
}

/// The storing thread's latest read that differs, or else its latest shared read, or else any.
std::optional<ResultCause> read_behind(Runs runs, const Paired<LoggedAccess>& store) {
  std::optional<ResultCause> cause;
  std::pair<bool, bool> best;
  for (const auto& read : paired_accesses(runs, store, store.studied.thread(), SiteKind::kLoad)) {
    if (read.studied.index > store.studied.index) break;
    const std::pair score(
        !same_value(runs, read),
        runs.studied.region(read.studied.address()).space == trace::Space::kShared);
    if (score < best) continue;
    best = score;
    cause = {.read = read, .differs = score.first};
  }
  if (cause) cause->write = write_seen_by(runs, cause->read);
  return cause;
}

}  // namespace

std::vector<ResultCell> compare_results(Runs runs) {
  std::vector<ResultCell> agreeing;
  const std::size_t launches =
      std::min(runs.reference.launches.size(), runs.studied.launches.size());
  for (trace::LaunchId launch = 0; launch < launches; ++launch) {
    if (runs.reference.launches[launch].block != runs.studied.launches[launch].block) continue;
    std::vector<ResultCell> largest;
    for (auto& [region, cells] : results_of(runs, launch)) {
      if (std::ranges::any_of(cells, &ResultCell::differs)) return std::move(cells);
      if (cells.size() > largest.size()) largest = std::move(cells);
    }
    if (!largest.empty()) agreeing = std::move(largest);
  }
  return agreeing;
}

std::optional<ResultCause> find_cause(Runs runs, const ResultCell& result) {
  constexpr int kLongestChain = 256;
  std::optional<ResultCause> cause = read_behind(runs, result.store);
  for (int link = 0; link < kLongestChain && cause && cause->differs && cause->write; ++link) {
    const Paired<LoggedAccess>& write = *cause->write;
    if (write.studied.index > cause->read.studied.index || same_value(runs, write)) break;
    // The write came in time, but its thread had already been given a different value.
    const std::optional<ResultCause> earlier = read_behind(runs, write);
    if (!earlier || !earlier->differs) break;
    cause = earlier;
  }
  return cause;
}

}  // namespace warpwatch::analysis
