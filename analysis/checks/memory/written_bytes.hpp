// Is anything read that nobody wrote?
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/checks/block_state.hpp"

namespace warpwatch::analysis {

/// The bytes of one region that hold a value.
class WrittenBytes {
 public:
  void mark(std::uint64_t first, std::uint64_t count);
  void mark(const Stride& stride, std::uint32_t width);
  bool has(std::uint64_t first, std::uint64_t count) const;
  bool has_any(std::uint64_t first, std::uint64_t count) const;
  /// The lanes that read some byte that was never marked.
  trace::LaneMask unwritten(const Stride& stride, std::uint32_t width) const;

 private:
  void extend_prefix(std::uint64_t end);
  std::uint64_t bits_of(std::uint64_t word) const;

  /// All before this byte is written, which costs no bits.
  std::uint64_t prefix_ = 0;
  std::vector<std::vector<std::uint64_t>> pages_;
};

/// Leaves out the lanes that only copy a struct's padding along with its members.
trace::LaneMask without_padding(const trace::Trace& trace, trace::LaunchId launch,
                                const StridedAccess& access, trace::LaneMask lanes,
                                const WrittenBytes& written);

/// Follows the shared memory of one block.
class SharedReadCheck {
 public:
  explicit SharedReadCheck(const trace::Trace& trace) : trace_(trace) {}

  /// Whether all its bytes are written afterwards.
  bool access(BlockState& block, const StridedAccess& access);
  void reset() { arrays_.clear(); }

 private:
  struct SharedArray {
    trace::RegionId region = 0;
    WrittenBytes written;
    /// The first few, from which to tell whose cell an unwritten one is.
    std::vector<StridedAccess> stores;
  };

  void report(BlockState& block, const SharedArray& array, const StridedAccess& access,
              trace::LaneMask lanes);

  const trace::Trace& trace_;
  std::vector<SharedArray> arrays_;
};

}  // namespace warpwatch::analysis
