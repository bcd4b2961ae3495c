// Which of the GPU's operations must end before another starts: by stream, by event, by a legacy
// default stream, by a graph's edge, or because the host waited. Host threads count as one, since
// their own synchronisation is not in the trace.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// Whether the call that queued this operation returns only when it has ended.
bool blocks_host(const trace::Trace& trace, const trace::Operation& operation);

/// A copy between two devices in a default stream follows and precedes all the work of both.
bool joins_devices(const trace::Trace& trace, const trace::Operation& operation);

/// Operations are indices into `Trace::operations`. The trace may grow between questions.
class StreamOrder {
 public:
  explicit StreamOrder(const trace::Trace& trace) : trace_(trace) {}

  bool before(std::uint32_t earlier, std::uint32_t later);

  /// These two take a call that allocates or frees in a stream.
  bool call_before(trace::CallId call, std::uint32_t operation);
  bool before_call(std::uint32_t operation, trace::CallId call);

  /// Whether the host has waited for it when that call begins. Ask for rising calls, and before
  /// any other question.
  bool is_awaited(std::uint32_t operation, trace::CallId call);

 private:
  /// For each stream, the tick of its latest point that is known to have ended.
  using Clock = std::vector<std::uint32_t>;

  /// An operation, or a call that takes a turn in a stream.
  struct Point {
    trace::StreamId stream = 0;
    Clock clock;

    bool is_within(const Clock& other) const {
      return stream < other.size() && other[stream] >= clock[stream];
    }
  };

  struct GraphLaunch {
    Clock start, end;
  };

  void reach_operation(std::uint32_t operation);
  void reach_call(trace::CallId end);
  void take_operation();
  void begin_call(trace::CallId id);
  void end_call(trace::CallId id);
  void follow(trace::CallId id);
  void wait_for_device(std::optional<trace::DeviceId> device);
  Clock& enter(trace::StreamId stream);
  Point add_point(trace::StreamId stream);

  const trace::Trace& trace_;
  Clock host_;
  std::vector<Clock> streams_;
  std::vector<Point> operations_;
  std::map<trace::CallId, Point> calls_;
  std::map<trace::CudaEventId, Clock> events_;
  /// Host functions that are not known to have run, and what each follows.
  std::map<trace::CallId, Point> callbacks_;
  std::map<trace::CallId, GraphLaunch> graphs_;
  std::map<trace::CallId, Clock> nodes_;
  /// The first operation of each call that launched a kernel, which stands for its child grids.
  std::map<trace::CallId, std::uint32_t> roots_;
  /// The last call that has begun is still open, for its operations.
  trace::CallId next_call_ = 0;
  std::uint32_t ticks_ = 0;
};

}  // namespace warpwatch::analysis
