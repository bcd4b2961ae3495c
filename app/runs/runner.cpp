#include "app/runs/runner.hpp"

#include "app/runs/reruns.hpp"
#include "app/runs/trial.hpp"
#include "base/disk.hpp"
#include "capture/build/diagnostics.hpp"
#include "capture/build/disassembler.hpp"
#include "capture/machine.hpp"
#include "player/inputs/recordings.hpp"
#include "source/generated_main.hpp"

namespace warpwatch::app {
namespace {

using player::DeviceChoice;

trace::Trace run_source(const player::Input& input, const player::RunSettings& settings,
                        const Observer& observer) {
  capture::Request request = make_request(
      input.has_generated_main ? with_fitted_main(input, settings, observer) : input, settings);
  const bool demands_gpu = settings.device == DeviceChoice::kGpu;
  request.device = live_device(input, settings, observer);
  return run_and_follow_up(request, !demands_gpu, observer);
}

/// Whether a `main` is missing is guessed from the text, which macros and `#if` can fool. So where
/// the guess does not build, the other one is tried, and the linker decides.
trace::Trace run_with_one_main(const player::Input& input, const player::RunSettings& settings,
                               const Observer& observer) {
  const std::string_view own_text = source::without_generated_main(input.text);
  try {
    return run_source(input, settings, observer);
  } catch (const capture::NoMain&) {
    const player::Input completed = player::with_generated_main(disk(), input);
    if (completed.text == input.text) throw;
    return run_source(completed, settings, observer);
  } catch (const capture::CompileError& with_ours) {
    if (own_text.size() == input.text.size()) throw;
    player::Input own = input;
    own.text = own_text;
    own.has_generated_main = false;
    try {
      return run_source(own, settings, observer);
    } catch (const capture::NoMain&) {
      throw capture::CompileError(with_ours.what());
    }
  }
}

}  // namespace

capture::Request make_request(const player::Input& input, const player::RunSettings& settings) {
  const player::Input placed = with_build_options(disk(), input, settings);
  return {.source = with_edits(source_of(disk(), placed), placed, settings),
          .include_folders = folders_of(disk(), placed),
          .options = options_of(placed, settings),
          .timeout = settings.timeout.value_or(capture::kDefaultTimeout),
          .inherit_input = settings.inherit_input,
          .input = settings.input,
          .inquiry = settings.inquiry};
}

trace::DeviceKind live_device(const player::Input& input, const player::RunSettings& settings,
                              const Observer& observer) {
  const bool needs_emulator =
      asks_for_emulator(settings) || (input.lesson && input.lesson->gpus > 1);
  const bool on_gpu =
      settings.device == DeviceChoice::kGpu || (!needs_emulator && capture::has_gpu(observer));
  return on_gpu ? trace::DeviceKind::kGpu : trace::DeviceKind::kEmulator;
}

trace::Trace obtain_trace(const player::Input& input, const player::RunSettings& settings,
                          const Observer& observer) {
  for (const std::string& note : input.notes) observer.note(note);
  const bool may_be_a_step = input.lesson && !settings.seed && !settings.gpus;
  if (asks_for_emulator(settings) &&
      (settings.device == DeviceChoice::kGpu ||
       (settings.device == DeviceChoice::kRecorded && !may_be_a_step))) {
    throw Error(Failure::kUsage,
                "--seed and --schedule order the emulator's warps; a GPU chooses its own order");
  }
  // Whoever names a machine wants it used, but not for the code of a course that was handed around.
  const bool prefers_live = capture::runs_elsewhere() && settings.device == DeviceChoice::kAuto &&
                            input.lesson && !brings_recordings(disk(), *input.lesson);
  if (auto stored = prefers_live ? std::nullopt
                                 : player::Recordings(disk()).find(input, settings, observer)) {
    return std::move(*stored);
  }
  return run_with_one_main(input, settings, observer);
}

trace::MachineCode LocalCapture::disassemble(const trace::Trace& trace,
                                             const Observer& observer) const {
  return capture::disassemble(trace, observer.stop);
}

}  // namespace warpwatch::app
