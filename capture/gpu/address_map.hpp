#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "trace/memory.hpp"

namespace warpwatch::gpu {

/// Turns a GPU's raw addresses into regions and offsets.
class AddressMap {
 public:
  /// Replaces the regions that it overlaps, which must have been freed.
  void add(trace::RegionId id, trace::Space space, std::uint64_t base, std::uint64_t bytes);
  void clear(trace::Space space) { by_base_[static_cast<std::size_t>(space)].clear(); }

  /// The region that holds the address; unmapped if none does.
  trace::Address find(trace::Space space, std::uint64_t address) const;

  /// Like `find`, but an address close to a region counts as an overrun of it.
  trace::Address find_nearest(trace::Space space, std::uint64_t address) const;

 private:
  struct Entry {
    trace::RegionId id;
    std::uint64_t bytes;
  };

  trace::Address find_within(trace::Space space, std::uint64_t address, std::uint64_t reach) const;

  std::array<std::map<std::uint64_t, Entry>, 3> by_base_;
};

}  // namespace warpwatch::gpu
