#include "app/runs/timed_run.hpp"

#include <algorithm>

#include "analysis/time/profile.hpp"
#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "player/inputs/recordings.hpp"

namespace warpwatch::app {
namespace {

bool runs_on_gpu(const player::Input& input, const player::RunSettings& settings,
                 const Observer& observer) {
  using enum player::DeviceChoice;
  const bool may_be_stored =
      settings.device == kRecorded || (settings.device == kAuto && (input.trace || input.lesson));
  return !may_be_stored && live_device(input, settings, observer) == trace::DeviceKind::kGpu;
}

void count_what_logs_missed(trace::Trace& trace, const player::Input& input,
                            player::RunSettings settings, const Observer& observer) {
  if (std::ranges::all_of(analysis::make_profile(trace).kernels,
                          &analysis::KernelProfile::is_known)) {
    return;
  }
  settings.device = player::DeviceChoice::kEmulator;
  try {
    analysis::add_emulated_counts(trace, obtain_trace(input, settings, without_output(observer)));
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    observer.note(error.what());
  }
}

}  // namespace

Observer without_output(const Observer& observer) {
  return {.progress = observer.progress, .stop = observer.stop};
}

trace::Trace obtain_timed_trace(const player::Input& input, player::RunSettings settings,
                                const Observer& observer) {
  // A recording has either logs or true times. A course that was handed around still runs only on
  // a device that the user names.
  if (settings.device == player::DeviceChoice::kAuto && input.lesson &&
      !brings_recordings(disk(), *input.lesson)) {
    settings.device = player::DeviceChoice::kLive;
  }
  const trace::Probes probes = settings.probes.value_or(trace::Probes::kAll);
  if (!runs_on_gpu(input, settings, observer)) return obtain_trace(input, settings, observer);

  settings.probes = trace::Probes::kOff;
  trace::Trace unprobed = obtain_trace(input, settings, observer);
  if (probes != trace::Probes::kAll || unprobed.device().kind != trace::DeviceKind::kGpu ||
      unprobed.outcome.ending != trace::Ending::kExited) {
    return unprobed;
  }
  settings.probes = probes;
  settings.device = player::DeviceChoice::kGpu;
  try {
    trace::Trace probed = obtain_trace(input, settings, without_output(observer));
    if (analysis::add_unprobed_times(probed, unprobed)) {
      count_what_logs_missed(probed, input, settings, observer);
      return probed;
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    observer.note(error.what());
  }
  return unprobed;
}

}  // namespace warpwatch::app
