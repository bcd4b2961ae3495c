// Which memory a launch may touch.
#pragma once

#include <cstdint>

#include "trace/trace.hpp"

namespace warpwatch::analysis {

inline bool is_freed(const trace::Launch& launch, const trace::Region& region) {
  return region.freed_by < launch.call;
}

inline bool is_on_other_device(const trace::Launch& launch, const trace::Region& region) {
  return region.kind == trace::RegionKind::kDevice && region.device != launch.device &&
         (launch.peers >> region.device & 1) == 0;
}

inline bool is_in_reach(const trace::Trace& trace, trace::LaunchId id, trace::Address address,
                        std::uint32_t bytes) {
  const trace::Region& region = trace.region(address);
  const trace::Launch& launch = trace.launches[id];
  return region.kind != trace::RegionKind::kUnmapped && !is_freed(launch, region) &&
         !is_on_other_device(launch, region) && address.offset() >= 0 &&
         static_cast<std::uint64_t>(address.offset()) + bytes <=
             trace.region_bytes(address.region(), id);
}

}  // namespace warpwatch::analysis
