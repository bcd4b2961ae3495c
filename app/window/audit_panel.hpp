// The barrier audit as part of a menu: a button, then progress, then what each switch is needed
// for.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "app/audit.hpp"
#include "app/window/session.hpp"

namespace warpwatch::app {

class AuditPanel {
 public:
  /// Shows nothing for a program with no switch. A click on a result opens its line.
  void show(Session& session);

 private:
  void start(const Session& session);
  void show_result(Session& session) const;

  /// What was audited: a result is dropped once another source is on screen.
  trace::Source source_;
  std::mutex mutex_;
  bool running_ = false;
  std::optional<Audit> audit_;
  std::string error_;
  /// Last, so that it is joined before the rest goes.
  std::jthread worker_;
};

}  // namespace warpwatch::app
