#include "app/runs/record.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "analysis/time/profile.hpp"
#include "app/runs/follow.hpp"
#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "capture/build/program.hpp"
#include "capture/gpu/driver.hpp"
#include "capture/gpu/gpu_run.hpp"
#include "player/inputs/recordings.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;

struct Take {
  const player::Lesson& lesson;
  capture::Request request;
  fs::path path;
};

std::vector<Take> takes_of(const std::vector<player::Lesson>& lessons) {
  std::vector<Take> takes;
  for (const player::Lesson& lesson : lessons) {
    const player::Input input = player::lesson_input(lesson);
    for (const player::RunSettings& settings : player::recorded_settings(lesson)) {
      takes.push_back(
          {lesson, make_request(input, settings), recording_path(disk(), input, settings)});
      if (lesson.gpus > 1 || settings.schedule) {
        takes.back().request.device = trace::DeviceKind::kEmulator;
      }
    }
  }
  return takes;
}

void on_all_cores(const std::vector<Take>& takes, const std::function<void(const Take&)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t at = next++; at < takes.size(); at = next++) work(takes[at]);
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

std::string describe(const Take& take) {
  std::string text = take.lesson.id;
  for (const auto& [name, value] : take.request.source.knobs) text += " " + name + "=" + value;
  for (const Switch& control : take.request.source.switches) {
    if (!control.on) text += " off " + take.request.source.name_of(control.line).text();
  }
  return text;
}

}  // namespace

void record(const std::vector<player::Lesson>& lessons, trace::DeviceKind device,
            const Observer& observer) {
  std::vector<Take> takes = takes_of(lessons);
  for (Take& take : takes) {
    if (device == trace::DeviceKind::kEmulator) take.request.device = device;
  }
  // Programs run one at a time, so that none disturbs another's times, but all cores can compile.
  if (device == trace::DeviceKind::kGpu && !capture::runs_elsewhere()) {
    const std::uint32_t architecture = gpu::find_gpu().architecture;
    const capture::Toolkit toolkit = gpu::toolkit_for_gpu();
    on_all_cores(takes, [&](const Take& take) {
      if (take.request.device == device) {
        capture::compile(toolkit, take.request, {.stop = observer.stop}, architecture);
      }
    });
  }

  std::set<fs::path> written;
  for (const Take& take : takes) {
    trace::Trace trace =
        capture::run(take.request, {.progress = observer.progress, .stop = observer.stop});
    if (trace.outcome.ending == trace::Ending::kCancelled) throw Cancelled();
    if (trace.outcome.ending != trace::Ending::kExited) {
      throw Error(describe(take) + " did not finish");
    }
    if (take.lesson.view == "profile" && take.request.device == trace::DeviceKind::kGpu) {
      capture::Request counting = take.request;
      counting.device = trace::DeviceKind::kEmulator;
      analysis::add_emulated_counts(trace, capture::run(counting, {.stop = observer.stop}));
    }
    trace.device().recorded = true;
    for (trace::Device& each : trace.devices) each.host.clear();
    fs::create_directories(take.path.parent_path());
    trace::write_trace(take.path, trace, trace::Compression::kSmall);
    written.insert(take.path);
    const std::string& output = trace.outcome.standard_output;
    observer.note(describe(take) + ": " + output.substr(0, output.find('\n')));
  }
  for (const player::Lesson& lesson : lessons) {
    for (const fs::path& file : disk().list(recordings_of(disk(), lesson))) {
      if (file.extension() == ".wwt" && !written.contains(file)) fs::remove(file);
    }
  }
}

void record_variables(const std::vector<player::Lesson>& lessons, const Observer& observer) {
  std::mutex mutex;
  on_all_cores(takes_of(lessons), [&](const Take& take) {
    trace::Trace trace = trace::read_trace(take.path, disk());
    if (trace.blocks.empty()) return;
    trace.source = take.request.source;
    trace.flows.clear();
    std::string note = "variables kept";
    try {
      follow_first_blocks(trace, take.request, {.stop = observer.stop});
      trace::write_trace(take.path, trace, trace::Compression::kSmall);
    } catch (const Error& error) {
      note = std::string("no variables, as ") + error.what();
    }
    const std::scoped_lock lock(mutex);
    observer.note(describe(take) + ": " + note);
  });
}

}  // namespace warpwatch::app
