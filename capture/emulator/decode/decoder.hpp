// What the files of instructions/ use to turn one PTX instruction into operations.
#pragma once

#include <initializer_list>
#include <map>
#include <string_view>
#include <utility>

#include "capture/emulator/decode/decode.hpp"
#include "capture/emulator/decode/slots.hpp"
#include "capture/emulator/hardware.hpp"
#include "capture/ptx/own_arrays.hpp"

namespace warpwatch::emulator {

/// Thrown for an instruction that the emulator lacks. `what` defaults to its mnemonic.
struct Unsupported {
  std::string what;
};

/// A kernel's program while its functions are being decoded.
struct KernelDraft {
  const LoadedModule& module;
  DecodedKernel program;
  /// Of each shared variable in shared space, and of each of the kernel's parameters in theirs.
  std::map<ptx::Index, std::uint32_t> offsets;
  std::map<std::uint64_t, Slot> constants;
  std::map<Plane, Slot> lane_constants;
  const DecodeHooks* hooks = nullptr;
};

/// A memory operand as a generic address: two registers' words, plus an offset.
struct AddressOperand {
  Slot low = 0, high = 0;
  std::int64_t offset = 0;
};

class Decoder {
 public:
  Decoder(KernelDraft& draft, ptx::Index function);
  void decode_function();

  const ptx::Module& module() const { return draft_.module.ptx; }
  const ptx::Function& function() const { return function_; }
  DecodedKernel& program() { return draft_.program; }

  // The instruction at hand.

  const ptx::Instruction& instruction() const { return function_.instructions[at_]; }
  ptx::Opcode opcode() const { return instruction().opcode; }
  bool has(std::string_view modifier) const { return instruction().has(modifier); }
  /// The place of its modifier in a list, or the list's length.
  std::uint8_t choice(std::initializer_list<std::string_view> modifiers) const;
  ptx::Type type(std::size_t nth = 0) const;
  /// Its first type for everything, with its rounding, `ftz` and `sat`.
  Form form() const;
  const ptx::Operand& operand(std::size_t nth) const;
  std::size_t operand_count() const { return instruction().operands.size(); }
  const ptx::InstructionSites& sites() const { return sites_.instructions[at_]; }

  // Operands. Reading one may emit operations, so read before `emit`.

  Slot source(const ptx::Operand& operand, ptx::Type type);
  Slot source(std::size_t nth, ptx::Type type) { return source(operand(nth), type); }
  Slot source(std::size_t nth) { return source(nth, type()); }
  Slot destination(const ptx::Operand& operand) const;
  Slot destination() const { return destination(operand(0)); }
  bool is_wide_register(const ptx::Operand& operand) const;
  AddressOperand address(const ptx::Operand& operand) {
    return address(operand, instruction().space);
  }
  AddressOperand address(const ptx::Operand& operand, ptx::StateSpace space);
  /// Where a local variable or a call's parameter lies in the frame; null for anything else.
  const StackRange* stack_range(const ptx::Operand& operand) const;
  /// Where a parameter of the kernel lies among its arguments; null for anything else.
  const std::uint32_t* argument_offset(const ptx::Operand& operand) const;

  Slot constant(std::uint64_t value);
  /// One that differs from lane to lane, with an upper word of 0.
  Slot constant(const Plane& values);
  /// Two slots that last until the end of this instruction.
  Slot scratch();
  /// Adds to the function's frame.
  StackRange reserve_stack(std::uint32_t bytes);

  /// Appends an operation whose result comes `latency` cycles later; with 0 it takes no time.
  Op& emit(Handler run, Slot out, std::initializer_list<Slot> in,
           Cycles latency = hardware::kArithmeticLatency);
  Op& emit(const Arithmetic* arithmetic, Slot out, std::initializer_list<Slot> in,
           Cycles latency = hardware::kArithmeticLatency);
  /// The same for one that has the instruction's next site.
  Op& emit_event(Handler run, Slot out, std::initializer_list<Slot> in);
  /// Marks a slot as filled by a load, for which its first reader waits.
  void note_load(Slot slot) { loads_.push_back(slot); }
  /// Makes the latest operation a jump to one of these labels.
  void jump_to(const std::vector<ptx::Index>& labels);

 private:
  struct Jump {
    Pc pc;
    ptx::Index block;
    std::vector<ptx::Index> labels;
  };

  void lay_out_stack();
  void emit_mark(Handler run, trace::SiteId site = kNone);
  void begin_block(bool is_rejoin);
  void decode_guarded();
  void decode_instruction();
  void link();
  Slot variable_address(const ptx::Operand& operand);
  /// Whether the instruction at hand makes the address of one of the thread's own arrays.
  bool decode_own_array();

  KernelDraft& draft_;
  ptx::Index function_index_;
  const ptx::Function& function_;
  const ptx::FunctionSites& sites_;
  ptx::ControlFlow flow_;
  std::vector<ptx::Index> rejoins_;
  SlotAssignment slots_;
  std::vector<ptx::OwnArray> own_arrays_;
  std::map<ptx::Index, StackRange> stack_;

  ptx::Index at_ = 0;
  Line line_ = 0;
  Slot next_scratch_ = 0;
  std::uint32_t sites_used_ = 0;
  std::vector<Pc> pc_of_instruction_;
  std::vector<Jump> jumps_;

  /// When each slot's value is ready, counting along the text.
  std::map<Slot, Cycles> ready_;
  Cycles cycle_ = 0;
  std::vector<Slot> loads_;
};

}  // namespace warpwatch::emulator
