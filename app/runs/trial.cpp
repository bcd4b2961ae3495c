#include "app/runs/trial.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "analysis/analysis.hpp"
#include "app/runs/fit.hpp"
#include "capture/build/diagnostics.hpp"
#include "source/generated_main.hpp"

namespace warpwatch::app {
namespace {

constexpr std::chrono::duration<double> kLongestTrial{5};
/// A fault ends a program, so each trial gets past at most one more kernel.
constexpr std::size_t kMostTrials = 12, kTrialsForAKernel = 4;

std::optional<trace::Trace> try_once(const player::Input& input,
                                     const player::RunSettings& settings,
                                     const Observer& observer) {
  capture::Request request = make_request(input, settings);
  request.device = trace::DeviceKind::kEmulator;
  try {
    return capture::run(request, {.progress = observer.progress, .stop = observer.stop});
  } catch (const capture::CompileError&) {
    throw;
  } catch (const Error&) {
    // A GPU may run what the emulator cannot. If not, the run proper says why.
    return {};
  }
}

/// A generated `main` whose arrays have been fitted to its kernels.
struct Guess {
  std::vector<source::LaunchForm> launches;
  std::vector<Refit> refits;
  /// Of its last trial, if that ran.
  std::optional<analysis::Analysis> analysis;
};

Guess fit(player::Input input, std::vector<source::LaunchForm> launches,
          const player::RunSettings& settings, const Observer& observer) {
  Guess guess{std::move(launches)};
  for (std::size_t trial = 0;
       trial < std::min(kMostTrials, kTrialsForAKernel * guess.launches.size()); ++trial) {
    const std::optional<trace::Trace> trace = try_once(input, settings, observer);
    if (observer.stop.stop_requested()) throw Cancelled();
    guess.analysis = trace ? std::optional(analysis::analyse(*trace)) : std::nullopt;
    const std::vector<Refit> refits =
        trace ? fit_launches(guess.launches, *trace) : std::vector<Refit>();
    if (refits.empty()) break;
    guess.refits.insert(guess.refits.end(), refits.begin(), refits.end());
    input.text = source::with_main(input.text, guess.launches);
  }
  return guess;
}

/// The same launches with the other sizes of block that courses use, where the source names none.
std::vector<std::vector<source::LaunchForm>> other_blocks(
    const std::vector<source::LaunchForm>& launches) {
  constexpr std::array<std::array<const char*, 2>, 2> kBlocks = {
      {{"256", "32, 32"}, {"1024", "8, 8"}}};
  std::vector<std::vector<source::LaunchForm>> others;
  for (const auto& shapes : kBlocks) {
    std::vector<source::LaunchForm> other = launches;
    for (source::LaunchForm& launch : other) {
      const auto commas = std::ranges::count(launch.block, ',');
      if (!launch.is_block_stated && launch.block != "1" && commas < 2) {
        launch.block = shapes[commas];
      }
    }
    if (other != launches) others.push_back(std::move(other));
  }
  return others;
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
  const std::vector<source::LaunchForm> first = source::read_launches(input.text);
  Guess guess = fit(input, first, plain, observer);
  note(0, describe_generation(input.text));
  // An error that another size of block takes away says more of our guess than of the kernel.
  for (const std::vector<source::LaunchForm>& launches : other_blocks(first)) {
    if (!guess.analysis || !guess.analysis->has_error()) break;
    player::Input other = input;
    other.text = source::with_main(input.text, launches);
    Guess better = fit(other, launches, plain, observer);
    if (!better.analysis || better.analysis->has_error()) continue;
    const trace::Finding& error = guess.analysis->findings.front();
    const std::vector<Line> lines = analysis::lines_of(error);
    note(lines.empty() ? 0 : lines.front(), "this line has an error [" +
                                                std::string(analysis::kind_name(error.kind)) +
                                                "] if " + describe(guess.launches) +
                                                "\nIt has none with the other guess below, so make "
                                                "sure that your own launch suits the kernel");
    guess = std::move(better);
  }
  for (const auto& [line, message] : guess.refits) note(line, message);
  if (guess.launches != first) input.text = source::with_main(input.text, guess.launches);
  note(0, describe(guess.launches));
  return input;
}

}  // namespace warpwatch::app
