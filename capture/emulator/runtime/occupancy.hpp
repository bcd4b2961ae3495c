// How many blocks of a kernel fit on an SM.
#pragma once

#include "trace/host.hpp"

namespace warpwatch::emulator {

/// 0 if not even one does.
std::uint32_t blocks_per_sm(const trace::Kernel& kernel, std::uint64_t threads,
                            std::uint64_t dynamic_shared_bytes);

/// The largest block for which an SM has the registers.
std::uint32_t most_threads(const trace::Kernel& kernel);

}  // namespace warpwatch::emulator
