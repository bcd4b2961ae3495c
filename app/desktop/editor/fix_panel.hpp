// The Fix button's work: the search while the window stays in use, and then the diff with its Undo.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "app/desktop/editor/workbench.hpp"
#include "app/desktop/threads.hpp"
#include "app/runs/fix.hpp"
#include "player/job.hpp"

namespace warpwatch::app {

class FixPanel {
 public:
  FixPanel(player::Session& session, Workbench& workbench, std::function<void()> wake)
      : session_(session), workbench_(workbench), threads_(std::move(wake)) {}

  void start();
  void cancel() {
    job_.reset();
    session_.set_side_activity({});
  }
  /// Puts an edit that was found into the editor's text and runs it. Then shows the panel.
  void update();

 private:
  struct Offer {
    Fix fix;
    std::string diff;
    /// What Undo brings back.
    std::set<LineName> switches_off;
    bool is_compared = false;
  };

  Document* document_of(const MendedFile& file) const;
  bool texts_are(const Fix& fix, bool mended) const;
  void put_in(const Fix& fix, bool mended, const std::set<LineName>& switches_off);
  void take(Fix fix);
  void show(const Offer& offer);

  player::Session& session_;
  Workbench& workbench_;
  Threads threads_;
  std::optional<Offer> offer_;
  /// The session's count of runs when the search began, or when the offer's run has ended.
  std::uint64_t runs_ended_ = 0;
  std::unique_ptr<player::Job<Fix>> job_;
};

}  // namespace warpwatch::app
