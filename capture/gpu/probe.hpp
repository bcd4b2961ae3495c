// The PTX that writes one record. It uses the registers of probe_frame.hpp.
#pragma once

#include <string>
#include <string_view>

#include "capture/ptx/module.hpp"
#include "trace/site.hpp"

namespace warpwatch::gpu {

/// A record with no payload.
std::string probe_passage(trace::SiteId id, const trace::Site& site);

/// Sets %ww_guard to the instruction's guard, or to true.
std::string capture_guard(const ptx::Instruction& instruction, std::string_view ptx);

struct Probe {
  std::string before, after;
  /// Takes the instruction's place unless it is empty.
  std::string replacement;
};

struct ProbedInstruction {
  std::string_view ptx;
  const ptx::Module& module;
  const ptx::Function& function;
  const ptx::Instruction& instruction;
  const std::vector<trace::Site>& sites;
  trace::SiteId own, release;
};

/// Records the instruction's own site, and a barrier's release.
Probe probe_instruction(const ProbedInstruction& probed);

}  // namespace warpwatch::gpu
