// Puts probes into a program's PTX.
#pragma once

#include <vector>

#include "capture/gpu/ptx_edits.hpp"
#include "trace/setup.hpp"

namespace warpwatch::gpu {

struct ProbeOptions {
  /// kAll or kBlocks.
  trace::Probes probes = trace::Probes::kAll;
  std::vector<trace::BlockIndex> named_blocks;
  /// See PtxEdits::extend_kernel.
  bool keep_occupancy = false;
  /// Whether a log must be whole at every moment, since its kernel will never end. That is slow.
  bool is_doomed = false;
};

ProbedPtx add_probes(const ParsedPtx& parsed, const ProbeOptions& options);

}  // namespace warpwatch::gpu
