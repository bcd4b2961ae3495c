#include "capture/gpu/hooks/collector.hpp"

#include <algorithm>
#include <chrono>

#include "capture/gpu/hooks/stream_wait.hpp"

namespace warpwatch::gpu {
namespace {

constexpr std::uint64_t kMostSpansPerLaunch = 1 << 20, kMostSpansPerRun = 1 << 21;

/// Without this, a call of ours would spoil a capture that the program has begun.
class OutsideCaptures {
 public:
  OutsideCaptures() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  OutsideCaptures(const OutsideCaptures&) = delete;
  OutsideCaptures& operator=(const OutsideCaptures&) = delete;
  ~OutsideCaptures() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace

Collector::Collector(const capture::Journal& journal, HostLog& log, const trace::Options& options,
                     std::vector<KernelPlan> plans)
    : journal_(journal),
      log_(log),
      options_(options),
      plans_(std::move(plans)),
      spans_left_(kMostSpansPerRun) {}

LogRoom& Collector::make_room() {
  const OwnCalls own;
  const std::lock_guard lock(mutex_);
  if (const auto made = rooms_.find(current_device); made != rooms_.end()) return made->second;
  const OutsideCaptures outside;
  return rooms_.try_emplace(current_device, options_).first->second;
}

ProbedLaunch Collector::reserve(trace::LaunchId id, const trace::Launch& launch) {
  const OwnCalls own;
  LogRoom& own_room = make_room();
  const std::lock_guard lock(mutex_);
  ProbedLaunch probed{.id = id, .launch = launch, .room = &own_room};
  // The driver's API can change the device with no call of the runtime's.
  int device = -1;
  cudaGetDevice(&device);
  if (device != own_room.memory.device()) return probed;

  ProbeArgument& argument = probed.argument;
  const std::uint64_t blocks = launch.grid.count();
  argument.span_count = std::min(
      {blocks, kMostSpansPerLaunch, spans_left_, own_room.spans.largest_gap() / sizeof(RawSpan)});
  if (argument.span_count > 0) {
    argument.spans =
        own_room.memory.spans() + own_room.spans.take(argument.span_count * sizeof(RawSpan));
  }

  const auto& named = options_.blocks;
  const std::uint64_t wanted =
      named.empty() ? blocks : std::ranges::lower_bound(named, blocks) - named.begin();
  // A quarter, so that launches queued behind this one get room too.
  const std::uint64_t room = own_room.logs.largest_gap() / 4;
  const LogShape shape = probed.shape =
      shape_logs(plans_[launch.kernel], launch.block, wanted, room);
  if (shape.bytes() > room) return probed;
  argument.symbols = own_room.memory.logs() + own_room.logs.take(shape.bytes());
  argument.summaries = argument.symbols + shape.summaries_offset();
  argument.logs = argument.symbols + shape.log_offset(0, 0);
  argument.spread = spread_for(blocks, shape.slots);
  argument.slots = shape.slots;
  argument.capacity = shape.capacity;
  if (id == options_.doomed_launch) {
    argument.runs_named_blocks_only = options_.runs_named_blocks_only;
    // Some threads will never start.
    std::fill_n(reinterpret_cast<ThreadSummary*>(argument.summaries),
                shape.slots * shape.warps * trace::kWarpSize,
                ThreadSummary{.room = std::int32_t(shape.capacity), .latest_site = trace::kNone});
  }
  return probed;
}

void Collector::follow(ProbedLaunch probed, cudaStream_t stream) {
  const OwnCalls own;
  cudaEventCreateWithFlags(&probed.finished, cudaEventDisableTiming);
  cudaEventRecord(probed.finished, stream);
  const std::lock_guard lock(mutex_);
  spans_left_ -= std::min(spans_left_, probed.argument.span_count);
  running_.push_back(std::move(probed));
}

void Collector::give_back(const ProbedLaunch& probed) {
  const std::lock_guard lock(mutex_);
  auto& [memory, spans, logs] = *probed.room;
  if (probed.argument.spans != 0) spans.give_back(probed.argument.spans - memory.spans());
  if (probed.argument.symbols != 0) logs.give_back(probed.argument.symbols - memory.logs());
}

void Collector::collect_doomed(ProbedLaunch& probed, cudaStream_t stream) {
  const OwnCalls own;
  log_.note_status(wait_for(stream, std::chrono::seconds(1)));
  collect(probed);
}

bool Collector::collect_finished() {
  const OwnCalls own;
  const std::lock_guard fetching(fetching_);
  std::list<ProbedLaunch> launches;
  {
    const std::lock_guard lock(mutex_);
    launches.swap(running_);
  }
  if (launches.empty()) return false;
  const OutsideCaptures outside;
  launches.remove_if([this](ProbedLaunch& probed) {
    cudaSetDevice(probed.room->memory.device());
    const cudaError_t status = cudaEventQuery(probed.finished);
    if (status == cudaErrorNotReady) return false;
    log_.note_status(status);
    if (status == cudaSuccess) collect(probed);
    cudaEventDestroy(probed.finished);
    give_back(probed);
    return true;
  });

  const std::lock_guard lock(mutex_);
  running_.splice(running_.begin(), launches);
  return !running_.empty();
}

void Collector::forget(std::optional<trace::DeviceId> device) {
  const std::scoped_lock lock(fetching_, mutex_);
  const auto goes = [&](trace::DeviceId id) { return device.value_or(id) == id; };
  running_.remove_if([&](const ProbedLaunch& probed) { return goes(probed.launch.device); });
  std::erase_if(rooms_, [&](const auto& room) { return goes(room.first); });
}

void Collector::collect(ProbedLaunch& probed) {
  if (probed.argument.spans != 0) collect_spans(probed);
  if (probed.argument.symbols != 0) collect_symbols(probed);
  if (probed.argument.slots != 0) collect_logs(probed);
}

void Collector::collect_spans(ProbedLaunch& probed) {
  const auto spans = probed.room->memory.read<RawSpan>(
      {{probed.argument.spans, probed.argument.span_count * sizeof(RawSpan)}});
  if (spans.empty()) return;
  const std::uint64_t origin = std::ranges::min(spans, {}, &RawSpan::start).start;
  for (const RawSpan& span : spans) {
    const auto since_origin = [&](std::uint64_t time) { return std::int64_t(time - origin); };
    probed.launch.spans.push_back(
        {{since_origin(span.start), since_origin(std::max(span.start, span.end))}, span.sm});
  }
  journal_.write(probed.id, probed.launch);
}

void Collector::collect_symbols(const ProbedLaunch& probed) {
  const auto& regions = plans_[probed.launch.kernel].symbols;
  const auto bases = probed.room->memory.read<std::uint64_t>(
      {{probed.argument.symbols, regions.size() * sizeof(std::uint64_t)}});
  for (std::size_t at = 0; at < bases.size(); ++at) log_.place_variable(regions[at], bases[at]);
}

void Collector::collect_logs(const ProbedLaunch& probed) {
  const LogShape& shape = probed.shape;
  const std::ptrdiff_t lanes = shape.warps * trace::kWarpSize;
  const auto summaries = probed.room->memory.read<ThreadSummary>(
      {{probed.argument.summaries, shape.slots * lanes * sizeof(ThreadSummary)}});
  if (summaries.empty()) return;

  std::vector<RawBlock> blocks;
  std::vector<std::vector<LogMemory::Piece>> pieces(shape.slots);
  std::vector<std::uint64_t> sizes(shape.slots);
  for (std::uint32_t slot = 0; slot < shape.slots; ++slot) {
    const auto first = summaries.begin() + slot * lanes;
    blocks.push_back({.launch = probed.id,
                      .block = options_.blocks.empty() ? block_in_slot(probed.argument.spread, slot)
                                                       : options_.blocks[slot],
                      .capacity = shape.capacity,
                      .summaries = {first, first + lanes}});
    for (std::uint32_t warp = 0; warp < shape.warps; ++warp) {
      const std::uint64_t bytes =
          blocks[slot].rows_of_warp(warp, probed.launch.block) * sizeof(Row);
      pieces[slot].push_back({probed.argument.symbols + shape.log_offset(slot, warp), bytes});
      sizes[slot] += bytes;
    }
  }
  for (const std::uint32_t slot :
       budget_.keep(probed.launch.kernel, sizes, !options_.blocks.empty())) {
    RawBlock block = std::move(blocks[slot]);
    block.rows = probed.room->memory.read<Row>(pieces[slot]);
    if (block.rows.empty()) continue;
    journal_.write_record(capture::RecordKind::kProbeLog, 0, encode_block(block));
  }
}

}  // namespace warpwatch::gpu
