#include "app/runner.hpp"

#include <algorithm>

#include "app/recordings.hpp"
#include "app/reruns.hpp"
#include "app/trial.hpp"
#include "capture/gpu/driver.hpp"
#include "capture/source/switches.hpp"

namespace warpwatch::app {
namespace {

bool asks_for_emulator(const RunSettings& settings) {
  return settings.device == DeviceChoice::kEmulator || settings.seed || settings.schedule;
}

bool asks_for_a_run(const RunSettings& settings) {
  return (settings.device != DeviceChoice::kAuto && settings.device != DeviceChoice::kRecorded) ||
         settings.edits != capture::Edits{} || settings.all_switches_off ||
         asks_for_emulator(settings) || settings.probes || !settings.blocks.empty() ||
         settings.as_written || !settings.defines.empty() || !settings.arguments.empty();
}

trace::Trace replay(trace::Trace trace, const capture::Observer& observer) {
  observer.standard_output(trace.outcome.standard_output);
  observer.standard_error(trace.outcome.standard_error);
  return trace;
}

}  // namespace

std::vector<trace::Line> offered_switches(const Input& input) {
  if (input.lesson) return input.lesson->switches;
  std::vector<trace::Line> lines;
  for (const trace::Switch& control : capture::find_switches(input.text)) {
    if (lines.empty() || lines.back() != control.line) lines.push_back(control.line);
  }
  return lines;
}

capture::Request make_request(const Input& input, const RunSettings& settings) {
  capture::Edits edits = settings.edits;
  if (settings.all_switches_off) {
    for (const trace::Line line : offered_switches(input)) edits.off.insert(line);
  }
  capture::Request request{
      .source = capture::apply_edits(input.name, input.text, edits),
      .include_folders = {input.path.empty() ? std::filesystem::current_path()
                                             : std::filesystem::absolute(input.path).parent_path()},
      .timeout = settings.timeout,
      .inherit_input = settings.inherit_input,
      .input = settings.input};
  std::ranges::copy(settings.include_folders, std::back_inserter(request.include_folders));

  trace::Options& options = request.options;
  if (input.trace) options = input.trace->options;
  if (input.lesson) {
    options = {.probes = input.lesson->probes, .as_written = input.lesson->as_written};
  }
  options.probes = settings.probes.value_or(options.probes);
  options.seed = settings.seed.value_or(options.seed);
  options.schedule = settings.schedule.value_or(options.schedule);
  options.as_written = options.as_written || settings.as_written;
  if (!settings.blocks.empty()) options.blocks = settings.blocks;
  if (!settings.defines.empty()) options.defines = settings.defines;
  if (!settings.arguments.empty()) options.arguments = settings.arguments;
  std::ranges::sort(options.blocks);
  options.blocks.erase(std::ranges::unique(options.blocks).begin(), options.blocks.end());
  return request;
}

trace::Trace obtain_trace(const Input& input, const RunSettings& settings,
                          const capture::Observer& observer) {
  if (input.trace && !asks_for_a_run(settings)) return replay(*input.trace, observer);
  for (const std::string& note : input.notes) observer.note(note);
  const DeviceChoice choice = settings.device;
  const bool emulated = asks_for_emulator(settings);
  if (emulated && (choice == DeviceChoice::kGpu || choice == DeviceChoice::kRecorded)) {
    throw Error("--seed and --schedule order the emulator's warps; a GPU chooses its own order");
  }

  const bool needs_trial = input.has_generated_main && choice != DeviceChoice::kRecorded;
  capture::Request request =
      make_request(needs_trial ? with_fitted_main(input, settings, observer) : input, settings);
  if (choice == DeviceChoice::kRecorded ||
      (choice == DeviceChoice::kAuto && input.lesson && !emulated)) {
    if (auto recording = find_recording(request)) return replay(std::move(*recording), observer);
    if (choice == DeviceChoice::kRecorded) {
      throw Error("there is no recording of " + input.name +
                  " with these settings; `warpwatch lessons` lists those that have one");
    }
    if (brings_recordings(*input.lesson)) {
      throw Error("there is no recording of " + input.name +
                  " with these settings. To run its code, with your rights, press Run or name a "
                  "--device");
    }
  }
  const bool on_gpu = choice == DeviceChoice::kGpu || (!emulated && gpu::has_gpu());
  request.device = on_gpu ? trace::DeviceKind::kGpu : trace::DeviceKind::kEmulator;
  return run_and_follow_up(request, choice != DeviceChoice::kGpu, observer);
}

}  // namespace warpwatch::app
