// Where the active threads of a block go in one access, counted from the first of them, and the
// quickest way to move their bytes.
#pragma once

#include <array>
#include <cstdint>

#include "capture/emulator/lockstep/shapes.hpp"
#include "capture/emulator/lockstep/thread_set.hpp"
#include "capture/emulator/machine/pending_writes.hpp"

namespace warpwatch::emulator {

class AddressPattern {
 public:
  static constexpr std::size_t kMostWords = 4;

  /// Each word's register in the first warp, and the distance to the next warp's.
  struct Destination {
    std::array<Register*, kMostWords> words{};
    std::size_t step = 0;
  };
  using Source = std::array<Column, kMostWords>;

  /// `addresses` has the lower words; the threads must lie within 2 GiB of the first.
  void lay_out(Column addresses, const ThreadSet& threads, std::uint32_t width);

  const ThreadSet& threads() const { return threads_; }
  std::int32_t offset(std::uint32_t warp, int lane) const {
    return static_cast<std::int32_t>(shape_.offsets[warp - threads_.first_warp()][lane]);
  }
  const Shape& shape() const { return shape_; }
  bool is_aligned() const { return is_aligned_; }
  /// Of the threads and their offsets.
  std::uint64_t hash() const { return shape_.hash + threads_.hash(); }

  // `first` is the first thread's cell. A load may change the registers of inactive lanes.

  void load(const std::uint8_t* first, const Destination& to) const { load_(*this, first, to); }
  void load(PendingWrites& held, const Extent& extent, std::uint64_t first,
            const Destination& to) const;
  /// Writes the extent itself if `held` is null.
  void store(PendingWrites* held, const Extent& extent, std::uint64_t first,
             const Source& from) const {
    store_(*this, held, extent, first, from);
  }

 private:
  template <std::uint32_t kBytes>
  struct Moves;

  bool has_runs(int lanes, std::uint32_t step) const;
  void note_starts(int lanes);
  template <std::uint32_t kBytes = 16>
  void choose_moves();

  ThreadSet threads_;
  /// From the first active warp on. An inactive lane has the offset 0.
  Shape shape_;
  std::uint32_t width_ = 0;
  bool is_aligned_ = true;
  /// The offset of each run's first lane, warp by warp; empty unless all those warps are full.
  std::vector<std::int32_t> starts_;
  /// In a full warp, this many lanes in a row have adjacent cells.
  int run_ = 1;
  void (*load_)(const AddressPattern&, const std::uint8_t*, const Destination&) = nullptr;
  void (*store_)(const AddressPattern&, PendingWrites*, const Extent&, std::uint64_t,
                 const Source&) = nullptr;
};

}  // namespace warpwatch::emulator
