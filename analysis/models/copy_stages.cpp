#include "analysis/models/copy_stages.hpp"

#include <algorithm>
#include <tuple>

namespace warpwatch::analysis {
namespace {

using trace::SiteKind;

/// The copies into one array that all warps make in their nth group, or for one phase.
struct CopyBatch {
  trace::RegionId region = 0;
  std::int64_t begin = INT64_MAX, end = 0;
  StageFill fill;
};

class BatchFinder {
 public:
  BatchFinder(const trace::Trace& trace, const trace::BlockLog& block,
              const SplitBarriers& barriers)
      : trace_(trace), block_(block), barriers_(barriers) {}

  std::vector<CopyBatch> find() && {
    for (trace::EventIndex at = 0; at < block_.events.size(); ++at) {
      const trace::WarpEvent& event = block_.events[at];
      const trace::Site& site = trace_.site(event);
      if (site.kind == SiteKind::kBulkWrite ||
          (site.kind == SiteKind::kStore && site.copy == trace::Copy::kPerThread)) {
        add_copy(at);
      } else if (site.kind == SiteKind::kCopyCommit && site.copy == trace::Copy::kPerThread) {
        ++warps_[event.warp].groups;
      } else if (site.kind == SiteKind::kCopyWait && site.copy == trace::Copy::kPerThread) {
        WarpCopies& warp = warps_[event.warp];
        land(warp, warp.groups - std::min(warp.groups, site.groups_left), barriers_.times[at]);
      } else if (site.kind == SiteKind::kPhaseArrive &&
                 site.arrival == trace::Arrival::kAfterCopies) {
        WarpCopies& warp = warps_[event.warp];
        land(warp, ++warp.groups, barriers_.phases[barriers_.phase_of_arrival.at(at)].end);
      }
    }
    std::vector<CopyBatch> batches;
    for (const auto& [key, batch] : batches_) batches.push_back(batch);
    return batches;
  }

 private:
  struct WarpCopies {
    std::uint32_t groups = 0;
    /// With the group of each.
    std::vector<std::pair<std::uint32_t, CopyBatch*>> in_flight;
  };

  void add_copy(trace::EventIndex at) {
    const trace::WarpEvent& event = block_.events[at];
    const trace::Site& site = trace_.site(event);
    WarpCopies& warp = warps_[event.warp];
    // A bulk copy's own arrival comes next.
    const auto phase = site.is_bulk() ? barriers_.phase_of_arrival.upper_bound(at)
                                      : barriers_.phase_of_arrival.end();
    const bool has_phase = phase != barriers_.phase_of_arrival.end();
    for (const int lane : trace::Lanes{event.mask}) {
      const trace::Address address = block_.address(event, lane);
      if (trace_.region(address).space != trace::Space::kShared) continue;
      const auto [entry, is_new] = batches_.try_emplace(
          {has_phase, has_phase ? phase->second : warp.groups, address.region()});
      CopyBatch& batch = entry->second;
      if (is_new) {
        batch = {.region = address.region(),
                 .fill = {.start = barriers_.times[at], .line = event.line}};
      }
      batch.begin = std::min(batch.begin, address.offset());
      batch.end = std::max<std::int64_t>(
          batch.end,
          address.offset() + (site.is_bulk() ? block_.bulk_bytes(event, lane) : site.width));
      if (has_phase) {
        batch.fill.landed = barriers_.phases[phase->second].end;
      } else if (warp.in_flight.empty() || warp.in_flight.back().second != &batch) {
        warp.in_flight.emplace_back(warp.groups, &batch);
      }
    }
  }

  static void land(WarpCopies& warp, std::uint32_t groups, std::optional<Cycle> time) {
    std::erase_if(warp.in_flight, [&](const auto& copy) {
      if (copy.first < groups) copy.second->fill.landed = std::max(copy.second->fill.landed, time);
      return copy.first < groups;
    });
  }

  const trace::Trace& trace_;
  const trace::BlockLog& block_;
  const SplitBarriers& barriers_;
  std::map<trace::WarpIndex, WarpCopies> warps_;
  std::map<std::tuple<bool, std::size_t, trace::RegionId>, CopyBatch> batches_;
};

/// Batches that overlap fill one buffer.
std::vector<CopyStage> stages_of(std::vector<CopyBatch> batches) {
  std::ranges::sort(batches, {},
                    [](const CopyBatch& batch) { return std::pair(batch.region, batch.begin); });
  std::vector<CopyStage> stages;
  for (const CopyBatch& batch : batches) {
    if (stages.empty() || stages.back().first.region() != batch.region ||
        stages.back().first.offset() + static_cast<std::int64_t>(stages.back().bytes) <=
            batch.begin) {
      stages.push_back({{batch.region, batch.begin}});
    }
    stages.back().bytes =
        std::max<std::uint64_t>(stages.back().bytes, batch.end - stages.back().first.offset());
    stages.back().fills.push_back(batch.fill);
  }
  for (CopyStage& stage : stages) std::ranges::sort(stage.fills, {}, &StageFill::start);
  return stages;
}

}  // namespace

const StageFill* CopyStage::fill_at(Cycle now) const {
  const auto next = std::ranges::upper_bound(fills, now, {}, &StageFill::start);
  return next == fills.begin() ? nullptr : &*std::prev(next);
}

std::vector<CopyStage> find_copy_stages(const trace::Trace& trace, const trace::BlockLog& block,
                                        const SplitBarriers& barriers) {
  std::vector<CopyStage> stages = stages_of(BatchFinder(trace, block, barriers).find());
  for (trace::EventIndex at = 0; at < block.events.size() && !stages.empty(); ++at) {
    const trace::WarpEvent& event = block.events[at];
    if (trace.site(event).kind != SiteKind::kLoad) continue;
    const trace::Address address = block.address(event, trace::first_lane(event.mask));
    const Cycle now = barriers.times[at];
    for (CopyStage& stage : stages) {
      const bool is_inside =
          address.region() == stage.first.region() &&
          static_cast<std::uint64_t>(address.offset() - stage.first.offset()) < stage.bytes;
      const StageFill* const latest = is_inside ? stage.fill_at(now) : nullptr;
      if (!latest) continue;
      StageFill& fill = stage.fills[latest - stage.fills.data()];
      fill.first_use = fill.first_use.value_or(now);
      fill.last_use = now;
    }
  }
  return stages;
}

}  // namespace warpwatch::analysis
