// The rows of bench/run that are measured inside one process: frames, seeking and probes.
#include <glad/glad.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>

#include "analysis/analysis.hpp"
#include "app/runner.hpp"
#include "tests/support/paths.hpp"
#include "tests/viz/extreme_traces.hpp"
#include "tests/viz/scene_checks.hpp"
#include "viz/render/headless_context.hpp"
#include "viz/render/offscreen.hpp"
#include "viz/render/renderer.hpp"
#include "viz/views/views.hpp"

namespace warpwatch {
namespace {

constexpr int kWidth = 1920, kHeight = 1080;

double median_of(int trials, const std::function<double(int)>& measure) {
  std::vector<double> values(trials);
  for (int trial = 0; trial < trials; ++trial) values[trial] = measure(trial);
  std::ranges::sort(values);
  return values[values.size() / 2];
}

using Work = std::function<void(int trial)>;
constexpr int kTrials = 105;

/// The median milliseconds of each. They take turns, so that a busy moment slows them alike.
std::vector<double> time_in_turns(const std::vector<Work>& works) {
  std::vector<std::vector<double>> times(works.size());
  for (int trial = 0; trial < kTrials; ++trial) {
    for (std::size_t at = 0; at < works.size(); ++at) {
      const auto start = std::chrono::steady_clock::now();
      works[at](trial);
      const std::chrono::duration<double, std::milli> time =
          std::chrono::steady_clock::now() - start;
      times[at].push_back(time.count());
    }
  }
  std::vector<double> medians;
  for (const auto& own : times)
    medians.push_back(median_of(kTrials, [&](int trial) { return own[trial]; }));
  return medians;
}

/// The picture at one of 21 places, which successive trials jump between.
viz::Scene seek(const testing::Picture& picture, int trial) {
  return picture.at(static_cast<double>(picture.view().steps()) * (trial * 8 % 21) / 20);
}

void print_row(const std::string& what, double ours, double peer, const char* unit) {
  std::printf("%-52s %9.2f %9.2f %-3s %8.2fx\n", what.c_str(), ours, peer, unit, ours / peer);
}

void measure_seeking() {
  const trace::Trace small = testing::long_loop(10'000 / testing::kLaneAccessesPerTrip),
                     large = testing::long_loop(10'000'000 / testing::kLaneAccessesPerTrip);
  for (const std::string& view : viz::view_names()) {
    const auto start = std::chrono::steady_clock::now();
    const testing::Picture of_large(large, view);
    const std::chrono::duration<double> opening = std::chrono::steady_clock::now() - start;
    const testing::Picture of_small(small, view);
    const auto times = time_in_turns(
        {[&](int trial) { seek(of_large, trial); }, [&](int trial) { seek(of_small, trial); }});
    print_row("seek, 10^7 against 10^4 accesses: " + view, times[0], times[1], "ms");
    std::printf("  the view of 10^7 was made in %.2f s\n", opening.count());
  }
}

void measure_frames() {
  const viz::HeadlessContext context;
  viz::Renderer renderer(testing::default_look().fonts);
  const viz::Offscreen target(kWidth, kHeight);
  // Reading the pixels back stands in for presenting them.
  std::vector<std::uint32_t> screen(kWidth * kHeight);
  const auto show = [&](const viz::Scene& scene) {
    renderer.draw(scene, kWidth, kHeight);
    glReadPixels(0, 0, kWidth, kHeight, GL_RGBA, GL_UNSIGNED_BYTE, screen.data());
  };

  const app::Input input = app::open_input("barrier");
  const trace::Trace trace = app::obtain_trace(input, {});
  const testing::Picture picture(trace, "barrier");
  const Work frame = [&](int trial) { show(seek(picture, trial)); };
  const Work empty = [&](int) { show({.width = kWidth, .height = kHeight}); };
  const Work flip = [&](int) {
    const trace::Trace flipped = app::obtain_trace(input, {.all_switches_off = true});
    analysis::analyse(flipped);
    show(testing::Picture(flipped, "barrier").at(0));
  };
  const auto times = time_in_turns({frame, empty, flip});
  print_row("a lesson's frame, against an empty one", times[0], times[1], "ms");
  print_row("a lesson's flip, against its frame", times[2], times[0], "ms");
}

void measure_probes() {
  const std::vector<trace::BlockIndex> blocks = {0, 170, 340, 511};
  const auto lifetime = [&](trace::Probes probes) {
    return median_of(5, [&](int) {
      const trace::Trace trace = app::obtain_trace(
          app::open_input(testing::checkout_path("bench/dot.cu")),
          {.device = app::DeviceChoice::kGpu, .probes = probes, .blocks = blocks});
      std::int64_t total = 0;
      for (const trace::BlockIndex block : blocks)
        total += trace.launches.at(0).spans.at(block).time.duration();
      return static_cast<double>(total) / 1000 / static_cast<double>(blocks.size());
    });
  };
  print_row("a logged block, against entry and exit probes", lifetime(trace::Probes::kAll),
            lifetime(trace::Probes::kBlocks), "us");
}

}  // namespace
}  // namespace warpwatch

int main(int argc, char** argv) {
  try {
    if (argc > 1 && std::string_view(argv[1]) == "probes") {
      warpwatch::measure_probes();
    } else {
      warpwatch::measure_frames();
      warpwatch::measure_seeking();
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warpwatch-bench: %s\n", error.what());
    return 2;
  }
}
