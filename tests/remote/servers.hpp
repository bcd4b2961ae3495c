// A real sshd and a real Slurm of one node, on loopback, with folders of their own.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <future>
#include <list>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/paths.hpp"
#include "trace/trace.hpp"

namespace warpwatch::testing {

/// The host is called `lab`.
class FarSide : public ::testing::Test {
 protected:
  /// Both skip the test where the server is not installed. `variables` are a login's.
  void start_sshd(std::map<std::string, std::string> variables = {},
                  const std::string& more_config = "");
  void start_slurm();

  /// Any program, in the near folder.
  trace::Outcome call(std::vector<std::string> command, const std::string& input = "") const;
  trace::Outcome warpwatch(std::vector<std::string> arguments, const std::string& input = "") const;

  /// Starts a program that never ends, and gives the pid of Warpwatch once the program has begun,
  /// or at once if it is not to.
  int start_endless_run(const std::vector<std::string>& options, bool waits_for_it = true);
  /// The ids of the processes that have the far side's TMPDIR, and what is in that folder.
  std::vector<std::string> left_behind() const;
  static bool soon(const std::function<bool()>& condition);

  ScratchFolder near_, far_;
  std::map<std::string, std::string> environment_;
  std::list<std::jthread> servers_;
  std::future<trace::Outcome> endless_;

 private:
  void start(std::vector<std::string> command,
             const std::map<std::string, std::string>& variables = {});
};

}  // namespace warpwatch::testing
