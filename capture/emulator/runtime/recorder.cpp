#include "capture/emulator/runtime/recorder.hpp"

#include <map>
#include <utility>

#include "capture/emulator/hardware.hpp"

namespace warpwatch::emulator {

Recorder::Recorder()
    : trace_(journal_.read_setup()),
      sample_(trace_.options),
      checker_(trace_, [this](const trace::BlockLog& log) { keep(log); }) {
  trace_.device() = {.kind = trace::DeviceKind::kEmulator,
                     .name = hardware::kName,
                     .architecture = hardware::kArchitecture,
                     .sm_count = hardware::kSmCount,
                     .clock_khz = hardware::kClockKhz,
                     .copy_engines = hardware::kCopyEngines,
                     .limits = hardware::kLimits};
  trace_.devices.resize(trace_.options.gpus, trace::Device(trace_.device()));
  for (trace::DeviceId id = 0; id < trace_.devices.size(); ++id) {
    journal_.write(trace_.device(), id);
  }
}

void Recorder::put_region(trace::RegionId id, const trace::Region& region) {
  if (id == next_region()) trace_.regions.emplace_back();
  trace_.regions[id] = region;
  journal_.write(id, region);
}

trace::StreamId Recorder::add_stream(const trace::Stream& stream) {
  trace_.streams.push_back(stream);
  journal_.write(trace_.streams.size() - 1, stream);
  return trace_.streams.size() - 1;
}

std::uint32_t Recorder::add_operation(const trace::Operation& operation) {
  trace_.operations.push_back(operation);
  trace_.operations.back().device = trace_.streams[operation.stream].device;
  journal_.write(trace_.operations.size() - 1, trace_.operations.back());
  return trace_.operations.size() - 1;
}

trace::LaunchId Recorder::add_launch(const trace::Launch& launch) {
  trace_.launches.push_back(launch);
  journal_.write(trace_.launches.size() - 1, launch);
  return trace_.launches.size() - 1;
}

void Recorder::begin_operation(std::uint32_t id) {
  checker_.begin(id);
  const trace::Operation& operation = trace_.operations[id];
  if (operation.kind != trace::OperationKind::kKernel) repeats_.note_transfer(operation);
}

void Recorder::end_operation(std::uint32_t id, trace::TimeSpan time) {
  checker_.end();
  tally_is_stale_ = true;
  trace_.operations[id].time = time;
  journal_.write(id, trace_.operations[id]);
}

void Recorder::put_spans(trace::LaunchId id, std::vector<trace::BlockSpan> spans,
                         std::vector<trace::Counted> counts) {
  trace::Launch launch = trace_.launches[id];
  launch.spans = std::move(spans);
  launch.counts = std::move(counts);
  journal_.write(id, launch);
}

void Recorder::keep(const trace::BlockLog& log) {
  if (sample_.admit(log)) {
    journal_.write(log);
  } else {
    dropped_a_log_ = true;
  }
}

void Recorder::report_touches(const std::vector<Touch>& touches, trace::CallId owner) {
  const auto action = [](bool writes) {
    return writes ? trace::Action::kWrite : trace::Action::kRead;
  };
  std::map<capture::CallStack, trace::Finding> findings;
  for (const Touch& touch : touches) {
    const auto [entry, is_new] = findings.try_emplace(
        *touch.stack,
        trace::Finding{
            .kind = trace::FindingKind::kAsyncHazard,
            .witnesses = {{.action = action(touch.is_write), .address = touch.name, .width = 1},
                          {.action = action(touch.work_may_write), .call = owner}}});
    entry->second.count += !is_new;
  }
  for (const auto& [stack, finding] : findings) journal_.write(finding, stack);
}

void Recorder::write_tally() {
  if (!std::exchange(tally_is_stale_, false)) return;
  if (dropped_a_log_ || checker_.left_blocks_out()) journal_.write(checker_.tally());
}

void Recorder::write_progress(double fraction) {
  constexpr std::chrono::milliseconds kInterval{100};
  const auto now = std::chrono::steady_clock::now();
  if (now - last_progress_ < kInterval) return;
  last_progress_ = now;
  journal_.write_progress(fraction);
}

}  // namespace warpwatch::emulator
