// Numbers the places where events happen. Both devices use this, so their events agree.
#pragma once

#include <vector>

#include "trace/ptx/module.hpp"
#include "trace/site.hpp"

namespace warpwatch::ptx {

/// The sites at one instruction, in the order that their events come; trace::kNone where there
/// is none.
struct InstructionSites {
  /// Before the first instruction of a basic block, unless the block is a lone forward jump.
  trace::SiteId step = trace::kNone;
  /// The instruction's own. Lanes whose guard is false take no part, except in a branch, nor do
  /// lanes whose generic address is in local memory.
  trace::SiteId own = trace::kNone;
  /// After a barrier that waits.
  trace::SiteId release = trace::kNone;
  /// How many sites, from `own` on, the instruction has; see own_sites.hpp.
  std::uint32_t own_count = 0;
};

struct FunctionSites {
  /// A kernel's first event.
  trace::SiteId entry = trace::kNone;
  std::vector<InstructionSites> instructions;
};

struct SiteTable {
  std::vector<trace::Site> sites;
  /// Parallel to Module::functions.
  std::vector<FunctionSites> functions;
};

SiteTable find_sites(const Module& module);

}  // namespace warpwatch::ptx
