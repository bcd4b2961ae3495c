#include "capture/emulator/follow/investigator.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <tuple>

#include "analysis/flow/cell_names.hpp"
#include "analysis/flow/cell_uses.hpp"
#include "base/error.hpp"
#include "capture/emulator/follow/follower.hpp"
#include "capture/emulator/follow/unoptimised.hpp"

namespace warpwatch::emulator {
namespace {

/// For each region of one run, the same in another: the nth of its name, or of its kind and size.
std::vector<trace::RegionId> match_regions(const std::vector<trace::Region>& from,
                                           const std::vector<trace::Region>& to) {
  const auto key = [](const trace::Region& region) {
    return std::tuple(region.kind, region.space, region.name, region.bytes);
  };
  std::map<decltype(key(from[0])), std::vector<trace::RegionId>> unmatched;
  for (trace::RegionId id = to.size(); id-- > 0;) unmatched[key(to[id])].push_back(id);
  std::vector<trace::RegionId> matches;
  for (const trace::Region& region : from) {
    std::vector<trace::RegionId>& alike = unmatched[key(region)];
    matches.push_back(alike.empty() ? trace::unmapped_region(region.space) : alike.back());
    if (!alike.empty()) alike.pop_back();
  }
  return matches;
}

}  // namespace

Investigator* Investigator::get() {
  static Investigator* const only = []() -> Investigator* {
    const char* folder = std::getenv(capture::kInquiryVariable);
    auto inquiry = folder && *folder ? capture::take_inquiry(folder) : std::nullopt;
    return inquiry ? new Investigator(folder, std::move(*inquiry)) : nullptr;
  }();
  return only;
}

GridResult Investigator::run(const trace::Trace& trace, DeviceMemory& memory,
                             const LaunchContext& launch, GridObserver observer, const Run& run) {
  observer.checks = inquiry_.regions.empty();
  observer.has_no_races = inquiry_.has_no_races;
  if (inquiry_.blocks.contains(launch.id)) {
    return follow(trace, memory, launch, std::move(observer), run);
  }
  if (inquiry_.cell && !cell_) {
    const trace::RegionId own =
        match_regions(inquiry_.regions, trace.regions)[inquiry_.cell->address.region()];
    if (trace.regions[own].kind != trace::RegionKind::kUnmapped) {
      cell_ = {{own, inquiry_.cell->address.offset()}, inquiry_.cell->bytes};
    }
  }
  if (const auto named = analysis::cell_in_launch(trace, launch.id, inquiry_.cell_name)) {
    cell_ = named;
  }
  return cell_ ? survey(trace, launch.id, std::move(observer), run) : run(observer);
}

GridResult Investigator::survey(const trace::Trace& trace, trace::LaunchId launch,
                                GridObserver observer, const Run& run) {
  analysis::CellSurvey survey(trace, launch, *cell_);
  if (!observer.inspect) observer.watched = cell_;
  observer.inspect = [&survey, others = observer.inspect](const trace::BlockLog& log) {
    if (others) others(log);
    survey.inspect(log);
  };
  GridResult result = run(observer);
  answer(trace, {.uses = {survey.result(result.spans)}});
  return result;
}

GridResult Investigator::follow(const trace::Trace& trace, DeviceMemory& memory,
                                const LaunchContext& launch, GridObserver observer,
                                const Run& run) {
  std::vector<trace::BlockIndex> blocks = std::move(inquiry_.blocks.extract(launch.id).mapped());
  has_followed_ = true;
  if (std::ranges::max(blocks) >= launch.grid.count()) return run(observer);
  // Blocks that signal to each other may hand values on, so a small grid is followed whole.
  if (launch.program->shares_memory_between_blocks() &&
      launch.grid.count() <= analysis::most_followed_blocks(launch.block)) {
    for (trace::BlockIndex block = 0; block < launch.grid.count(); ++block) {
      if (std::ranges::count(blocks, block) == 0) blocks.push_back(block);
    }
  }
  const UnoptimisedKernel twin =
      load_unoptimised(trace, launch.id, inquiry_.unoptimised_ptx, memory);
  Follower follower(trace, twin.ptx, twin.module, twin.kernel, launch, std::move(blocks));
  observer.stand_in = [&](trace::BlockIndex block) { return follower.stand_in(block); };
  observer.inspect = [&](const trace::BlockLog& log) { follower.inspect(log); };
  // With no race, only atomics can hand these blocks a value of the others.
  if (!launch.program->has_blind_atomics) observer.watched = trace::Cell{};
  GridResult result = run(observer);
  if (const Op* unsupported = result.side_effects.unsupported) {
    throw Error("cannot emulate '" + follower.name_of_refusal(*unsupported, *launch.program) +
                "', so the block cannot be followed");
  }
  answer(trace, follower.finish(memory));
  return result;
}

void Investigator::answer(const trace::Trace& trace, trace::Flow flow) const {
  if (!inquiry_.regions.empty()) {
    const std::vector<trace::RegionId> asked = match_regions(trace.regions, inquiry_.regions);
    const auto rename = [&](trace::Address& address) {
      address = {asked[address.region()], address.offset()};
    };
    for (trace::CellUse& use : flow.uses) rename(use.cell.address);
    for (trace::Value& value : flow.values) rename(value.address);
    for (trace::RegionSpan& span : flow.spans) {
      if (span.region != kNone) span.region = asked[span.region];
    }
  }
  capture::add_answer(folder_, flow);
}

}  // namespace warpwatch::emulator
