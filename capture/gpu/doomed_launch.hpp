// Reads the logs of a launch that faulted or hung, which end wherever each thread had got to.
#pragma once

#include "capture/gpu/log_format.hpp"
#include "trace/trace.hpp"

namespace warpwatch::gpu {

/// A thread's last access was logged before it had a value, so it goes unless its address is bad.
void drop_unfinished_reads(const trace::Trace& trace, trace::BlockLog& log);

/// Adds a hang with the lines at which this block's threads were last seen, unless they have all
/// ended, the GPU has faulted, or the trace has such a finding already.
void note_stuck_threads(const RawBlock& block, trace::Trace& trace);

}  // namespace warpwatch::gpu
