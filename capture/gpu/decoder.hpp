// Regroups the records of a block's threads into warp events.
#pragma once

#include <optional>

#include "capture/gpu/address_map.hpp"
#include "capture/gpu/log_format.hpp"
#include "trace/clusters.hpp"
#include "trace/trace.hpp"

namespace warpwatch::gpu {

struct DecodedBlock {
  trace::BlockLog log;
  /// Records whose mask names a lane that has no such record, or that make no sense.
  std::uint64_t stray_records = 0;
};

/// How far above a block's own shared arrays an AddressMap has those of a rank of its cluster.
constexpr std::int64_t peer_offset(std::int64_t rank) { return (rank + 1) * trace::kBytesPerRank; }

/// `rank` is the block's, if it is in a cluster. `objects` has the launch and its textures.
DecodedBlock decode_log(const RawBlock& raw, const std::vector<trace::Site>& sites,
                        trace::Dim3 shape, const AddressMap& addresses,
                        std::optional<std::uint32_t> rank = {},
                        const trace::Trace* objects = nullptr);

}  // namespace warpwatch::gpu
