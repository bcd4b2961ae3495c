// The variables of the user's functions in unoptimised PTX, and the instructions that set them.
//
// DWARF says which register holds a variable over a stretch of the text. nvcc's stretches take no
// notice of branches, so only their beginnings are believed: a thread that passes one has given the
// variable that register's value, which it keeps until the thread passes another.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "trace/flow.hpp"
#include "trace/ptx/module.hpp"

namespace warpwatch::ptx {

/// Gives a variable its value.
struct Binding {
  enum class From : std::uint8_t { kNothing, kRegister, kConstant, kParameter };

  std::uint32_t variable = 0;
  From from = From::kNothing;
  /// The index of a register or of the module's variable, or the constant's bits.
  std::uint64_t source = 0;
};

struct FunctionVariables {
  /// False for the functions of the maths library, which have no debug information.
  bool is_described = false;
  /// Each instruction's innermost scope of the user's; empty in a library's function.
  std::vector<std::uint32_t> scopes;
  /// The first instruction after those that fetch the parameters.
  Index body = 0;
  /// By instruction.
  std::multimap<Index, Binding> before, after;
};

struct SourceVariables {
  std::vector<trace::LexicalScope> scopes;
  /// The scope around each, which for an inlined call is its caller's.
  std::vector<std::uint32_t> enclosing;
  /// What entering each does to its variables.
  std::vector<std::vector<Binding>> on_entry;
  std::vector<trace::SourceVariable> variables;
  /// For each variable on the stack, the module's variable that its offset counts from.
  std::map<std::uint32_t, Index> depots;
  /// Parallel to Module::functions.
  std::vector<FunctionVariables> functions;
};

/// A variable whose place is given in a way that is not understood is left out.
SourceVariables find_source_variables(std::string_view text, const Module& module);

}  // namespace warpwatch::ptx
