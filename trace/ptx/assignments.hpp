// Instructions as flows of one thread's values.
#pragma once

#include <cstdint>
#include <set>
#include <tuple>

#include "trace/ptx/module.hpp"

namespace warpwatch::ptx {

/// What holds a value of one thread: a register, or a place on its stack with an offset.
using Holder = std::tuple<OperandKind, Index, std::int64_t>;
using Holders = std::set<Holder>;

Holder holder_at(const Operand& address);
void add_holders(const Operand& operand, Holders& holders);
bool share_any(const Holders& some, const Holders& others);

struct Assignment {
  Index block = 0;
  Holders inputs, outputs;
};

Assignment assignment_of(const Function& function, const Instruction& instruction, Index block);

/// The PTX lines of the kernels' stores whose values owe nothing to any read of memory.
std::set<std::uint32_t> find_stores_of_fresh_values(const Module& module);

}  // namespace warpwatch::ptx
