// One row of a timeline. Bars too small to tell apart are merged, so drawing follows the pixels.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viz/views/parts.hpp"

namespace warpwatch::viz {

struct TimeBar {
  trace::TimeSpan time;
  /// kWaiting is drawn hatched.
  Role role = Role::kRunning;
  std::string label;
  trace::Line line = 0;
  /// What a click on it opens.
  std::optional<trace::LaunchId> launch;
};

class TimeTrack {
 public:
  TimeTrack(std::string name, std::vector<TimeBar> bars);

  const std::string& name() const { return name_; }
  /// The latest bar to have started, if it is still running.
  const TimeBar* bar_at(double time) const;
  /// The bars at `now` are bright and ringed.
  void draw(const Canvas& canvas, Rect row, const Axis& axis, double now) const;

 private:
  std::string name_;
  /// By start.
  std::vector<TimeBar> bars_;
  /// The latest end among the bars up to each.
  std::vector<std::int64_t> reach_;
};

}  // namespace warpwatch::viz
