#include "trace/clusters.hpp"

#include <algorithm>
#include <string>

namespace warpwatch::trace {

Region peer_region(const std::vector<Region>& regions, RegionId array, std::uint32_t rank) {
  Region peer = regions[array];
  peer.name = "rank" + std::to_string(rank) + "." + peer.name;
  peer.symbol.clear();
  peer.original = array;
  peer.rank = rank;
  return peer;
}

RegionId find_peer_region(const std::vector<Region>& regions, RegionId array, std::uint32_t rank) {
  const auto is_it = [&](const Region& region) {
    return region.original == array && region.rank == rank;
  };
  return std::ranges::find_if(regions, is_it) - regions.begin();
}

}  // namespace warpwatch::trace
