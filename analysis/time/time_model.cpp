#include "analysis/time/time_model.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/checks/costs/sectors.hpp"
#include "analysis/models/occupancy.hpp"
#include "analysis/time/access_cost.hpp"

namespace warpwatch::analysis {

constexpr Figures kH100 = {
#include "analysis/h100.inc"
};

namespace {

double overlapped(std::initializer_list<double> times, double power) {
  double sum = 0;
  for (const double time : times) sum += std::pow(time, power);
  return std::pow(sum, 1 / power);
}

double shared_cycles(const Work& work, const Figures& gpu) {
  return (work[Count::kSharedPasses] + work[Count::kSharedAtomicPasses]) * gpu.pass_cycles +
         work[Count::kShuffles] * gpu.shuffle_cycles;
}

double l1_cycles(const Work& work, const Figures& gpu) {
  return work[Count::kL1Passes] * gpu.pass_cycles +
         (work[Count::kLocalPasses] + work[Count::kSpillPasses]) * gpu.local_cycles;
}

double l2_cycles(const Work& work, const Figures& gpu) {
  return std::max(work[Count::kL2Reads] / gpu.l2_read_sectors +
                      work[Count::kL2Writes] / gpu.l2_write_sectors +
                      work[Count::kL2Atomics] / gpu.l2_atomic_sectors,
                  work[Count::kL2Requests] / gpu.l2_requests);
}

/// What one SM would need to move all of it.
double port_cycles(const Work& work, const Figures& gpu) {
  return kSectorBytes *
         std::max(work[Count::kL2Reads] / gpu.sm_read_bytes,
                  (work[Count::kL2Writes] + work[Count::kL2Atomics]) / gpu.sm_write_bytes);
}

/// The share of the launch's data that an earlier launch of the same kind has not left in L2.
double share_in_dram(double bytes, const Figures& gpu) {
  return std::clamp((bytes - gpu.l2_kept_bytes) / (gpu.l2_lost_bytes - gpu.l2_kept_bytes), 0.0,
                    1.0);
}

}  // namespace

double LaunchShape::per_sm() const { return std::ceil(blocks / kH100.sms); }
double LaunchShape::resident() const { return std::min(fit, per_sm()); }
double LaunchShape::waves() const { return std::ceil(per_sm() / fit); }

LaunchShape shape_of(const trace::Trace& trace, const trace::Launch& launch) {
  const auto at_least_one = [](std::uint64_t number) {
    return std::max(static_cast<double>(number), 1.0);
  };
  return {at_least_one(launch.grid.count()), at_least_one(trace::warps_in(launch.block)),
          at_least_one(find_occupancy(trace, launch).blocks)};
}

double bytes_through_l2(const Work& work) {
  return kSectorBytes * (work[Count::kL2Reads] + work[Count::kL2Writes] + work[Count::kL2Atomics]);
}

double load_on(Limit limit, const Work& work, const Figures& gpu) {
  switch (limit) {
    case Limit::kArithmetic:
      return std::max({work[Count::kFloatCycles], work[Count::kIntegerCycles],
                       work[Count::kDoubleCycles], work[Count::kSpecialCycles]}) /
             gpu.schedulers;
    case Limit::kTensorCores:
      return work[Count::kTensorCycles] * gpu.tensor_slowdown / gpu.schedulers;
    case Limit::kSharedMemory:
    case Limit::kL1:
      return shared_cycles(work, gpu) + l1_cycles(work, gpu);
    case Limit::kConstantMemory:
      return work[Count::kConstantTurns] * gpu.constant_turn_cycles;
    case Limit::kL2:
      return l2_cycles(work, gpu);
    case Limit::kDram:
      return bytes_through_l2(work);
    case Limit::kAtomics:
      return std::max(work[Count::kAtomicQueue] * gpu.atomic_turn_cycles,
                      work[Count::kRealQueue] * gpu.real_turn_cycles) +
             work[Count::kRetryQueue] * gpu.l2_latency;
    case Limit::kLatency:
    case Limit::kBarriers:
      return work[Count::kWaitCycles];
    default:
      return work[Count::kInstructions] * gpu.issue_cycles / gpu.schedulers;
  }
}

Timing time_of(const Work& work, LaunchShape shape, const Figures& gpu) {
  using enum Limit;
  Timing timing;
  // The busiest SM has its number of blocks, or else larger ones than the others.
  const double most = work[Count::kMostInstructions] / std::max(work[Count::kInstructions], 1.0);
  const double share = std::max(shape.per_sm() / shape.blocks, std::min(most, 1.0));

  const Limit store = shared_cycles(work, gpu) > l1_cycles(work, gpu) ? kSharedMemory : kL1;
  for (const Limit limit : {kIssue, kArithmetic, kTensorCores, store, kConstantMemory}) {
    timing[limit] = share * load_on(limit, work, gpu);
  }
  const double port = share * port_cycles(work, gpu);
  const double computing = std::max({timing[kIssue], timing[kArithmetic], timing[kTensorCores]});
  const double sm_busy =
      overlapped({computing, timing[store], timing[kConstantMemory], port}, gpu.limit_overlap);

  // L2 keeps whole lines, and DRAM moves at least two sectors at a time.
  const double footprint =
      std::min(work[Count::kArrayBytes], kLineBytes * work[Count::kL2Requests]);
  const double in_dram = share_in_dram(footprint, gpu);
  const double sector_bytes =
      std::max<double>(kSectorBytes, 2 * kSectorBytes * work[Count::kL2Requests] * kSectorBytes /
                                         std::max(bytes_through_l2(work), 1.0));
  // What is read and then written crosses twice.
  const double reads = std::min(footprint, sector_bytes * work[Count::kL2Reads]);
  const double stored = sector_bytes * (work[Count::kL2Writes] + work[Count::kL2Atomics]);
  const double writes = std::min(footprint, stored);
  // Parts of a sector that are not joined in L2 make DRAM read it before it can be written.
  const double partial =
      work[Count::kExtraL2Writes] * gpu.partial_write_bytes * writes / std::max(stored, 1.0);
  timing.dram_bytes = in_dram * (reads + writes + partial);
  timing[kL2] = std::max(port, load_on(kL2, work, gpu));
  timing[kDram] = timing.dram_bytes / gpu.dram_bytes;
  timing[kAtomics] = load_on(kAtomics, work, gpu);
  timing[kBlockLaunch] = shape.blocks * gpu.cycles_between_blocks;
  const double busy = overlapped({computing, timing[store], timing[kConstantMemory],
                                  std::max(timing[kL2], timing[kDram]), timing[kAtomics]},
                                 gpu.limit_overlap);

  const double missed = in_dram * reads / std::max(sector_bytes * work[Count::kL2Reads], 1.0);
  const double paths = work[Count::kPathCycles] +
                       work[Count::kPathTrips] * missed * (gpu.dram_latency - gpu.l2_latency);
  const double path = std::max(shape.waves() * (paths / shape.blocks + gpu.block_latency),
                               work[Count::kLongestPathCycles] + gpu.block_latency);
  timing[2 * work[Count::kBarrierCycles] > paths ? kBarriers : kLatency] = path;
  // A block that waits for itself leaves the SM to the others, if there are any.
  const double own_work =
      work[Count::kBarrierCycles] > 0 ? gpu.own_work_with_barriers : gpu.own_work;
  const double alone = path + own_work * sm_busy / shape.resident();

  timing[kDelay] = shape.waves() * work[Count::kDelayCycles] / shape.blocks;
  timing[kLaunch] = gpu.launch_cycles;
  timing.cycles = timing[kLaunch] + timing[kDelay] +
                  overlapped({overlapped({busy, alone}, gpu.latency_overlap), timing[kBlockLaunch]},
                             2 * gpu.limit_overlap);
  timing.limit = static_cast<Limit>(std::ranges::max_element(timing.needs) - timing.needs.begin());
  return timing;
}

}  // namespace warpwatch::analysis
