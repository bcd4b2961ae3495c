// Chooses a device for an input, and gets its trace from there.
#pragma once

#include "app/runs/follow.hpp"
#include "capture/machine.hpp"
#include "player/inputs/trace_source.hpp"

namespace warpwatch::app {

/// The edited source and its options. The choice of a device is left to `obtain_trace`.
capture::Request make_request(const player::Input& input, const player::RunSettings& settings);

/// Where it would run, if no stored trace served.
trace::DeviceKind live_device(const player::Input& input, const player::RunSettings& settings,
                              const Observer& observer);

/// A stored trace where the settings allow one, or else that of a run. Blocks. Throws Error.
trace::Trace obtain_trace(const player::Input& input, const player::RunSettings& settings,
                          const Observer& observer = {});

class LocalCapture : public player::TraceSource {
 public:
  trace::Trace obtain(const player::Input& input, const player::RunSettings& settings,
                      const Observer& observer) const override {
    return obtain_trace(input, settings, observer);
  }
  trace::MachineCode disassemble(const trace::Trace& trace,
                                 const Observer& observer) const override;
  void follow(const player::Input& input, const player::RunSettings& settings,
              const analysis::Question& question, trace::Trace& trace,
              const Observer& observer) const override {
    fetch_answer(trace, make_request(input, settings), question, observer);
  }
};

}  // namespace warpwatch::app
