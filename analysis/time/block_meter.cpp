#include "analysis/time/block_meter.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "analysis/checks/costs/sectors.hpp"
#include "base/rounding.hpp"

namespace warpwatch::analysis {
namespace {

constexpr std::size_t kLongestTape = 1 << 15;
/// Of a basic block that a warp first comes to after its tape is full.
constexpr std::uint8_t kLateVisits = 32;

/// Neighbouring lines whose atomics take turns with each other, as measured.
constexpr std::uint64_t kLinesPerSlice = 4;

bool is_on_tape(trace::SiteKind kind) {
  using enum trace::SiteKind;
  return kind == kBarrierRelease || kind == kClusterWait || kind == kFence || kind == kCopyCommit ||
         kind == kCopyWait || kind == kPhaseArrive || kind == kPhaseWait;
}

}  // namespace

void BlockMeter::start(const trace::Trace& trace, const CodePlan& plan, trace::Dim3 shape,
                       bool is_taped) {
  trace_ = &trace;
  plan_ = &plan;
  sites.assign(plan.sites.size(), {});
  warps.assign(trace::warps_in(shape), {});
  arrays.clear();
  queue.clear();
  samples.clear();
  tape = {.timed = kLongestTape / warps.size()};
  if (!is_taped) return;
  tape.warps.resize(warps.size());
  taped_visits_.assign(warps.size() * sites.size(), 0);
}

void BlockMeter::read(const trace::BlockLog& piece) {
  using enum trace::SiteKind;
  if (!tape.warps.empty()) known_costs_.assign(piece.addresses.size(), {});
  for (const trace::WarpEvent& event : piece.events) {
    const std::uint32_t id = event.site - plan_->first_site;
    if (id >= sites.size() || plan_->sites[id].end == 0) continue;
    const trace::Site& site = trace_->site(event);
    WarpTally& warp = warps[event.warp];
    if (warp.is_delayed) {
      warp.delay += event.clock - std::exchange(warp.delayed_since, event.clock);
    }
    if (site.kind == kStep) enter(warp, event, id);
    if (warp.is_skipped) continue;
    ++sites[id].visits;
    sites[id].lanes += trace::lane_count(event.mask);
    const bool is_access = site.is_access() || site.is_bulk();
    if (is_access) count_access(piece, event, id);
    if (site.kind == kBranch && (event.detail & event.mask) != 0 &&
        (~event.detail & event.mask) != 0) {
      warp.split = id;
    }
    if (!warp.is_taped) continue;
    if (is_access) {
      record(piece, event, id);
    } else if (site.kind == kStep || is_on_tape(site.kind)) {
      tape.warps[event.warp].push_back({id});
    }
  }
}

void BlockMeter::enter(WarpTally& warp, const trace::WarpEvent& event, std::uint32_t site) {
  const PlannedSite& step = plan_->sites[site];
  warp.is_delayed = step.delays;
  warp.delayed_since = event.clock;
  // Only the first trip of a waiting loop counts.
  if (std::exchange(warp.loop, step.waiting_loop) != step.waiting_loop) warp.steps_seen = 0;
  warp.is_skipped = (warp.steps_seen & step.bit) != 0;
  warp.steps_seen |= step.bit;
  if (warp.is_skipped) return;
  warp.instructions += step.instructions;
  if (event.mask != trace::kAllLanes && warp.split != trace::kNone) {
    sites[warp.split].idle +=
        step.instructions * static_cast<float>(trace::lane_count(~event.mask)) / trace::kWarpSize;
  }
  if (tape.warps.empty()) return;
  std::uint8_t& visits = taped_visits_[event.warp * sites.size() + site];
  warp.is_taped = visits < kLateVisits || tape.warps[event.warp].size() < tape.timed;
  if (visits < kLateVisits) ++visits;
}

/// The outer lanes stand for the rest, which is exact for nearly every pattern and far quicker.
void BlockMeter::count_access(const trace::BlockLog& log, const trace::WarpEvent& event,
                              std::uint32_t id) {
  const trace::Site& site = trace_->site(event);
  const int lane = trace::first_lane(event.mask);
  const std::uint64_t width = site.is_bulk() ? log.bulk_bytes(event, lane) : site.width;
  const std::uint64_t bytes = width * trace::lane_count(event.mask);
  const trace::Address first = log.address(event, lane);
  const trace::Space space = trace_->region(first).space;
  if (space == trace::Space::kShared) sites[id].shared_bytes += bytes;
  if (space != trace::Space::kGlobal) return;
  sites[id].global_bytes += bytes;

  auto array = std::ranges::find(arrays, first.region(), &ArrayTally::region);
  if (array == arrays.end()) {
    array = arrays.insert(array, {first.region(), first.offset(), first.offset()});
  }
  const trace::Address last = log.address(event, std::bit_width(event.mask) - 1);
  for (const trace::Address address : {first, last.region() == first.region() ? last : first}) {
    array->lowest = std::min(array->lowest, address.offset());
    array->highest = std::max<std::int64_t>(array->highest, address.offset() + width);
  }
  if (site.kind == trace::SiteKind::kLoad || site.kind == trace::SiteKind::kBulkRead) {
    array->read += bytes;
    sites[id].array = first.region();
  }
  if (site.kind == trace::SiteKind::kAtomic) join_queue(log, event, id);
}

void BlockMeter::join_queue(const trace::BlockLog& log, const trace::WarpEvent& event,
                            std::uint32_t site) {
  const bool is_combined = plan_->instructions[plan_->sites[site].first].is_combined;
  lines_.clear();
  find_lines(warp_access(*trace_, log, event, trace::Space::kGlobal), true, lines_);
  for (const LineUse& use : lines_) {
    const bool adds_reals = trace_->site(event).scalar == trace::Scalar::kFloat;
    queue.push_back({use.line / kLinesPerSlice, is_combined ? 1 : use.turns,
                     adds_reals ? use.most_alike : 0, site, warps[event.warp].loop != 0});
  }
}

void BlockMeter::record(const trace::BlockLog& log, const trace::WarpEvent& event,
                        std::uint32_t id) {
  const trace::Site& site = trace_->site(event);
  const PlannedInstruction& code = plan_->instructions[plan_->sites[id].first];
  TapeEntry entry{id, trace_->region(log.address(event, trace::first_lane(event.mask))).space};
  if (entry.space == trace::Space::kShared && site.is_access() &&
      site.kind != trace::SiteKind::kAtomic) {
    KnownCost& known = known_costs_[event.addresses];
    if (known.site != event.site || known.mask != event.mask) {
      known = {event.site, event.mask,
               cost_of_shared(warp_access(*trace_, log, event, entry.space), code)};
    }
    SiteSample& sample = samples[id];
    ++sample.visits;
    entry.passes = weigh_shared(known.cost, sample.work);
  } else if (!site.is_bulk()) {
    const WarpAccess access = warp_access(*trace_, log, event, entry.space);
    SiteSample& sample = samples[id];
    ++sample.visits;
    if (entry.space == trace::Space::kShared) {
      entry.passes = weigh_shared_atomic(access, site, code, warps.size(), sample.work);
    } else if (entry.space == trace::Space::kConstant) {
      entry.passes = weigh_constant(access, code, sample.work);
    } else {
      entry.first_line = tape.lines.size();
      find_lines(access, site.kind == trace::SiteKind::kAtomic && !code.is_combined, tape.lines);
      entry.line_count = tape.lines.size() - entry.first_line;
      entry.least_sectors =
          divide_up<std::uint32_t>(trace::lane_count(access.mask) * access.width, kSectorBytes);
      entry.passes =
          weigh_global(access, site, std::span(tape.lines).last(entry.line_count), sample.work);
    }
  }
  tape.warps[event.warp].push_back(entry);
}

}  // namespace warpwatch::analysis
