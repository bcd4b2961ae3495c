// The parent's work before and after a program runs on the GPU.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "capture/compile/program.hpp"
#include "capture/gpu/probe_pass.hpp"
#include "trace/trace.hpp"

namespace warpwatch::gpu {

/// Leaves the probed kernels and their plans in the run's folder, for the hooks.
void prepare_run(const capture::Toolkit& toolkit, const capture::Program& program,
                 const ParsedPtx& parsed, const trace::Trace& trace,
                 const std::filesystem::path& run_folder, const std::stop_token& stop);

/// Decodes the raw logs into the trace's blocks, and puts block spans on the trace's clock.
void finish_run(const std::vector<std::string>& raw_logs, trace::Trace& trace);

}  // namespace warpwatch::gpu
