// How many blocks of a kernel fit on an SM, as the runtime's calls ask it.
#pragma once

#include "trace/trace.hpp"

namespace warpwatch::emulator {

/// 0 if not even one does.
std::uint32_t blocks_per_sm(const trace::Trace& trace, trace::KernelId kernel,
                            std::uint64_t threads, std::uint64_t dynamic_shared_bytes);

/// The largest block for which an SM has the registers.
std::uint32_t most_threads(const trace::Trace& trace, trace::KernelId kernel);

}  // namespace warpwatch::emulator
