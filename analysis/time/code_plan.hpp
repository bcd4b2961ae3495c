// A kernel's code with its costs, arranged so that a log's events lead to them.
#pragma once

#include <map>
#include <vector>

#include "analysis/time/code_facts.hpp"
#include "analysis/time/instruction_cost.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

inline constexpr int kUnrolledTrips = 4;

struct PlannedInstruction {
  InstructionCost cost;
  Line line = 0;
  /// Registers, numbered over all of the kernel's functions.
  std::vector<std::uint32_t> reads, writes;
  /// The register of an access's address, by which `ptxas` tells that two do not overlap.
  std::uint32_t base = trace::kNone;
  Adjacent adjacent;
  /// Of a thread's own array, or of a texture; neither has addresses in a log.
  float local_passes = 0, texture_passes = 0;
  bool is_read_only = false, is_store = false, is_shuffle = false, is_unknown = false;
  /// An integer atomic with one address for all lanes, which they combine before it is sent.
  bool is_combined = false;
  /// `atomicAdd(p, 1)` with no use for the result, which shared memory does for all lanes at once.
  bool counts_lanes = false;
};

struct PlannedSite {
  /// A step's instructions, or the one of any other site; none for a site of another kernel.
  std::uint32_t first = 0, end = 0;
  float instructions = 0;
  /// For a step in a waiting loop: its number from 1, and the step's bit among those of the loop.
  std::uint32_t waiting_loop = 0;
  std::uint64_t bit = 0;
  /// The time that a warp spends here is what the program asks for.
  bool delays = false;
  /// A short loop, of which `ptxas` schedules several trips together.
  bool is_unrolled = false;
};

struct CodePlan {
  std::vector<PlannedInstruction> instructions;
  std::uint32_t registers = 0;
  trace::SiteId first_site = 0;
  /// From `first_site` on.
  std::vector<PlannedSite> sites;
};

/// Makes each kernel's plan when it is first asked for.
class CodePlans {
 public:
  explicit CodePlans(const trace::Trace& trace) : trace_(trace) {}
  /// Empty where the trace's PTX cannot be read.
  const CodePlan& of(trace::KernelId kernel);

 private:
  const trace::Trace& trace_;
  std::map<trace::ModuleId, ptx::Module> modules_;
  std::map<trace::KernelId, CodePlan> plans_;
};

}  // namespace warpwatch::analysis
