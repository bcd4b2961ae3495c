// A burst of work, laid out as the rows of the streams view.
#pragma once

#include <vector>

#include "analysis/models/bursts.hpp"
#include "viz/views/streams/track.hpp"

namespace warpwatch::viz {

/// Copies in, kernels and copies out each have their colour, and all else is neutral.
Role role_of(trace::OperationKind kind);
/// Its part in the keys of texts, such as "in".
std::string kind_key(trace::OperationKind kind);

/// The calls of the host's first thread to queue any of the work.
TimeTrack host_track(const trace::Trace& trace, const Catalog& words, const analysis::Burst& burst);
/// The outermost of the ranges that the program named with NVTX.
std::vector<TimeTrack> range_tracks(const trace::Trace& trace, const Catalog& words,
                                    trace::TimeSpan shown);

std::vector<TimeTrack> stream_tracks(const trace::Trace& trace, const Catalog& words,
                                     const analysis::Burst& burst);
std::vector<TimeTrack> engine_tracks(const trace::Trace& trace, const Catalog& words,
                                     const analysis::Burst& burst);
/// All the work, moved to `start`: packed end to end in the order queued, or as it ran, on as few
/// rows as keep it apart.
std::vector<TimeTrack> packed_tracks(const trace::Trace& trace, const Catalog& words,
                                     const analysis::Burst& burst, std::int64_t start,
                                     bool end_to_end);

}  // namespace warpwatch::viz
