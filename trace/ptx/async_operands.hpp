// The operands of asynchronous copies and of mbarriers, which come in many forms.
#pragma once

#include "trace/ptx/module.hpp"
#include "trace/site.hpp"

namespace warpwatch::ptx {

/// Of a `cp.async`, in bulk or not.
struct CopyOperands {
  const Operand *to = nullptr, *from = nullptr, *bytes = nullptr;
  StateSpace to_space = StateSpace::kShared, from_space = StateSpace::kGlobal;
  /// How many of the bytes are read, the rest being zeros; or a predicate that says to read none.
  const Operand* read = nullptr;
  /// The mbarrier that hears of a bulk copy's landing.
  const Operand* barrier = nullptr;
};

CopyOperands copy_operands(const Instruction& copy);

/// Of an `mbarrier` or a `cp.async.mbarrier.arrive`.
struct PhaseOperands {
  const Operand* barrier = nullptr;
  /// An arrival's token, or whether a wait is over.
  const Operand* result = nullptr;
  /// What a wait waits for: a token or a parity.
  const Operand* phase = nullptr;
  /// Constants where the instruction implies them.
  Operand count{.kind = OperandKind::kInteger}, bytes{.kind = OperandKind::kInteger};
  trace::Arrival arrival = trace::Arrival::kPlain;
};

PhaseOperands phase_operands(const Instruction& instruction);

/// Whether an instruction of these kinds that makes an event has all that its form needs.
bool has_async_operands(const Instruction& instruction);

}  // namespace warpwatch::ptx
