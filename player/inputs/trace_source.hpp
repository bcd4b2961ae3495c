// Where traces come from: recordings, a run on this machine, or whatever else a host has.
#pragma once

#include "analysis/flow/question.hpp"
#include "base/error.hpp"
#include "base/observer.hpp"
#include "player/inputs/run_settings.hpp"
#include "trace/machine_code.hpp"

namespace warpwatch::player {

class TraceSource {
 public:
  virtual ~TraceSource() = default;

  /// False for one that only has what was stored, so that nothing offers to run or edit.
  virtual bool can_run() const { return true; }
  /// Whether the host can try and prove a fix.
  virtual bool can_fix() const { return can_run(); }

  /// Blocks until the trace is there, and may be called from several threads at once. Throws Error,
  /// or Cancelled if the observer stopped it before there was anything to show.
  virtual trace::Trace obtain(const Input& input, const RunSettings& settings,
                              const Observer& observer) const = 0;

  /// Blocks too. Throws Error where the host has no compiler.
  virtual trace::MachineCode disassemble(const trace::Trace&, const Observer&) const {
    throw Error("there is no CUDA Toolkit here");
  }

  /// Adds to a trace of that input what it lacks to answer the question. Blocks and throws
  /// likewise.
  virtual void follow(const Input& input, const RunSettings& /*settings*/,
                      const analysis::Question& /*question*/, trace::Trace& /*trace*/,
                      const Observer& /*observer*/) const {
    throw Error(Failure::kUsage,
                "the trace of " + input.name + " does not hold that, and nothing can be run here");
  }
};

}  // namespace warpwatch::player
