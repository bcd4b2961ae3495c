// The SASS of the shown run, which is made off the frame when a line is first opened.
#pragma once

#include <memory>
#include <optional>

#include "player/host.hpp"
#include "player/inputs/run.hpp"
#include "player/job.hpp"
#include "viz/frame/annotations.hpp"

namespace warpwatch::player {

class Disassembly {
 public:
  /// Starts on this run, unless it has already. Adds what is known so far to the inspection.
  void fill_in(Host host, const std::shared_ptr<const Run>& run, viz::Inspection& inspection);
  /// Takes in work that has ended, or else waits for it if told to. Says whether there was any.
  bool take_news(bool waits);

 private:
  std::weak_ptr<const Run> run_;
  std::unique_ptr<Job<trace::MachineCode>> job_;
  Job<trace::MachineCode>::Result result_;
};

}  // namespace warpwatch::player
