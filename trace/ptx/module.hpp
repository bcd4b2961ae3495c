// A parsed PTX file: what the probe pass edits, the emulator runs and a trace keeps as text.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "trace/ids.hpp"
#include "trace/place.hpp"
#include "trace/ptx/opcode.hpp"
#include "trace/warp.hpp"

namespace warpwatch::ptx {

/// Bytes of the PTX text, so that a pass can edit it and leave the rest alone.
struct TextRange {
  std::size_t begin = 0, end = 0;
};

/// An index into one of a function's or the module's tables.
using Index = std::uint32_t;

enum class OperandKind : std::uint8_t {
  kRegister,  ///< `index` into Function::registers.
  kSpecial,   ///< `name` such as "%tid.x" or "%laneid".
  kInteger,   ///< `value`.
  kFloat,     ///< `value` holds the bits of a float (a 0f literal).
  kDouble,    ///< `value` holds the bits of a double (a 0d or decimal literal).
  kVariable,  ///< `index` into Module::variables, plus `value` bytes.
  kFunction,  ///< `index` into Module::functions.
  kLabel,     ///< `index` into Function::labels.
  kAddress,   ///< `[elements[0] + value]`; a texture's has more elements.
  kVector,    ///< `{elements...}`.
  kPair,      ///< `elements[0] | elements[1]`.
  kList,      ///< `(elements...)` of a call.
  kSink,      ///< `_`.
};

struct Operand {
  OperandKind kind = OperandKind::kSink;
  Index index = 0;
  std::int64_t value = 0;
  /// A predicate written with `!`.
  bool negated = false;
  std::string name;
  std::vector<Operand> elements;
  TextRange text;
};

/// Adds the `index` of each operand of this kind, nested ones too.
void collect(const Operand& operand, OperandKind kind, std::set<Index>& found);

struct Instruction {
  Opcode opcode = Opcode::kOther;
  /// As written, such as "ld.global.nc.v2.f32".
  std::string mnemonic;
  /// The dotted words that are no type, state space or vector size, such as "nc" or "rn".
  std::vector<std::string> modifiers;
  /// In the order written: `cvt` has the destination's first.
  std::vector<Type> types;
  StateSpace space = StateSpace::kGeneric;
  std::uint32_t vector_size = 1;
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  trace::Place place;
  /// See Site::in_library.
  bool in_library = false;
  std::uint32_t ptx_line = 0;
  TextRange text;
  /// Not an instruction, but the mark that a switched-off call leaves (see kSwitchedOffMark).
  bool is_switched_off_mark = false;

  bool has(std::string_view modifier) const;
};

struct Register {
  /// As written. Nested scopes may reuse a name; each declaration is its own register.
  std::string name;
  Type type = Type::kB32;
};

/// An address in an initialiser: that of a variable or a function, written at `offset`.
struct Relocation {
  std::uint64_t offset = 0;
  Operand target;
  /// Written `generic(name)`.
  bool generic = false;
  /// Written `0xff00(name)`, which takes one byte of the address: that byte's number.
  std::optional<std::uint32_t> byte;
};

/// Anything addressable: module-level variables, and each function's shared, local and parameter
/// variables, those of its calls included.
/// The driver gives each block some shared memory, all zeros, where cooperative groups of several
/// warps meet. This special register has its address, and is taken for a variable's name.
inline constexpr std::string_view kGroupScratch = "%reserved_smem_offset_1";
inline constexpr std::uint32_t kGroupScratchBytes = 288;

struct Variable {
  std::string name;
  StateSpace space = StateSpace::kGlobal;
  Type type = Type::kB8;
  /// 0 for an `extern` array, which in shared space is the dynamic shared memory.
  std::uint64_t bytes = 0;
  std::uint32_t alignment = 1;
  bool is_extern = false;
  bool is_managed = false;
  /// The function that declares it, or trace::kNone at module level.
  Index owner = trace::kNone;
  /// Its first bytes; the rest are zero.
  std::vector<std::uint8_t> initial;
  std::vector<Relocation> relocations;
};

struct Label {
  std::string name;
  /// The instruction that follows it; may be one past the last.
  Index instruction = 0;
  /// The labels of a `.branchtargets` table, for `brx.idx`.
  std::vector<Index> targets;
};

/// A list of parameters in the text: where one more would go.
struct ParameterList {
  /// The closing parenthesis, or where the list would start if it has none.
  std::size_t end = 0;
  bool parenthesised = false;
  bool empty = true;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  /// False for one that the driver supplies, such as `vprintf`.
  bool has_body = false;
  /// Indices into Module::variables.
  std::vector<Index> parameters, results;
  std::vector<Register> registers;
  std::vector<Label> labels;
  std::vector<Instruction> instructions;
  /// From `.maxntid` or `.reqntid`, as `__launch_bounds__` gives; 0 without either.
  std::uint32_t max_threads = 0;
  bool has_register_limit = false;
  /// From `__cluster_dims__`.
  trace::Dim3 cluster;
  Line line = 0;

  /// Its parameter list in each declaration and in the definition.
  std::vector<ParameterList> signatures;
  /// The parameter list of each `.callprototype` in its body.
  std::vector<ParameterList> call_prototypes;
  /// From the opening brace to just past the closing one.
  TextRange body;
  /// Past the declarations that open the body.
  std::size_t code_begin = 0;
};

struct Module {
  /// Such as 75 for sm_75.
  std::uint32_t target = 0;
  /// Compiled with `-G`.
  bool is_debug = false;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  /// What the `inlined_at` of its places refers to.
  std::vector<trace::Place> inlined_calls;
};

/// The operands of a `call`, which come in several forms.
struct CallOperands {
  const Operand* results = nullptr;
  /// A function, or a register for an indirect call.
  const Operand* callee = nullptr;
  const Operand* arguments = nullptr;
};
CallOperands call_operands(const Instruction& call);

std::optional<Index> function_named(const Module& module, std::string_view name);

/// Whether an access stays in the thread's own stack frame or parameters.
bool is_on_stack(const Function& function, const Instruction& access);

/// The functions that a kernel can reach, itself first. An indirect call may reach any function
/// whose address is taken.
std::vector<Index> reachable_functions(const Module& module, Index kernel);

/// The variables that those functions name, in rising order.
std::vector<Index> reachable_variables(const Module& module, Index kernel);

}  // namespace warpwatch::ptx
