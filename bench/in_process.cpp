// The rows of bench/run that are measured inside one process: frames, seeking and probes.
#include <glad/glad.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>

#include "analysis/analysis.hpp"
#include "app/desktop/host.hpp"
#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "player/session.hpp"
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
constexpr int kTrials = 42;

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
  for (const auto& own : times) {
    medians.push_back(median_of(kTrials, [&](int trial) { return own[trial]; }));
  }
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

/// A renderer of its own for each kind of frame, since one draws only what differs from its last.
class Screen {
 public:
  /// Reading the pixels back stands in for presenting them.
  void present(const std::function<void()>& draw) {
    target_.draw_in([&] {
      draw();
      glReadPixels(0, 0, kWidth, kHeight, GL_BGRA, GL_UNSIGNED_BYTE, pixels_.data());
    });
  }

  void show(const player::Session& session) {
    present([&] { renderer_.draw(session.scene(kWidth, kHeight), kWidth, kHeight); });
  }

 private:
  viz::Renderer renderer_{testing::default_fonts()};
  viz::Offscreen target_{kWidth, kHeight};
  std::vector<std::uint32_t> pixels_ = std::vector<std::uint32_t>(kWidth * kHeight);
};

/// A lesson open in a window.
struct OpenLesson {
  explicit OpenLesson(const player::Lesson& lesson) {
    session.open(player::lesson_input(lesson));
    session.wait();
  }

  /// One of 21 places, which successive trials jump between.
  double place(int trial) const {
    return static_cast<double>(session.view()->steps()) * (trial * 8 % 21) / 20;
  }

  app::DesktopHost host;
  player::Session session{host};
};

/// Its first switch, or else the next value of its first knob.
viz::Action change_of(const player::Lesson& lesson, int trial) {
  if (!lesson.switches.empty()) return viz::FlipSwitch{lesson.switches.front().number};
  const player::Knob& knob = lesson.knobs.at(0);
  return viz::SetKnob{knob.name, knob.values[(trial + 1) % knob.values.size()]};
}

struct FrameTimes {
  std::string lesson;
  double empty = 0, playing = 0, jump = 0, whole = 0, flip = 0;
};

FrameTimes time_frames(const player::Lesson& lesson, std::array<Screen, 5>& screens) {
  OpenLesson played(lesson), sought(lesson), recoloured(lesson), flipped(lesson);
  const Work empty = [&](int) { screens[0].present([] { glClear(GL_COLOR_BUFFER_BIT); }); };
  // Through the whole story with no rests, which is faster than the Play button goes.
  const Work playing = [&](int trial) {
    played.session.playback().seek(static_cast<double>(played.session.view()->steps()) * trial /
                                   kTrials);
    screens[1].show(played.session);
  };
  const Work jump = [&](int trial) {
    sought.session.playback().seek(sought.place(trial));
    screens[2].show(sought.session);
  };
  const Work whole = [&](int trial) {
    recoloured.session.set_theme(trial % 2 == 0 ? "light" : "dark");
    recoloured.session.playback().seek(recoloured.place(trial));
    screens[3].show(recoloured.session);
  };
  const Work flip = [&](int trial) {
    flipped.session.playback().seek(flipped.place(10));
    flipped.session.apply(change_of(lesson, trial));
    flipped.session.wait();
    screens[4].show(flipped.session);
  };
  const auto times = time_in_turns({empty, playing, jump, whole, flip});
  return {lesson.id, times[0], times[1], times[2], times[3], times[4]};
}

void measure_frames() {
  const viz::HeadlessContext context;
  std::array<Screen, 5> screens;
  std::vector<FrameTimes> lessons;
  for (const player::Lesson& lesson : player::load_lessons(disk())) {
    lessons.push_back(time_frames(lesson, screens));
  }
  using Time = double FrameTimes::*;
  const auto print_rows = [&](const std::string& what, Time ours, Time peer) {
    std::ranges::sort(lessons, {},
                      [&](const FrameTimes& times) { return times.*ours / times.*peer; });
    const FrameTimes &median = lessons[lessons.size() / 2], &worst = lessons.back();
    print_row(what, median.*ours, median.*peer, "ms");
    print_row("  in the worst lesson, " + worst.lesson, worst.*ours, worst.*peer, "ms");
  };
  print_rows("a frame in play, against an empty one", &FrameTimes::playing, &FrameTimes::empty);
  print_rows("a frame after a jump, against an empty one", &FrameTimes::jump, &FrameTimes::empty);
  print_rows("a frame in a new theme, against an empty one", &FrameTimes::whole,
             &FrameTimes::empty);
  print_rows("a flip, against a frame after a jump", &FrameTimes::flip, &FrameTimes::jump);
}

void measure_probes() {
  const std::vector<trace::BlockIndex> blocks = {0, 170, 340, 511};
  // The block beside a logged one runs every probe, but stores no record.
  const auto lifetime = [&](trace::Probes probes, trace::BlockIndex beside = 0) {
    return median_of(5, [&](int) {
      const trace::Trace trace = app::obtain_trace(
          player::open_input(disk(), testing::checkout_path("bench/dot.cu")),
          {.device = player::DeviceChoice::kGpu, .probes = probes, .blocks = blocks});
      std::int64_t total = 0;
      for (const trace::BlockIndex block : blocks) {
        total += trace.launches.at(0).spans.at(block ^ beside).time.duration();
      }
      return static_cast<double>(total) / 1000 / static_cast<double>(blocks.size());
    });
  };
  const double bare = lifetime(trace::Probes::kBlocks);
  print_row("a logged block, against entry and exit probes", lifetime(trace::Probes::kAll), bare,
            "us");
  print_row("  a block with the same probes and no log", lifetime(trace::Probes::kAll, 1), bare,
            "us");
}

/// Prints the seconds from the program's start to its end.
void measure_screen(const char* program) {
  capture::Request request = app::make_request(player::open_input(disk(), program), {});
  request.options.probes = trace::Probes::kScreen;
  std::printf(
      "%f\n", median_of(5, [&](int) {
        std::map<Phase, std::chrono::steady_clock::time_point> starts;
        const trace::Trace trace = capture::run_here(
            request, {.progress = [&](Progress progress) {
              starts.try_emplace(progress.phase, std::chrono::steady_clock::now());
            }});
        if (trace.screening.launches != trace.launches.size()) throw Error("not all was screened");
        return std::chrono::duration<double>(starts[Phase::kReading] - starts[Phase::kRunning])
            .count();
      }));
}

}  // namespace
}  // namespace warpwatch

int main(int argc, char** argv) {
  try {
    if (argc > 1 && std::string_view(argv[1]) == "probes") {
      warpwatch::measure_probes();
    } else if (argc > 2 && std::string_view(argv[1]) == "screen") {
      warpwatch::measure_screen(argv[2]);
    } else {
      warpwatch::measure_frames();
      warpwatch::measure_seeking();
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warpwatch-bench: %s\n", error.what());
    return 2;
  }
}
