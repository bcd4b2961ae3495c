// The real window on a private X server, driven with xdotool as a user would drive it.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/paths.hpp"
#include "viz/scene/geometry.hpp"

namespace warpwatch::testing {

/// No display, and the software OpenGL of tests/environment.yml where it is installed.
std::map<std::string, std::string> headless_environment();

/// Polls for up to a minute.
bool eventually(const std::function<bool()>& condition);

class Desktop {
 public:
  static constexpr int kWidth = 960, kHeight = 540;

  /// Why tests of the window cannot run here; empty if they can.
  static std::string missing_tools();

  /// Starts Xvfb and `warpwatch ARGUMENTS`, which fills its screen. Both end with this object.
  explicit Desktop(std::vector<std::string> arguments);

  /// The window's working folder.
  const ScratchFolder& folder() const { return folder_; }
  const std::string& display() const { return environment_.at("DISPLAY"); }
  std::string title() const;
  /// In design units.
  void click(viz::Point place) const;
  /// Gives what it printed.
  std::string xdotool(std::vector<std::string> arguments) const;

 private:
  ScratchFolder folder_;
  std::map<std::string, std::string> environment_;
  std::jthread server_, window_;
};

}  // namespace warpwatch::testing
