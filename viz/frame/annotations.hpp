// What the checks have to say about a run, worded for the frame.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/verdict.hpp"
#include "viz/scene/rich_text.hpp"

namespace warpwatch::viz {

/// What the verdict strip says. The role is kWritten, kWaiting, kWrong or, for no verdict, kMasked.
struct Banner {
  Role role = Role::kMasked;
  std::string title, detail;
  /// The detail in one short line, to be read from the back of a hall.
  std::string gist;
};

Banner make_banner(const Catalog& words, const trace::Trace& trace,
                   const analysis::Analysis& analysis, const analysis::Yardstick& yardstick);

/// What the source pane shows beside a line.
struct LineNote {
  Line line = 0;
  /// The worst finding that blames it, as an index into the analysis's.
  std::optional<std::size_t> finding;
  bool is_error = false;
  /// Its main counter in a word or two: "4 passes".
  std::string counter;
};

/// By rising line.
std::vector<LineNote> make_line_notes(const Catalog& words, const analysis::Analysis& analysis);

/// All that is known of the selected line.
struct Inspection {
  Line line = 0;
  /// Its findings, its counters and what the compiler removed, a paragraph each.
  std::vector<RichText> remarks;
  std::vector<std::string> ptx;
  bool offers_as_written = false;
  /// Neither is there while the disassembler works.
  std::optional<std::vector<std::string>> sass;
  std::string why_no_sass;
};

Inspection inspect_line(const Catalog& words, const trace::Trace& trace,
                        const analysis::Analysis& analysis, Line line);

}  // namespace warpwatch::viz
