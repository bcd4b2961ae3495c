#pragma once

#include <cstdint>

#include "trace/memory.hpp"

namespace warpwatch::trace {

/// One scalar in memory.
struct Cell {
  Address address;
  std::uint32_t bytes = 4;

  bool overlaps(Address first, std::uint32_t count) const {
    return first.region() == address.region() && first.offset() < address.offset() + bytes &&
           address.offset() < first.offset() + count;
  }

  bool operator==(const Cell&) const = default;
};

}  // namespace warpwatch::trace
