// What is known of one instruction of a followed kernel before it runs.
#pragma once

#include <cstdint>
#include <vector>

#include "capture/emulator/decode/decoder.hpp"
#include "capture/emulator/machine/program.hpp"
#include "trace/ptx/module.hpp"
#include "trace/unlogged.hpp"

namespace warpwatch::emulator {

/// How an instruction passes values on.
enum class Passing : std::uint8_t {
  kNothing,
  kCompute,  ///< Each result depends on each input.
  kMove,
  kSelect,
  kLoad,
  kStore,
  kAtomic,
  kShuffle,
  kVote,
  kCall,
  kReturn,
  kUnfollowed,
};

struct Watch {
  const ptx::Instruction* instruction = nullptr;
  ptx::Index function = 0, index = 0;
  Passing passing = Passing::kNothing;
  /// Without the operands that give an address. A literal is one of the kernel's constants.
  std::vector<Slot> results, inputs;
  AddressOperand address;
  /// What one that is not followed may write, besides its results.
  trace::Memories writes = 0;
  /// For a call of a function that the driver supplies.
  std::vector<StackRange> returned;
};

/// Of the instruction at hand.
Watch watch_instruction(Decoder& decoder);

}  // namespace warpwatch::emulator
