#include "app/runs/trial.hpp"

#include <algorithm>

#include "app/runs/fit.hpp"
#include "capture/build/diagnostics.hpp"
#include "source/generated_main.hpp"

namespace warpwatch::app {
namespace {

constexpr std::chrono::duration<double> kLongestTrial{5};
/// A fault ends a program, so each trial gets past at most one more kernel.
constexpr std::size_t kMostTrials = 12, kTrialsForAKernel = 4;

std::vector<Refit> try_once(const player::Input& input, const player::RunSettings& settings,
                            std::vector<source::LaunchForm>& launches, const Observer& observer) {
  capture::Request request = make_request(input, settings);
  request.device = trace::DeviceKind::kEmulator;
  try {
    return fit_launches(
        launches, capture::run(request, {.progress = observer.progress, .stop = observer.stop}));
  } catch (const capture::CompileError&) {
    throw;
  } catch (const Error&) {
    // A GPU may run what the emulator cannot. If not, the run proper says why.
    return {};
  }
}

std::string describe(const std::vector<source::LaunchForm>& launches) {
  std::string text = "the generated main launches";
  for (const source::LaunchForm& launch : launches) {
    if (!launch.enabled) continue;
    text += "\n  " + launch.kernel + " with grid (" + launch.grid + ") and block (" + launch.block +
            ")";
  }
  return text;
}

std::string describe_generation(std::string_view text) {
  text = source::without_generated_main(text);
  text = text.substr(0, text.find_last_not_of('\n') + 1);
  return "there is no main, so one was generated after line " +
         std::to_string(std::ranges::count(text, '\n') + 1) +
         ", with default sizes and data that are guesses";
}

}  // namespace

player::Input with_fitted_main(player::Input input, const player::RunSettings& settings,
                               const Observer& observer) {
  const Source source = make_request(input, settings).source;
  const auto note = [&](Line line, const std::string& message) {
    observer.note(source.spell(line) + ": note: " + message);
  };
  // With every switch on, so that all their settings get the same arrays.
  const player::RunSettings plain = {
      .edits = {.knobs = settings.edits.knobs},
      .as_written = settings.as_written,
      .timeout = std::min(settings.timeout.value_or(kLongestTrial), kLongestTrial),
      .include_folders = settings.include_folders,
      .defines = settings.defines,
      .architecture = settings.architecture,
      .libraries = settings.libraries,
      .library_folders = settings.library_folders,
      .standard = settings.standard};
  std::vector<source::LaunchForm> launches = source::read_launches(input.text);
  for (std::size_t trial = 0; trial < std::min(kMostTrials, kTrialsForAKernel * launches.size());
       ++trial) {
    const std::vector<Refit> refits = try_once(input, plain, launches, observer);
    if (observer.stop.stop_requested()) throw Cancelled();
    if (trial == 0) note(0, describe_generation(input.text));
    if (refits.empty()) break;
    for (const auto& [line, message] : refits) note(line, message);
    input.text = source::with_main(input.text, launches);
  }
  note(0, describe(launches));
  return input;
}

}  // namespace warpwatch::app
