// The places where a wait could part two accesses in device code.
#pragma once

#include "analysis/fixes/program_text.hpp"

namespace warpwatch::analysis {

struct Wait {
  NewStatements statements;
  /// Then it never goes inside an `if` that threads may take differently, even if none does in
  /// this run.
  bool needs_every_thread = true;
};

/// The depth of the outermost `if` on the path that depends on the thread; 0 if there is none.
std::size_t thread_choice_depth(const ProgramText& program, const Path& path);

/// Between the two lines, at the end of each loop around them, and both.
std::vector<Patch> waits_between(const ProgramText& program, Line one, Line other,
                                 const Wait& wait);

/// Just before or after the line's statement, and then each one around it.
std::vector<Patch> waits_before(const ProgramText& program, Line line, const Wait& wait);
std::vector<Patch> waits_after(const ProgramText& program, Line line, const Wait& wait);

/// For each wait of the line's function that stands in an `if`, the same with it outside.
std::vector<Patch> waits_moved_out(const ProgramText& program, Line line);

}  // namespace warpwatch::analysis
