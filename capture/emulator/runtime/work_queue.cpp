#include "capture/emulator/runtime/work_queue.hpp"

#include <algorithm>

namespace warpwatch::emulator {
namespace {

using Status = Work::Status;

/// From the call, or from the end of what it follows, to the start of a kernel or copy.
constexpr Nanoseconds kStartDelay = 1500;

bool has_timed_inputs(const Work& work) {
  return std::ranges::all_of(work.after,
                             [](auto& other) { return other->status >= Status::kTimed; });
}

}  // namespace

WorkHandle WorkQueue::end_of(trace::StreamId stream, bool stream_is_blocking) const {
  const auto mark = std::make_shared<Work>();
  for (const auto& [id, tail] : tails_) {
    const bool is_tied = (trace_.is_default_stream(stream) && !trace_.streams[id].non_blocking) ||
                         (trace_.is_default_stream(id) && stream_is_blocking);
    if (id == stream || (is_tied && tail->device == trace_.streams[stream].device)) {
      mark->after.push_back(tail);
    }
  }
  return mark;
}

WorkHandle WorkQueue::end_of_device(trace::DeviceId device) const {
  const auto mark = std::make_shared<Work>();
  for (const WorkHandle& work : pending_) {
    if (work->device == device || work->is_barrier) mark->after.push_back(work);
  }
  return mark;
}

bool WorkQueue::may_wait_for_host(const WorkHandle& target) {
  mark_needed(target);
  return std::ranges::any_of(pending_, [](const WorkHandle& work) {
    return work->is_needed && work->may_wait_for_host && work->status < Status::kPerformed;
  });
}

WorkHandle WorkQueue::end_of_all() const { return std::make_shared<Work>(Work{.after = pending_}); }

WorkHandle WorkQueue::add(Work work) {
  const trace::Stream& stream = trace_.streams[work.stream];
  const WorkHandle earlier = end_of(work.stream, !stream.non_blocking);
  work.after.insert(work.after.end(), earlier->after.begin(), earlier->after.end());
  if (barrier_ && barrier_->status != Status::kRetired) work.after.push_back(barrier_);
  if (work.is_barrier) {
    for (const auto& [id, tail] : tails_) work.after.push_back(tail);
  }
  work.time = {now_, now_};
  work.device = stream.device;
  const auto added = std::make_shared<Work>(std::move(work));
  if (added->is_barrier) barrier_ = added;
  tails_[added->stream] = added;
  pending_.push_back(added);
  return added;
}

void WorkQueue::mark_needed(const WorkHandle& target) {
  for (const WorkHandle& work : pending_) work->is_needed = false;
  const auto mark_inputs = [](const Work& work) {
    for (const WorkHandle& other : work.after) other->is_needed = true;
  };
  target->is_needed = true;
  mark_inputs(*target);
  for (auto work = pending_.rbegin(); work != pending_.rend(); ++work) {
    if ((*work)->is_needed) mark_inputs(**work);
  }
}

Nanoseconds WorkQueue::earliest_start(const Work& work) const {
  Nanoseconds ready = work.time.start;
  for (const WorkHandle& other : work.after) ready = std::max(ready, other->time.end);
  if (work.engine == Engine::kNothing) return ready;
  return std::max(ready + kStartDelay, engine_free_[work.device][static_cast<int>(work.engine)]);
}

/// Work that nobody waits for still takes its turn, unless only running it would tell its length
/// and the host could see that it ran.
Work* WorkQueue::next_to_start() const {
  Work* next = nullptr;
  for (const WorkHandle& work : pending_) {
    if (work->status != Status::kQueued || !has_timed_inputs(*work)) continue;
    const bool must_be_asked_for =
        work->may_wait_for_host || (work->is_visible && work->engine == Engine::kSms);
    if (!work->is_needed && must_be_asked_for) continue;
    if (!next || earliest_start(*work) < earliest_start(*next)) next = work.get();
  }
  return next;
}

void WorkQueue::start(Work& work) {
  work.time.start = earliest_start(work);
  work.time.end = work.time.start + work.duration;
  work.status = Status::kTimed;
  if (work.engine == Engine::kSms || (work.perform && !work.is_visible)) perform(work);
  if (work.engine < Engine::kSms) {
    engine_free_[work.device][static_cast<int>(work.engine)] = work.time.end;
  }
}

void WorkQueue::perform(Work& work) {
  if (work.status >= Status::kPerformed) return;
  work.status = Status::kPerformed;
  for (const WorkHandle& other : work.after) perform(*other);
  if (work.perform) work.perform(work);
}

void WorkQueue::schedule(const WorkHandle& target) {
  mark_needed(target);
  while (target->status == Status::kQueued) {
    start(has_timed_inputs(*target) && !target->perform ? *target : *next_to_start());
  }
}

void WorkQueue::finish(const WorkHandle& target) {
  schedule(target);
  for (const WorkHandle& work : pending_) {
    if (!work->is_needed) continue;
    perform(*work);
    work->status = Status::kRetired;
    work->after.clear();
    work->perform = {};
  }
  std::erase_if(pending_, [](const WorkHandle& work) { return work->status == Status::kRetired; });
  std::erase_if(tails_, [](auto& tail) { return tail.second->status == Status::kRetired; });
  now_ = std::max(now_, target->time.end);
}

}  // namespace warpwatch::emulator
