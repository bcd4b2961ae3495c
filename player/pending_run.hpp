// The run that a session is waiting for. There is at most one: a newer request overtakes it.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "player/host.hpp"
#include "player/inputs/run.hpp"
#include "player/job.hpp"
#include "viz/frame/frame.hpp"

namespace warpwatch::player {

struct RunRequest {
  enum class Purpose : std::uint8_t {
    kOpen,
    kRerun,     ///< The shown input again, so the view and the moment are kept.
    kBaseline,  ///< Only to compare the shown run with.
    kFollow,    ///< Adds the answer to `question` to the run `followed`.
  };

  Input input;
  RunSettings settings;
  Purpose purpose = Purpose::kOpen;
  /// What to select in it.
  viz::Selection selection;
  std::shared_ptr<const Run> followed;
  analysis::Question question;
};

class PendingRun {
 public:
  using RunJob = Job<std::shared_ptr<const Run>>;

  explicit PendingRun(Host host) : host_(host) {}

  /// Null while nothing is pending.
  const RunRequest* request() const { return job_ ? &request_ : nullptr; }
  std::optional<viz::Activity> activity(const viz::Catalog& words) const;

  void start(RunRequest request);
  /// Asks it to stop. It still ends with what it has so far.
  void cancel();
  /// Stops it and forgets it at once.
  void abandon();

  /// Whether `take` would return at once.
  bool has_ended() const { return job_ && job_->finished(); }
  /// Waits for the end.
  std::pair<RunRequest, RunJob::Result> take();

 private:
  Host host_;
  RunRequest request_;
  std::unique_ptr<RunJob> job_;
  /// Kept until they have stopped, so that nobody waits for them.
  std::vector<std::unique_ptr<RunJob>> abandoned_;
};

}  // namespace warpwatch::player
