// The GPU that the time model stands for. Its figures are in h100.toml.
#pragma once

namespace warpwatch::analysis {

/// Times are in SM cycles, and rates are for one cycle.
struct Figures {
  double sms, schedulers, cycles_per_microsecond;
  /// Of one SM, shared memory included.
  double l1_bytes;

  // These go into a launch's counts.
  double shared_latency, l1_latency, l2_latency, dram_latency, branch_latency, barrier_latency;
  double l1_lines_per_cycle;
  /// For each try of an atomic that shared memory has no instruction for.
  double shared_retry_passes, shared_retry_latency;

  // These turn counts into a time.
  /// What an empty kernel takes, and an empty block.
  double launch_cycles, block_latency;
  double cycles_between_blocks;
  /// For one of each count.
  double issue_cycles, tensor_slowdown, pass_cycles, shuffle_cycles, constant_turn_cycles,
      local_cycles;
  /// Between one SM and L2.
  double sm_read_bytes, sm_write_bytes;
  /// Of all L2.
  double l2_read_sectors, l2_write_sectors, l2_atomic_sectors, l2_requests;
  /// Data up to the first size stays in L2, and none of it does from the second on.
  double l2_kept_bytes, l2_lost_bytes;
  double dram_bytes;
  /// What a store of part of a sector costs there, beyond that sector.
  double partial_write_bytes;
  double atomic_turn_cycles, real_turn_cycles;
  /// Times are joined as `(a^p + b^p)^(1/p)`: 1 adds them, and a large `p` takes the longer.
  double limit_overlap, latency_overlap;
  /// The share of its own work by which a block's waits grow.
  double own_work, own_work_with_barriers;
};

extern const Figures kH100;

}  // namespace warpwatch::analysis
