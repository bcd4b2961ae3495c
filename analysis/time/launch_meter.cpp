#include "analysis/time/launch_meter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/checks/costs/sectors.hpp"
#include "analysis/time/figures.hpp"
#include "analysis/time/time_model.hpp"

namespace warpwatch::analysis {
namespace {

constexpr std::uint64_t kBlocksPerTape = 32, kMostTapes = 48;
constexpr int kQueueBits = 14;

std::uint64_t scatter(std::uint64_t number) { return number * 0x9e3779b97f4a7c15; }

void add_array(ArrayTally& sum, const ArrayTally& more) {
  sum = {sum.region, std::min(sum.lowest, more.lowest), std::max(sum.highest, more.highest),
         sum.read + more.read};
}

void add_instruction(const PlannedInstruction& code, const SiteTally& step, Work& work) {
  const auto visits = static_cast<double>(step.visits);
  const InstructionCost& cost = code.cost;
  work[Count::kInstructions] += visits * cost.instructions;
  work[Count::kFloatCycles] += visits * cost.floats;
  work[Count::kIntegerCycles] += visits * cost.integers;
  work[Count::kDoubleCycles] += visits * cost.doubles;
  work[Count::kSpecialCycles] += visits * cost.special;
  work[Count::kTensorCycles] += visits * cost.tensor;
  work[Count::kFlops] += static_cast<double>(step.lanes) * cost.flops;
  work[Count::kLocalPasses] += visits * code.local_passes;
  work[Count::kL1Passes] += visits * code.texture_passes;
  if (code.is_shuffle) work[Count::kShuffles] += visits;
  if (code.is_unknown) work[Count::kUnknownInstructions] += visits;
}

}  // namespace

LaunchMeter::LaunchMeter(const trace::Trace& trace, const CodePlan& plan, trace::LaunchId id)
    : trace_(trace), plan_(plan), sites_(plan.sites.size()) {
  const trace::Launch& launch = trace.launches[id];
  const trace::Kernel& kernel = trace.kernels[launch.kernel];
  grid_ = std::max<std::uint64_t>(launch.grid.count(), 1);
  first_wave_ = static_cast<std::uint64_t>(kH100.sms * shape_of(trace, launch).resident());
  first_loads_.resize(static_cast<std::size_t>(kH100.sms));
  shape_ = launch.block;
  spill_bytes_ = kernel.spill_bytes;
  const double for_each_block = kH100.l1_bytes / shape_of(trace, launch).resident();
  const auto shared = static_cast<double>(kernel.static_shared_bytes + launch.dynamic_shared_bytes);
  l1_left_ = (for_each_block - shared) * shape_of(trace, launch).resident();
  l1_lines_ = static_cast<std::uint32_t>(std::max(for_each_block - shared, for_each_block / 8) /
                                         kLineBytes);
  path_.waits.resize(plan.instructions.size());
}

bool LaunchMeter::tapes(trace::BlockIndex block) const {
  const std::uint64_t stride = std::min(std::max(kBlocksPerTape, grid_ / kMostTapes), grid_);
  return block == 0 || block % stride == (scatter(block / stride + 1) >> 32) % stride;
}

void LaunchMeter::start(BlockMeter& meter, trace::BlockIndex block, bool tapes_all) const {
  meter.start(trace_, plan_, shape_, tapes_all || tapes(block));
  meter.block = block;
}

// Every sum here is of whole numbers or of halves and quarters, so its order does not round it.
double LaunchMeter::add(BlockMeter& meter, bool is_whole) {
  const Path path = meter.tape.warps.empty()
                        ? Path{}
                        : replay(trace_, plan_, meter.tape, l1_lines_, meter.samples);
  double longest = 0, all = 0, delay = 0;
  for (const BlockMeter::WarpTally& warp : meter.warps) {
    longest = std::max(longest, warp.instructions);
    delay = std::max(delay, static_cast<double>(warp.delay));
    all += warp.instructions;
  }

  const std::lock_guard lock(mutex_);
  ++blocks_;
  whole_blocks_ += is_whole ? 1 : 0;
  longest_warps_ += longest;
  longest_warp_ = std::max(longest_warp_, longest);
  instructions_ += all;
  // The first wave is dealt out to the SMs in turn, whatever its blocks will cost.
  double& load = first_loads_[meter.block % first_loads_.size()];
  if (meter.block < first_wave_) load += all;
  heaviest_load_ = std::max({heaviest_load_, load, all});
  delays_ += delay;
  for (std::size_t id = 0; id < sites_.size(); ++id) {
    SiteTally& sum = sites_[id];
    const SiteTally& more = meter.sites[id];
    sum = {sum.visits + more.visits,
           sum.lanes + more.lanes,
           sum.global_bytes + more.global_bytes,
           sum.shared_bytes + more.shared_bytes,
           sum.idle + more.idle,
           std::max(sum.array, more.array)};
  }
  for (const ArrayTally& array : meter.arrays) {
    if (const auto [sum, is_new] = arrays_.emplace(array.region, array); !is_new) {
      add_array(sum->second, array);
    }
  }
  if (!meter.queue.empty()) queues_.resize(1 << kQueueBits);
  for (const QueueEntry& entry : meter.queue) {
    Queue& queue = queues_[scatter(entry.slice) >> (64 - kQueueBits)];
    (entry.retries ? queue.retries : queue.turns) += entry.turns;
    if (!entry.retries) queue.real_turns += entry.real_turns;
    queue.site = std::max(queue.site, entry.site);
  }
  for (const auto& [site, sample] : meter.samples) {
    samples_[site].visits += sample.visits;
    samples_[site].work.add(sample.work);
  }
  path_.instructions += path.instructions;
  path_.cycles += path.cycles;
  path_.trips += path.trips;
  path_.barrier_cycles += path.barrier_cycles;
  std::ranges::transform(path.waits, path_.waits, path_.waits.begin(), std::plus());
  return kH100.block_latency + kH100.branch_latency * longest + delay;
}

void LaunchMeter::add_steps(std::map<Line, Work>& lines) const {
  // `ptxas` tells how much its code spills, but not where. It is taken to do so evenly.
  const double spills =
      spill_bytes_ / 4.0 / static_cast<double>(std::max<std::size_t>(plan_.instructions.size(), 1));
  for (std::uint32_t id = 0; id < sites_.size(); ++id) {
    const trace::Site& site = trace_.sites[plan_.first_site + id];
    const auto visits = static_cast<double>(sites_[id].visits);
    if (visits == 0) continue;
    if (site.kind == trace::SiteKind::kBranch) {
      lines[line_of(id)][Count::kIdleInstructions] += sites_[id].idle;
    }
    if (site.kind == trace::SiteKind::kMatrixProduct) {
      const double flops = 2.0 * site.matrix.m * site.matrix.n * site.matrix.k * visits;
      lines[line_of(id)][Count::kFlops] += flops;
      lines[line_of(id)][Count::kTensorFlops] += flops;
    }
    if (site.kind != trace::SiteKind::kStep) continue;
    for (std::uint32_t at = plan_.sites[id].first; at < plan_.sites[id].end; ++at) {
      Work& work = lines[plan_.instructions[at].line];
      add_instruction(plan_.instructions[at], sites_[id], work);
      work[Count::kSpillPasses] += visits * spills;
    }
  }
}

// Each block is replayed with an empty L1, but the blocks of an SM share one: an array that fits in
// it comes from L2 once for each SM.
std::map<trace::RegionId, double> LaunchMeter::shares_missed() const {
  const auto is_cached = [&](std::uint32_t id) {
    return trace_.sites[plan_.first_site + id].order == trace::Order::kWeak;
  };
  std::map<trace::RegionId, double> sectors;
  for (std::uint32_t id = 0; id < sites_.size(); ++id) {
    const auto sample = samples_.find(id);
    if (sites_[id].array == 0 || sample == samples_.end()) continue;
    sectors[sites_[id].array] += is_cached(id) ? sample->second.work[Count::kL2Reads] *
                                                     sites_[id].visits / sample->second.visits
                                               : 0;
  }
  std::map<trace::RegionId, double> shares;
  for (const auto& [region, missed] : sectors) {
    const auto bytes = static_cast<double>(arrays_.at(region).highest - arrays_.at(region).lowest);
    const double once_each = kH100.sms * bytes / kSectorBytes * blocks_ / grid_;
    if (bytes <= l1_left_ / 2 && once_each < missed) shares[region] = once_each / missed;
  }
  return shares;
}

void LaunchMeter::add_accesses(std::map<Line, Work>& lines) const {
  const std::map<trace::RegionId, double> shares = shares_missed();

  for (std::uint32_t id = 0; id < sites_.size(); ++id) {
    const trace::Site& site = trace_.sites[plan_.first_site + id];
    if (sites_[id].visits == 0 || (!site.is_access() && !site.is_bulk())) continue;
    Work& work = lines[line_of(id)];
    const double global = work[Count::kGlobalBytes], shared = work[Count::kSharedBytes];
    const auto global_bytes = static_cast<double>(sites_[id].global_bytes),
               shared_bytes = static_cast<double>(sites_[id].shared_bytes);
    work[Count::kGlobalBytes] = global + global_bytes;
    work[Count::kSharedBytes] = shared + shared_bytes;
    if (const auto sample = samples_.find(id); sample != samples_.end()) {
      Work sampled = sample->second.work;
      if (const auto share = shares.find(sites_[id].array); share != shares.end()) {
        using enum Count;
        for (const Count count : {kL2Reads, kExtraL2Reads, kL2Requests, kExtraL2Requests}) {
          sampled[count] *= share->second;
        }
      }
      work.add(sampled, static_cast<double>(sites_[id].visits) / sample->second.visits);
      continue;
    }
    // A bulk copy, or an access that no tape has, is taken to waste nothing.
    const bool reads =
        site.kind == trace::SiteKind::kLoad || site.kind == trace::SiteKind::kBulkRead;
    work[Count::kSharedPasses] += shared_bytes / kLineBytes;
    work[Count::kL2Requests] += global_bytes / kLineBytes;
    work[reads ? Count::kL2Reads : Count::kL2Writes] += global_bytes / kSectorBytes;
  }
}

void LaunchMeter::add_path(std::map<Line, Work>& lines, double scale) const {
  if (path_.instructions == 0) return;
  const double tapes = longest_warps_ / path_.instructions;
  Work& whole = lines[0];
  whole[Count::kPathCycles] = path_.cycles * tapes;
  whole[Count::kPathTrips] = path_.trips * tapes;
  whole[Count::kBarrierCycles] = path_.barrier_cycles * tapes;
  whole[Count::kDelayCycles] = delays_;
  whole[Count::kWholeBlocks] = whole_blocks_ / scale;
  whole[Count::kLongestPathCycles] = path_.cycles * longest_warp_ / path_.instructions / scale;
  double instructions = 0;
  for (const auto& [line, work] : lines) instructions += work[Count::kInstructions];
  whole[Count::kMostInstructions] = instructions * heaviest_load_ / instructions_ / scale;
  const double waits = std::reduce(path_.waits.begin(), path_.waits.end());
  for (std::size_t at = 0; at < path_.waits.size(); ++at) {
    if (path_.waits[at] == 0) continue;
    lines[plan_.instructions[at].line][Count::kWaitCycles] +=
        path_.cycles * tapes * path_.waits[at] / waits;
  }
}

std::vector<trace::Counted> LaunchMeter::counts() const {
  if (instructions_ == 0) return {};
  const double scale = static_cast<double>(grid_) / blocks_;
  std::map<Line, Work> lines;
  add_steps(lines);
  add_accesses(lines);
  add_path(lines, scale);
  if (!queues_.empty()) {
    const Queue& busiest = std::ranges::max(queues_, {}, [](const Queue& queue) {
      return std::max(queue.turns * kH100.atomic_turn_cycles,
                      queue.real_turns * kH100.real_turn_cycles) +
             queue.retries * kH100.l2_latency;
    });
    lines[line_of(busiest.site)][Count::kAtomicQueue] = busiest.turns;
    lines[line_of(busiest.site)][Count::kRealQueue] = busiest.real_turns;
    lines[line_of(busiest.site)][Count::kRetryQueue] = busiest.retries;
  }

  std::vector<trace::Counted> counts;
  const auto put = [&](Count what, Line line, trace::RegionId region, double amount) {
    if (amount >= 0.5) {
      counts.push_back(
          {what, line, region, 0, static_cast<std::uint64_t>(std::round(std::min(amount, 1e18)))});
    }
  };
  for (const auto& [line, work] : lines) {
    for (std::uint32_t kind = 0; kind < trace::kCountKinds; ++kind) {
      put(Count{kind}, line, 0, work[Count{kind}] * scale);
    }
  }
  for (const auto& [region, array] : arrays_) {
    put(Count::kArrayReads, 0, region, static_cast<double>(array.read) * scale);
    put(Count::kArrayBytes, 0, region, static_cast<double>(array.highest - array.lowest));
  }
  return counts;
}

std::vector<trace::Counted> counts_of(const trace::Trace& trace, CodePlans& plans,
                                      trace::LaunchId id) {
  constexpr std::size_t kMostLogs = 16;
  const trace::Launch& launch = trace.launches[id];
  const std::span<const trace::BlockLog> logs = trace.logs_of(id);
  if (!launch.counts.empty() || logs.empty()) return launch.counts;
  LaunchMeter meter(trace, plans.of(launch.kernel), id);
  const bool has_whole = std::ranges::count(logs, 0U, &trace::BlockLog::dropped) > 0;
  BlockMeter block;
  std::size_t added = 0;
  for (const trace::BlockLog& log : logs) {
    if (has_whole && log.dropped > 0) continue;
    meter.start(block, log.block, added++ < kMostLogs);
    block.read(log);
    meter.add(block, has_whole);
  }
  return meter.counts();
}

}  // namespace warpwatch::analysis
