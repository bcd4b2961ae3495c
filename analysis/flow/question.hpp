// What a trace can say of a cell's past or a block's variables, and what must be fetched first.
#pragma once

#include <optional>
#include <vector>

#include "trace/flow.hpp"

namespace warpwatch::analysis {

struct Question {
  /// With none, it is about the variables of `block`.
  std::optional<trace::Cell> cell;
  /// The cell as this launch left it, or the last one.
  trace::LaunchId launch = trace::kNone;
  /// Needed for a shared cell. For a global one, a block that may be known to have written it.
  std::optional<trace::BlockIndex> block;
  /// The cell as that launch found it instead.
  bool is_before = false;
  /// Where it went, rather than where it came from. So it is for a cell that no kernel wrote.
  bool is_forwards = false;

  bool operator==(const Question&) const = default;
};

/// One more run of the program: to see who uses a cell, or else to follow some blocks.
struct Errand {
  std::optional<trace::Cell> cell;
  trace::LaunchId launch = 0;
  std::vector<trace::BlockIndex> blocks;
};

struct Reply {
  /// While this is set, the rest is not.
  std::optional<Errand> errand;
  /// In the launch that wrote the cell or, forwards, that read it. None if there is no such launch.
  std::optional<trace::CellUse> use;
  bool is_forwards = false;
  const trace::Flow* flow = nullptr;
  /// The last copy or memset that filled the cell, if no kernel wrote it after that.
  const trace::Operation* copy = nullptr;
};

/// Points into the trace.
Reply look_up(const trace::Trace& trace, const Question& question);

}  // namespace warpwatch::analysis
