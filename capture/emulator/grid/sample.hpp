// Chooses the blocks whose logs the trace keeps. Every block is checked, kept or not.
#pragma once

#include <atomic>
#include <set>

#include "trace/trace.hpp"

namespace warpwatch::emulator {

class BlockSample {
 public:
  explicit BlockSample(const trace::Options& options) : options_(options) {}

  void begin_launch(trace::KernelId kernel, std::uint64_t blocks);
  /// Settles how many blocks fit the budget, going by the first to finish.
  void size_up(const trace::BlockLog& first);
  /// Waits for `size_up`, which another thread may call.
  bool wants(trace::BlockIndex block) const;
  /// After `size_up`: whether the launch is small enough to be kept whole.
  bool has_room_for_all() const { return kept_ == blocks_; }
  /// Counts a log against the budget. False if blocks have grown so much that it does not fit.
  bool admit(const trace::BlockLog& log);

 private:
  static constexpr std::uint64_t kUnsettled = ~std::uint64_t{0};

  const trace::Options& options_;
  std::uint64_t bytes_left_ = 128 << 20;
  std::set<trace::KernelId> seen_;
  bool is_first_launch_ = false;
  std::uint64_t blocks_ = 0;
  std::atomic<std::uint64_t> kept_ = kUnsettled;
};

}  // namespace warpwatch::emulator
