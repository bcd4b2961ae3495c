// How the values of a block's threads lie to that of its first thread.
//
// An index or an address mostly has the same shape in every block and on every trip of a loop. So
// it is kept as a shape and one number, and adding to it costs the same for any number of threads.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "capture/emulator/machine/arithmetic.hpp"

namespace warpwatch::emulator {

struct Shape {
  /// By warp. They wrap round as the values do.
  std::vector<Register> offsets;
  /// Of the offsets, taken as signed.
  std::int32_t lowest = 0, highest = 0;
  std::uint64_t hash = 0;

  /// Whether counting from `first` keeps every thread's value from 0 to below `limit`.
  bool stays_below(std::uint32_t first, std::int64_t limit) const {
    return std::int64_t{first} + lowest >= 0 && std::int64_t{first} + highest < limit;
  }
};

/// All threads have the same value.
inline const Shape kFlat;

/// Works out the rest from the offsets.
void measure(Shape& shape);

/// Holds each shape once, by its 64-bit hash, so that equal shapes have equal addresses.
class Shapes {
 public:
  /// Null if it is new and there is no more room.
  const Shape* find(Column values, std::uint32_t warps);
  std::size_t count() const { return known_.size(); }

 private:
  std::unordered_map<std::uint64_t, Shape> known_;
  Shape latest_;
};

}  // namespace warpwatch::emulator
