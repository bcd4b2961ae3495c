// Gets a trace on a worker thread, so that the window stays alive.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "app/window/run.hpp"

namespace warpwatch::app {

class BackgroundRun {
 public:
  /// With neither a run nor an error, it was cancelled.
  struct Result {
    std::shared_ptr<const Run> run;
    std::string error;
    /// Warnings and the like, a line or more each.
    std::string notes;
  };

  /// `wake` is called, on the worker, whenever there is news.
  BackgroundRun(Input input, RunSettings settings, std::function<void()> wake);

  std::optional<capture::Progress> progress() const;
  bool finished() const;
  /// Waits for the end.
  Result take();

  void cancel() { worker_.request_stop(); }
  bool cancelled() const { return worker_.get_stop_token().stop_requested(); }

 private:
  void work(const Input& input, const RunSettings& settings, std::stop_token stop);

  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::optional<capture::Progress> progress_;
  std::optional<Result> result_;
  /// Last, so that it is joined before the rest goes.
  std::jthread worker_;
};

}  // namespace warpwatch::app
