// Parts an `if` in two, so that all threads pass a wait between the halves.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "analysis/fixes/program_text.hpp"

namespace warpwatch::analysis {

/// Where a branch is parted.
struct Cut {
  /// The first `before` of its statements stay before the wait.
  std::size_t before = SIZE_MAX;
  /// Whether the next statement goes, as a wait that is moved out does.
  bool drops_next = false;
  /// What stands in for that statement in each half.
  std::string first_half, second_half;
};

/// The statements of a branch, with braces or without.
std::span<const Statement> statements_of(const Statement& branch);

/// `cuts` are for its two branches, and `declarations` go before it all. Empty where the condition
/// might be another the second time, or a variable cannot be carried over.
std::optional<Patch> part_if(const ProgramText& program, const Path& path,
                             const std::array<Cut, 2>& cuts, const NewStatements& wait,
                             NewStatements declarations = {});

}  // namespace warpwatch::analysis
