#include "player/pending_run.hpp"

#include <array>

namespace warpwatch::player {

std::optional<viz::Activity> PendingRun::activity(const viz::Catalog& words) const {
  if (!job_) return {};
  constexpr std::array kPhases = {"compiling", "probing",    "running",
                                  "reading",   "connecting", "queued"};
  const auto progress = job_->progress();
  const std::string phase = job_->cancelled() ? "cancelling"
                            : progress        ? kPhases[static_cast<int>(progress->phase)]
                                              : "opening";
  const Progress known = progress.value_or(Progress{});
  std::string text =
      words("window.phase." + phase, {{"name", request_.input.name}, {"place", known.place}});
  if (known.seconds_left > 0) {
    text += " " + words("window.phase.left", {{"seconds", known.seconds_left}});
  }
  return viz::Activity{text, known.fraction};
}

void PendingRun::start(RunRequest request) {
  abandon();
  request_ = std::move(request);
  job_ = std::make_unique<RunJob>(host_.executor, [&traces = host_.traces,
                                                   asked = request_](const Observer& observer) {
    if (!asked.followed) {
      return std::make_shared<const Run>(make_run(traces, asked.input, asked.settings, observer));
    }
    Run run = *asked.followed;
    traces.follow(asked.input, asked.settings, asked.question, run.trace, observer);
    return std::make_shared<const Run>(std::move(run));
  });
}

void PendingRun::cancel() {
  if (job_) job_->cancel();
}

void PendingRun::abandon() {
  std::erase_if(abandoned_, [](const auto& job) { return job->finished(); });
  cancel();
  if (job_) abandoned_.push_back(std::move(job_));
}

std::pair<RunRequest, PendingRun::RunJob::Result> PendingRun::take() {
  return {std::move(request_), std::exchange(job_, nullptr)->take()};
}

}  // namespace warpwatch::player
