#include "analysis/telling_example.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "analysis/models/memory_replay.hpp"
#include "analysis/models/read_write_pairs.hpp"

namespace warpwatch::analysis {
namespace {

constexpr std::size_t kMostEventsSearched = 50'000;

/// 0 within a warp, 1 within a block, and else 2.
int distance_between(const ReadWritePair& pair) {
  if (pair.access.block != pair.other->block) return 2;
  return pair.access.event().warp != pair.other->event().warp ? 1 : 0;
}

std::size_t barriers_passed(const trace::Trace& trace, const LaneEvent& access) {
  return std::ranges::count_if(
      std::span(access.block->events).first(access.index), [&](const trace::WarpEvent& event) {
        return event.warp == access.event().warp && trace::has_lane(event.mask, access.lane) &&
               trace.site(event).kind == trace::SiteKind::kBarrierRelease;
      });
}

bool is_instance_of(const ReadWritePair& pair, const ReadWritePair& cited) {
  return pair.other && pair.access.event().line == cited.access.event().line &&
         pair.other->event().line == cited.other->event().line &&
         pair.access.address().region() == cited.access.address().region() &&
         pair.access.address() == pair.other->address() &&
         distance_between(pair) == distance_between(cited) &&
         (pair.access.block != pair.other->block || pair.access.thread() != pair.other->thread());
}

void cite(const trace::Trace& trace, const LaneEvent& access, trace::Witness& witness) {
  witness.block = access.block->block;
  witness.thread = access.thread();
  witness.event = access.index;
  witness.address = access.address();
  witness.width = trace.site(access.event()).width;
  witness.cell = cell_name(trace, access);
}

/// Looks among these blocks, of which the first is the reader's.
bool cite_bad_read(const trace::Trace& trace, std::vector<const trace::BlockLog*> blocks,
                   const ReadWritePair& cited, trace::Finding& race) {
  const MemoryReplay replay(trace, std::move(blocks));
  const std::vector<ReadWritePair>& bad = replay.bad_reads();
  auto found = std::ranges::find_if(bad, [&](const ReadWritePair& pair) {
    return pair.access == cited.access && is_instance_of(pair, cited);
  });
  if (found == bad.end()) {
    found = std::ranges::find_if(
        bad, [&](const ReadWritePair& pair) { return is_instance_of(pair, cited); });
  }
  // A read of nothing may have a barrier between it and the write, and is then no race.
  if (found == bad.end() ||
      (distance_between(*found) < 2 &&
       barriers_passed(trace, found->access) != barriers_passed(trace, *found->other))) {
    return false;
  }
  cite(trace, found->access, race.witnesses[0]);
  cite(trace, *found->other, race.witnesses[1]);
  return true;
}

}  // namespace

void cite_telling_example(const trace::Trace& trace, trace::Finding& race) {
  constexpr std::array kPlainRaces = {trace::Cause::kWithinWarp, trace::Cause::kBetweenWarps,
                                      trace::Cause::kBetweenBlocks};
  if (std::ranges::count(kPlainRaces, race.cause) == 0 || race.witnesses.size() < 2 ||
      race.witnesses[0].action != trace::Action::kRead ||
      race.witnesses[1].action != trace::Action::kWrite) {
    return;
  }
  const std::optional<ReadWritePair> cited = read_write_pair_of(trace, race);
  if (!cited || !cited->other) return;
  std::vector<const trace::BlockLog*> blocks = {cited->access.block};
  if (cited->other->block != blocks[0]) blocks.push_back(cited->other->block);
  std::size_t events = blocks.front()->events.size() + blocks.back()->events.size();
  if (events > 2 * kMostEventsSearched || cite_bad_read(trace, blocks, *cited, race) ||
      blocks.size() > 1) {
    return;
  }
  for (const trace::BlockLog& other : trace.logs_of(blocks[0]->launch)) {
    events += other.events.size();
    if (events > kMostEventsSearched / 10) return;
    if (&other != blocks[0] && cite_bad_read(trace, {&other}, *cited, race)) return;
  }
}

}  // namespace warpwatch::analysis
