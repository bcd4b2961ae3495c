// The rules follow "API synchronization behavior" and "Stream synchronization behavior" in the CUDA
// Runtime API's manual.
#include "analysis/checks/races/stream_order.hpp"

#include <algorithm>

#include "analysis/checks/races/child_order.hpp"

namespace warpwatch::analysis {
namespace {

using trace::CallKind;
using trace::OperationKind;

void join(std::vector<std::uint32_t>& clock, const std::vector<std::uint32_t>& other) {
  clock.resize(std::max(clock.size(), other.size()));
  for (std::size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

bool is_host_visible(const trace::Trace& trace, trace::Address address) {
  const trace::RegionKind kind = trace.region(address).kind;
  return kind == trace::RegionKind::kPinned || kind == trace::RegionKind::kManaged;
}

}  // namespace

bool blocks_host(const trace::Trace& trace, const trace::Operation& operation) {
  const trace::HostCall& call = trace.calls[operation.call];
  if (call.graph != trace::kNone || operation.kind == OperationKind::kKernel) return false;
  // Pageable memory is only staged on its way to the device, and the call returns then.
  if (operation.kind == OperationKind::kCopyToHost && !operation.pinned) return true;
  const bool is_library = call.kind != CallKind::kCopy && call.kind != CallKind::kMemset;
  return !call.async && !is_library &&
         (operation.kind == OperationKind::kCopyOnHost || operation.pinned ||
          is_host_visible(trace, operation.destination) ||
          is_host_visible(trace, operation.source));
}

bool joins_devices(const trace::Trace& trace, const trace::Operation& operation) {
  const trace::Region &from = trace.region(operation.source),
                      &to = trace.region(operation.destination);
  return from.kind == trace::RegionKind::kDevice && to.kind == from.kind &&
         from.device != to.device && trace.is_default_stream(operation.stream);
}

/// Gives the stream's clock as it is for work that is queued now.
StreamOrder::Clock& StreamOrder::enter(trace::StreamId stream) {
  if (stream == trace::kNone) stream = trace::kDefaultStream;
  streams_.resize(trace_.streams.size());
  Clock& clock = streams_[stream];
  join(clock, host_);
  const trace::Stream& own = trace_.streams[stream];
  for (trace::StreamId id = 0; id < streams_.size() && !own.non_blocking; ++id) {
    const trace::Stream& other = trace_.streams[id];
    if (id != stream && other.device == own.device && !other.non_blocking &&
        (trace_.is_default_stream(stream) || trace_.is_default_stream(id))) {
      join(clock, streams_[id]);
    }
  }
  return clock;
}

StreamOrder::Point StreamOrder::add_point(trace::StreamId stream) {
  Clock& clock = enter(stream);
  clock.resize(streams_.size());
  clock[stream] = ++ticks_;
  return {stream, clock};
}

void StreamOrder::wait_for_device(std::optional<trace::DeviceId> device) {
  for (trace::StreamId id = 0; id < streams_.size(); ++id) {
    if (!device || trace_.streams[id].device == device) join(host_, streams_[id]);
  }
}

void StreamOrder::follow(trace::CallId id) {
  const trace::HostCall& call = trace_.calls[id];
  const trace::StreamId stream = call.stream == trace::kNone ? trace::kDefaultStream : call.stream;
  switch (call.kind) {
    case CallKind::kRecordEvent:
      events_[call.event] = enter(stream);
      return;
    case CallKind::kStreamWaitEvent:
      return join(enter(stream), events_[call.event]);
    case CallKind::kSyncEvent:
    case CallKind::kQueryEvent:
      return join(host_, events_[call.event]);
    case CallKind::kSyncStream:
    case CallKind::kQueryStream:
      // A blocking stream waits for the default stream only with work that it has.
      streams_.resize(trace_.streams.size());
      return join(host_, trace_.is_default_stream(stream) ? enter(stream) : streams_[stream]);
    case CallKind::kHostFunction:
      callbacks_[id] = add_point(stream);
      return;
    case CallKind::kAllocate:
    case CallKind::kFree:
      if (call.async && call.stream != trace::kNone) calls_[id] = add_point(stream);
      if (call.kind == CallKind::kFree && !call.name.ends_with("Async")) wait_for_device({});
      return;
    case CallKind::kSyncDevice:
    case CallKind::kResetDevice:
      return wait_for_device(call.device);
    case CallKind::kLaunchGraph:
      // The launches of one graph follow each other, whatever their streams.
      for (const trace::CallId earlier : call.after) join(enter(stream), graphs_[earlier].end);
      graphs_[id] = {enter(stream), enter(stream)};
      return;
    default:
      return;
  }
}

void StreamOrder::begin_call(trace::CallId id) {
  // A host function that has run may have woken the host by means that no trace shows.
  std::erase_if(callbacks_, [&](const auto& callback) {
    if (trace_.calls[callback.first].ran_before <= id) join(host_, callback.second.clock);
    return callback.second.is_within(host_);
  });
  const trace::HostCall& call = trace_.calls[id];
  if (call.graph != trace::kNone) {
    Clock& clock = enter(call.stream);
    join(clock, graphs_[call.graph].start);
    for (const trace::CallId node : call.after) join(clock, nodes_[node]);
  }
  if (call.error.empty()) follow(id);
}

void StreamOrder::end_call(trace::CallId id) {
  const trace::HostCall& call = trace_.calls[id];
  if (call.graph == trace::kNone) return;
  const Clock& clock = nodes_[id] = enter(call.stream);
  join(graphs_[call.graph].end, clock);
  join(enter(trace_.calls[call.graph].stream), clock);
}

void StreamOrder::take_operation() {
  const trace::Operation& operation = trace_.operations[operations_.size()];
  if (const auto root = roots_.find(operation.call);
      root != roots_.end() && is_child(trace_, operation)) {
    return operations_.push_back(Point(operations_[root->second]));
  }
  if (operation.launch != trace::kNone) roots_.emplace(operation.call, operations_.size());
  const bool is_between_devices = joins_devices(trace_, operation);
  if (is_between_devices) wait_for_device({});
  // An upload that returns before it has ended has at least begun.
  if (operation.kind == OperationKind::kCopyToDevice && !trace_.calls[operation.call].async) {
    join(host_, enter(operation.stream));
  }
  operations_.push_back(add_point(operation.stream));
  if (is_between_devices || blocks_host(trace_, operation)) join(host_, operations_.back().clock);
}

/// Takes the calls before `end`, with their operations.
void StreamOrder::reach_call(trace::CallId end) {
  while (true) {
    while (operations_.size() < trace_.operations.size() &&
           trace_.operations[operations_.size()].call < next_call_) {
      take_operation();
    }
    if (next_call_ >= std::min<std::size_t>(end, trace_.calls.size())) return;
    if (next_call_ > 0) end_call(next_call_ - 1);
    begin_call(next_call_++);
  }
}

void StreamOrder::reach_operation(std::uint32_t operation) {
  while (operations_.size() <= operation) {
    reach_call(trace_.operations[operations_.size()].call + 1);
  }
}

bool StreamOrder::before(std::uint32_t earlier, std::uint32_t later) {
  const trace::Operation &first = trace_.operations[earlier], &second = trace_.operations[later];
  if (first.call == second.call && (is_child(trace_, first) || is_child(trace_, second))) {
    return first.launch != trace::kNone && ends_before(trace_, first.launch, second.launch);
  }
  if (first.stream == second.stream) {
    return first.call != second.call ? first.call < second.call : earlier < later;
  }
  reach_operation(std::max(earlier, later));
  return operations_[earlier].is_within(operations_[later].clock);
}

bool StreamOrder::call_before(trace::CallId call, std::uint32_t operation) {
  reach_operation(operation);
  const auto point = calls_.find(call);
  return point == calls_.end() || point->second.is_within(operations_[operation].clock);
}

bool StreamOrder::before_call(std::uint32_t operation, trace::CallId call) {
  reach_operation(operation);
  reach_call(call + 1);
  const auto point = calls_.find(call);
  return point == calls_.end() || operations_[operation].is_within(point->second.clock);
}

bool StreamOrder::is_awaited(std::uint32_t operation, trace::CallId call) {
  reach_call(call);
  return operation < operations_.size() && operations_[operation].is_within(host_);
}

}  // namespace warpwatch::analysis
