#include "app/window/background_run.hpp"

#include <utility>

namespace warpwatch::app {

BackgroundRun::BackgroundRun(Input input, RunSettings settings, std::function<void()> wake)
    : wake_(std::move(wake)),
      worker_([this, input = std::move(input), settings = std::move(settings)](
                  std::stop_token stop) { work(input, settings, std::move(stop)); }) {}

void BackgroundRun::work(const Input& input, const RunSettings& settings, std::stop_token stop) {
  capture::Observer observer;
  observer.stop = std::move(stop);
  observer.progress = [this](capture::Progress progress) {
    const std::scoped_lock lock(mutex_);
    progress_ = progress;
    wake_();
  };
  Result result;
  observer.note = [&](std::string_view note) { result.notes.append(note) += '\n'; };
  try {
    result.run = make_run(input, settings, observer);
  } catch (const capture::Cancelled&) {
    result = {};
  } catch (const std::exception& error) {
    result.error = error.what();
  }
  const std::scoped_lock lock(mutex_);
  result_ = std::move(result);
  wake_();
}

std::optional<capture::Progress> BackgroundRun::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

bool BackgroundRun::finished() const {
  const std::scoped_lock lock(mutex_);
  return result_.has_value();
}

BackgroundRun::Result BackgroundRun::take() {
  worker_.join();
  return std::move(*result_);
}

}  // namespace warpwatch::app
