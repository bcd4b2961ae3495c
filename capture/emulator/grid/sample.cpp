#include "capture/emulator/grid/sample.hpp"

#include <algorithm>

#include "analysis/checks/checker.hpp"

namespace warpwatch::emulator {
namespace {

/// A launch is kept whole up to the first size. Beyond it, a few blocks tell as much as many.
constexpr std::uint64_t kWholeLaunchBytes = 32 << 20, kSampleBytes = 3 << 20;

}  // namespace

void BlockSample::begin_launch(trace::KernelId kernel, std::uint64_t blocks) {
  is_first_launch_ = seen_.insert(kernel).second;
  blocks_ = blocks;
  kept_ = kUnsettled;
}

void BlockSample::size_up(const trace::BlockLog& first) {
  const std::uint64_t bytes = analysis::bytes_of(first);
  const std::uint64_t share = bytes_left_ / (is_first_launch_ ? 4 : 16);
  std::uint64_t count = std::min(share, kSampleBytes) / bytes;
  if (blocks_ <= std::min(share, kWholeLaunchBytes) / bytes) count = blocks_;
  if (is_first_launch_) count = std::max<std::uint64_t>(count, 2);
  kept_ = std::min(count, blocks_);
  kept_.notify_all();
}

bool BlockSample::wants(trace::BlockIndex block) const {
  if (options_.probes != trace::Probes::kAll) return false;
  if (!options_.blocks.empty()) return std::ranges::binary_search(options_.blocks, block);
  kept_.wait(kUnsettled);
  const std::uint64_t kept = kept_;
  if (kept == blocks_ || block == 0) return kept > 0;
  // The first, the last and an even spread: a block is kept where this share steps up.
  const auto share = [&](trace::BlockIndex at) {
    __extension__ using Wide = unsigned __int128;
    return Wide{at} * (kept - 1) / (blocks_ - 1);
  };
  return kept > 1 && share(block) != share(block - 1);
}

bool BlockSample::admit(const trace::BlockLog& log) {
  const std::uint64_t bytes = analysis::bytes_of(log);
  if (bytes > bytes_left_ && wants(log.block)) return false;
  bytes_left_ -= std::min(bytes, bytes_left_);
  return true;
}

}  // namespace warpwatch::emulator
