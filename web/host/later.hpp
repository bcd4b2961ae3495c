// The page's executor. A browser has one thread, which must not wait, so work is done between
// frames, and work that needs an answer from outside starts again once that may have come.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "player/executor.hpp"

namespace warpwatch::web {

/// Thrown through a piece of work that must wait. It is no `std::exception`, so no job takes it for
/// a failure.
struct NotYet {};

class Later : public player::Executor {
 public:
  std::unique_ptr<Task> start(std::function<void()> work) override {
    has_news_ = true;
    return std::make_unique<Work>(waiting_, std::move(work));
  }
  void wake() override {}

  /// Gives each piece of work a turn.
  void work() {
    has_news_ = false;
    for (Task* task : std::vector(waiting_)) task->finish();
  }
  /// Whether work was started since then, so that another frame is due.
  bool has_news() const { return has_news_; }

 private:
  class Work : public Task {
   public:
    Work(std::vector<Task*>& waiting, std::function<void()> work)
        : waiting_(waiting), work_(std::move(work)) {
      waiting_.push_back(this);
    }
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;
    ~Work() override { std::erase(waiting_, this); }

    void finish() override try {
      if (!work_) return;
      work_();
      work_ = nullptr;
      std::erase(waiting_, this);
    } catch (const NotYet&) {
      return;
    }

   private:
    std::vector<Task*>& waiting_;
    std::function<void()> work_;
  };

  std::vector<Task*> waiting_;
  bool has_news_ = false;
};

}  // namespace warpwatch::web
