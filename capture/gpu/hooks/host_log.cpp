#include "capture/gpu/hooks/host_log.hpp"

#include <cupti.h>

#include <algorithm>
#include <utility>

namespace warpwatch::gpu {
namespace {

using trace::CallKind;

std::uint64_t timestamp() {
  std::uint64_t now = 0;
  cuptiGetTimestamp(&now);
  return now;
}

bool is_sticky(cudaError_t status) {
  switch (status) {
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
      return true;
    default:
      return false;
  }
}

bool may_block(const trace::HostCall& call) {
  return call.is_sync() || call.kind == CallKind::kFree ||
         (call.kind == CallKind::kCopy && !call.async);
}

}  // namespace

HostLog::HostLog(const capture::Journal& journal, std::vector<trace::Region> variables)
    : journal_(journal), regions_(std::move(variables)) {}

std::int64_t HostLog::since_origin(std::uint64_t timestamp) {
  if (!origin_) origin_ = timestamp;
  return static_cast<std::int64_t>(timestamp - *origin_);
}

void HostLog::begin(OpenCall& open) {
  const std::lock_guard lock(mutex_);
  const CallKind kind = open.call.kind;
  const bool is_idle =
      kind == CallKind::kOther || kind == CallKind::kQueryEvent || kind == CallKind::kQueryStream;
  // The first call of each name is kept, since that call may be a gap.
  const bool is_first = names_.insert(open.call.name).second;
  if (is_idle && !is_first && calls_ >= capture::kMostIdleCalls) {
    ++calls_left_out_;
    return;
  }
  open.id = calls_++;
  if (OpenCall* const node = NodeInProgress::take()) {
    node->id = open.id;
    open.stack = node->stack;
    open.call.name = node->call.name;
    open.call.graph = node->call.graph;
    open.call.after = node->call.after;
  }
  open.call.device = current_device;
  if (open.operation) {
    open.operation->call = open.id;
    open.operation->device = stream_devices_[open.operation->stream];
  }
  open.call.thread =
      threads_.try_emplace(std::this_thread::get_id(), threads_.size()).first->second;
  open.call.time.start = open.call.time.end = since_origin(timestamp());
  // If the program hangs, this shows where the host was waiting.
  if (may_block(open.call)) journal_.write(open.id, open.call, open.stack);
}

void HostLog::expect_activity(const OpenCall& open) {
  const std::lock_guard lock(mutex_);
  if (!open.operation) return;
  const auto id = static_cast<std::uint32_t>(operations_.size());
  operations_.try_emplace(open.correlation, Expected{id, *open.operation});
}

void HostLog::end(OpenCall& open, cudaError_t status) {
  const std::uint64_t now = timestamp();
  note_status(status);
  if (open.id == trace::kNone) return;
  const OwnCalls own;
  if (status != cudaSuccess) open.call.error = cudaGetErrorName(status);
  const std::lock_guard lock(mutex_);
  open.call.time.end = std::max(open.call.time.start, since_origin(now));
  journal_.write(open.id, open.call, open.stack);
  const auto expected = operations_.find(open.correlation);
  if (status == cudaSuccess && open.operation && expected != operations_.end()) {
    write_queued(expected->second);
  }
}

void HostLog::write_queued(const Expected& queued) {
  journal_.write(queued.id, queued.operation);
  if (keeps_operations_ && queued.operation.launch == trace::kNone) {
    untaken_.push_back(queued.operation);
  }
}

void HostLog::begin_whole(OpenCall& open, const std::vector<trace::Operation>& operations) {
  begin(open);
  const std::lock_guard lock(mutex_);
  if (!operations.empty()) open.correlation = own_correlation_;
  for (trace::Operation operation : operations) {
    operation.call = open.id;
    operation.device = stream_devices_[operation.stream];
    const auto id = static_cast<std::uint32_t>(operations_.size());
    operations_.try_emplace(own_correlation_--, Expected{id, operation});
  }
}

void HostLog::expect_part(const OpenCall& whole, std::uint32_t correlation) {
  const std::lock_guard lock(mutex_);
  wholes_[correlation] = whole.correlation;
}

void HostLog::write_operations(const OpenCall& whole, std::size_t count) {
  const std::lock_guard lock(mutex_);
  for (std::uint32_t nth = 0; nth < count; ++nth) {
    write_queued(operations_.at(whole.correlation - nth));
  }
}

trace::NamedRange HostLog::range_from_now() {
  const std::lock_guard lock(mutex_);
  const std::int64_t now = since_origin(timestamp());
  return {.thread = threads_.try_emplace(std::this_thread::get_id(), threads_.size()).first->second,
          .time = {now, now}};
}

bool HostLog::holds(trace::Address address) {
  const std::lock_guard lock(mutex_);
  return static_cast<std::uint64_t>(address.offset()) < regions_[address.region()].bytes;
}

void HostLog::add_activity(const Activity& activity) {
  const std::lock_guard lock(mutex_);
  const auto whole = wholes_.find(activity.correlation);
  const auto expected =
      operations_.find(whole == wholes_.end() ? activity.correlation : whole->second);
  // Work that has not finished has no end yet.
  if (expected == operations_.end() || activity.start == 0 || activity.end < activity.start) return;
  auto& [id, operation] = expected->second;
  trace::TimeSpan time{since_origin(activity.start), since_origin(activity.end)};
  // The driver may split a copy into several.
  if (operation.time != trace::TimeSpan{}) {
    time = {std::min(time.start, operation.time.start), std::max(time.end, operation.time.end)};
  }
  operation.time = time;
  if (activity.copy && !operation.computes()) {
    operation.kind = *activity.copy;
    operation.pinned = activity.pinned;
  }
  if (operation.bytes == 0) operation.bytes = activity.bytes;
  journal_.write(id, operation);
}

trace::StreamId HostLog::add_stream(trace::Stream stream) {
  const trace::StreamId id = stream_devices_.size();
  stream_devices_.push_back(stream.device = current_device);
  journal_.write(id, stream);
  return id;
}

trace::StreamId HostLog::stream(cudaStream_t handle) {
  const bool is_default = handle == nullptr || handle == cudaStreamLegacy;
  if (is_default && current_device == 0) return trace::kDefaultStream;
  const std::lock_guard lock(mutex_);
  trace::StreamId& id = is_default ? default_streams_[current_device]
                        : handle == cudaStreamPerThread
                            ? per_thread_streams_[{current_device, std::this_thread::get_id()}]
                            : streams_[handle];
  if (id == trace::kDefaultStream) id = add_stream({.is_default = is_default});
  return id;
}

std::uint64_t HostLog::peers() {
  const std::lock_guard lock(mutex_);
  return peers_[current_device];
}

void HostLog::set_peer_access(int peer, bool is_enabled) {
  const std::uint64_t bit = std::uint64_t{1} << peer % 64;
  const std::lock_guard lock(mutex_);
  peers_[current_device] = (peers_[current_device] & ~bit) | (is_enabled ? bit : 0);
}

void HostLog::create_stream(cudaStream_t handle, trace::Stream stream) {
  const std::lock_guard lock(mutex_);
  streams_[handle] = add_stream(stream);
}

trace::CudaEventId HostLog::event(cudaEvent_t handle) {
  const std::lock_guard lock(mutex_);
  const auto found = events_.find(handle);
  return found == events_.end() ? trace::kNone : found->second;
}

void HostLog::create_event(cudaEvent_t handle) {
  const std::lock_guard lock(mutex_);
  events_[handle] = event_count_++;
}

void HostLog::allocate(trace::CallId call, trace::RegionKind kind, const void* base,
                       std::uint64_t bytes) {
  if (bytes == 0) return;
  add_region({.kind = kind,
              .base = reinterpret_cast<std::uint64_t>(base),
              .bytes = bytes,
              .allocated_by = call,
              .device = current_device});
}

void HostLog::add_region(const trace::Region& region) {
  const std::lock_guard lock(mutex_);
  const trace::RegionId id = regions_.size();
  regions_.push_back(region);
  addresses_.add(id, trace::Space::kGlobal, region.base, region.bytes);
  journal_.write(id, region);
}

void HostLog::free(trace::CallId call, const void* base) {
  const trace::RegionId id = address(base).region();
  const std::lock_guard lock(mutex_);
  if (regions_[id].allocated_by == trace::kNone) return;
  regions_[id].freed_by = call;
  journal_.write(id, regions_[id]);
}

void HostLog::free_all(trace::CallId call) {
  const std::lock_guard lock(mutex_);
  for (trace::RegionId id = 0; id < regions_.size(); ++id) {
    if (regions_[id].allocated_by == trace::kNone || regions_[id].freed_by != trace::kNone ||
        regions_[id].device != current_device) {
      continue;
    }
    regions_[id].freed_by = call;
    journal_.write(id, regions_[id]);
  }
}

void HostLog::place_variable(trace::RegionId id, std::uint64_t base) {
  const std::lock_guard lock(mutex_);
  trace::Region& region = regions_[id];
  if (region.base == base) return;
  region.base = base;
  if (region.space == trace::Space::kGlobal) addresses_.add(id, region.space, base, region.bytes);
  journal_.write(id, region);
}

trace::Address HostLog::address(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto found =
      addresses_.find(trace::Space::kGlobal, reinterpret_cast<std::uint64_t>(pointer));
  // The C library may hand out the addresses of freed pinned memory as ordinary memory.
  const trace::Region& region = regions_[found.region()];
  const bool is_stale =
      region.kind == trace::RegionKind::kPinned && region.freed_by != trace::kNone;
  return is_stale ? AddressMap().find(trace::Space::kGlobal, region.base + found.offset()) : found;
}

std::vector<trace::Region> HostLog::regions() {
  const std::lock_guard lock(mutex_);
  return regions_;
}

std::vector<trace::Operation> HostLog::take_operations() {
  const std::lock_guard lock(mutex_);
  return std::exchange(untaken_, {});
}

void HostLog::off_the_clock(const std::function<void()>& work) {
  const std::uint64_t began = timestamp();
  work();
  const std::lock_guard lock(mutex_);
  if (origin_ && operations_.empty() && threads_.size() == 1) *origin_ += timestamp() - began;
}

void HostLog::note_status(cudaError_t status) {
  if (!is_sticky(status)) return;
  const OwnCalls own;
  const char* name = cudaGetErrorName(status);
  const std::lock_guard lock(mutex_);
  if (!std::exchange(has_faulted_, true)) journal_.write_device_fault(name);
}

void HostLog::write_calls_left_out() {
  const std::lock_guard lock(mutex_);
  journal_.write_calls_left_out(calls_left_out_);
}

}  // namespace warpwatch::gpu
