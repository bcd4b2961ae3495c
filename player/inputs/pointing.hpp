// A cell or a thread as the command line names it, and what that is in a trace.
#pragma once

#include <cstdint>
#include <string>

#include "analysis/flow/question.hpp"
#include "player/inputs/input.hpp"
#include "player/inputs/run_settings.hpp"
#include "viz/scene/action.hpp"

namespace warpwatch::player {

/// Each is empty or 0 where it was not given.
struct Pointing {
  /// "out[447]", "6:63", and the block of a shared cell.
  std::string cell, thread, block;
  /// Counted from 1.
  std::uint32_t launch = 0;
  /// As in analysis::Question.
  bool is_before = false, is_forwards = false;
};

struct Pointed {
  analysis::Question question;
  std::uint32_t thread = 0;
  /// The launch that has that name for the cell.
  trace::LaunchId named_by = trace::kNone;
};

/// A thread is one of the first launch that has it, unless a launch is named. Throws Error.
Pointed resolve(const trace::Trace& trace, const Pointing& pointing);

/// The way back, for a cell or a thread; a warp counts as its first thread.
Pointing name_of(const trace::Trace& trace, const viz::Selection& selection);

/// So that a source's run has a log of the block to compare with, and to draw.
RunSettings logging_its_block(const Input& input, RunSettings settings, const Pointing& pointing);

}  // namespace warpwatch::player
