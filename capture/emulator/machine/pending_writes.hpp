// A block's writes to global memory, held back from the blocks that run beside it.
//
// Blocks on different cores must not see each other by luck of timing. So each sees memory as it
// was when its batch began, plus its own writes, and the writes are applied later in a fixed order.
//
// Writes to an array that rise, or come back to the same bytes, are kept in a list. Any other goes
// in a table of cache lines, which lies over the lists.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "capture/emulator/machine/memory.hpp"

namespace warpwatch::emulator {

class PendingWrites {
 public:
  /// False only if nothing was written to that extent.
  bool may_cover(const Extent& extent) const { return (regions_ >> extent.region % 64 & 1) != 0; }
  /// The same for some of its bytes.
  bool may_cover(const Extent& extent, std::uint64_t begin, std::uint64_t end) {
    if (!may_cover(extent)) return false;
    const Array* const array = find(extent);
    return array && begin < array->end && array->begin < end;
  }

  void write(const Extent& extent, std::uint64_t offset, const void* from, std::uint32_t bytes);
  void read(const Extent& extent, std::uint64_t offset, void* to, std::uint32_t bytes);
  /// Changes only those bytes of `to` that were written here.
  void lay_over(const Extent& extent, std::uint64_t offset, void* to, std::uint32_t bytes);

  /// Makes the writes visible and forgets them.
  void apply();
  void forget();

 private:
  static constexpr std::uint32_t kLineBytes = 64;

  struct CacheLine {
    std::uint8_t* home;
    /// Bit n is set if byte n was written.
    std::uint64_t written;
    std::array<std::uint8_t, kLineBytes> bytes;
  };

  /// Adjacent bytes, and where they are among their array's.
  struct Stretch {
    std::uint64_t offset = 0, bytes = 0, at = 0;

    std::uint64_t end() const { return offset + bytes; }
  };
  struct Array {
    std::uint8_t* data = nullptr;
    /// Of all writes to it.
    std::uint64_t begin = 0, end = 0;
    std::vector<Stretch> stretches;
    std::vector<std::uint8_t> bytes;
  };

  Array* find(const Extent& extent) {
    for (std::size_t at = 0; at < arrays_used_; ++at) {
      if (arrays_[at].data == extent.data) return &arrays_[at];
    }
    return nullptr;
  }
  void write_lines(const Extent& extent, std::uint64_t offset, const std::uint8_t* from,
                   std::uint32_t bytes);
  CacheLine* find(const std::uint8_t* home);
  CacheLine& add(std::uint8_t* home);
  std::uint32_t& bucket_of(const std::uint8_t* home);

  /// Those beyond `arrays_used_` are kept for their buffers.
  std::vector<Array> arrays_;
  std::size_t arrays_used_ = 0;

  std::vector<CacheLine> lines_;
  /// Open addressing; holds an index into `lines_` plus one.
  std::vector<std::uint32_t> buckets_ = std::vector<std::uint32_t>(64);
  std::uint32_t latest_ = 0;
  std::uint64_t regions_ = 0;
};

}  // namespace warpwatch::emulator
