// The parent's work before and after a program runs on the GPU.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "capture/build/program.hpp"
#include "capture/build/toolkit.hpp"
#include "capture/gpu/probe_pass.hpp"
#include "trace/trace.hpp"

namespace warpwatch::gpu {

/// What the hooks load in place of the program's own kernels.
struct ProbedKernels {
  std::filesystem::path fatbin;
  std::vector<KernelPlan> plans;
};

/// A program that launches from device code gets none, since a child would lack their argument.
trace::Probes probes_for(const capture::Program& program, trace::Probes wanted);

ProbedKernels probe_kernels(const capture::Toolkit& toolkit, const capture::Request& request,
                            const capture::Program& program, const ParsedPtx& parsed,
                            std::uint32_t architecture, const std::stop_token& stop);

/// Leaves them where the hooks look.
void prepare_run(const ProbedKernels& kernels, const std::filesystem::path& run_folder);

/// Decodes the raw logs into the trace's blocks, and puts block spans on the trace's clock.
void finish_run(const std::vector<std::string>& raw_logs, trace::Trace& trace);

/// CUDA 12's, where the driver or the card is too old for 13 and that is installed too.
capture::Toolkit toolkit_for_gpu();

}  // namespace warpwatch::gpu
