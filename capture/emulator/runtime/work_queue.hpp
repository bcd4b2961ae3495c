// The streams' work, and the modelled time at which it happens.
//
// Nothing runs until the host waits for it, so a result that is read too early is always stale.
// Then work gets its times in the order that a GPU would start it.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "capture/emulator/hardware.hpp"
#include "trace/host.hpp"
#include "trace/trace.hpp"

namespace warpwatch::emulator {

/// What serves one piece of work at a time. Kernels share the SMs by their own rules.
enum class Engine : std::uint8_t { kCopyIn, kCopyOut, kCopyOnDevice, kHost, kSms, kNothing };

struct Work {
  Engine engine = Engine::kNothing;
  trace::StreamId stream = trace::kDefaultStream;
  Nanoseconds duration = 0;
  /// Whether the host could see its effect, which then waits until the host asks for it.
  bool is_visible = false;
  /// Whether it may spin until the host signals. A query then does not start it at once.
  bool may_wait_for_host = false;
  /// Whether it follows and precedes all other work, as a plain copy between devices does.
  bool is_barrier = false;
  /// Its effect. A kernel finds that it starts at `time.start` at the earliest, and sets `time`.
  std::function<void(Work&)> perform;
  std::vector<std::shared_ptr<Work>> after;

  trace::TimeSpan time;
  enum class Status : std::uint8_t {
    kQueued,
    kTimed,
    kPerformed,
    kRetired
  } status = Status::kQueued;
  bool is_needed = false;
  /// Of its stream.
  trace::DeviceId device = 0;
};

using WorkHandle = std::shared_ptr<Work>;

class WorkQueue {
 public:
  /// The trace tells the streams.
  explicit WorkQueue(const trace::Trace& trace) : trace_(trace) {}

  Nanoseconds now() const { return now_; }
  void spend(Nanoseconds time) { now_ += time; }

  /// Adds what `work` must follow by the rules of its stream and of the legacy default stream.
  WorkHandle add(Work work);
  /// A mark that is reached when all of a stream's work so far is done. It holds nothing up.
  WorkHandle end_of(trace::StreamId stream, bool stream_is_blocking) const;
  WorkHandle end_of_all() const;
  WorkHandle end_of_device(trace::DeviceId device) const;
  /// Whether waiting for `target` would run work that may wait for the host.
  bool may_wait_for_host(const WorkHandle& target);

  /// Gives `target` and all that it follows their times.
  void schedule(const WorkHandle& target);
  /// The host waits until `target` is done.
  void finish(const WorkHandle& target);

  const std::vector<WorkHandle>& pending() const { return pending_; }

 private:
  void mark_needed(const WorkHandle& target);
  Nanoseconds earliest_start(const Work& work) const;
  Work* next_to_start() const;
  void start(Work& work);
  static void perform(Work& work);

  const trace::Trace& trace_;
  Nanoseconds now_ = 0;
  /// In the order queued.
  std::vector<WorkHandle> pending_;
  std::map<trace::StreamId, WorkHandle> tails_;
  WorkHandle barrier_;
  std::array<std::array<Nanoseconds, static_cast<int>(Engine::kNothing) + 1>,
             hardware::kMostDevices>
      engine_free_{};
};

}  // namespace warpwatch::emulator
