// The PTX that writes one record. It uses the registers of probe_frame.hpp.
#pragma once

#include <string>
#include <string_view>

#include "trace/ptx/module.hpp"
#include "trace/site.hpp"

namespace warpwatch::gpu {

/// A load, store or atomic at one address, that is done when its instruction is.
bool is_plain_access(const trace::Site& site);

/// A record with no payload.
std::string probe_passage(trace::SiteId id, const trace::Site& site);

/// Sets %ww_guard to the instruction's guard, or to true.
std::string capture_guard(const ptx::Instruction& instruction, std::string_view ptx);

struct Probe {
  std::string before, after;
  /// Takes the instruction's place unless it is empty.
  std::string replacement;
  /// Stores a load's record. That waits for the value, so it may be held back past other loads.
  std::string later;
};

struct ProbedInstruction {
  std::string_view ptx;
  const ptx::Module& module;
  const ptx::Function& function;
  const ptx::Instruction& instruction;
  const std::vector<trace::Site>& sites;
  trace::SiteId own, release;
  /// How many earlier loads still hold their records back; less than kMostLoadsHeld.
  std::uint32_t loads_held = 0;
};

/// Records the instruction's own site, and a barrier's release.
Probe probe_instruction(const ProbedInstruction& probed);

}  // namespace warpwatch::gpu
