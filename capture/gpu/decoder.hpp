// Regroups the records of a block's threads into warp events.
#pragma once

#include "capture/gpu/address_map.hpp"
#include "capture/gpu/log_format.hpp"
#include "trace/trace.hpp"

namespace warpwatch::gpu {

struct DecodedBlock {
  trace::BlockLog log;
  /// Records whose mask names a lane that has no such record, or that make no sense.
  std::uint64_t stray_records = 0;
};

DecodedBlock decode_log(const RawBlock& raw, const std::vector<trace::Site>& sites,
                        trace::Dim3 shape, const AddressMap& addresses);

}  // namespace warpwatch::gpu
