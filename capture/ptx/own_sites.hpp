// The sites of one instruction, without their places.
#pragma once

#include <vector>

#include "trace/ptx/module.hpp"
#include "trace/site.hpp"

namespace warpwatch::ptx {

/// Most instructions have one site or none. These have several, in this order:
/// - a matrix's load or store: one for each part;
/// - `cp.async`: its read; the last byte of a read that stops short, if one can; its write;
/// - a bulk copy: its read; its write; the landing of its bytes at its mbarrier, if it has one;
/// - `cp.async.wait_all`: a commit and a wait.
std::vector<trace::Site> own_sites(const Module& module, const Function& function,
                                   const Instruction& instruction);

}  // namespace warpwatch::ptx
