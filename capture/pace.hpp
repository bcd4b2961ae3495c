// How a run is getting on, from what it has reported so far.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

#include "base/observer.hpp"

namespace warpwatch::capture {

class Pace {
 public:
  /// `fraction` is of the launch under way, and changes as its blocks end.
  Progress update(std::optional<double> fraction) {
    const Clock::time_point now = Clock::now();
    const bool is_new_launch = !fraction_ || fraction < fraction_;
    if (fraction != fraction_ && fraction > 0) {
      longest_pause_ =
          std::max(longest_pause_, now - std::max(last_gain_.value_or(now), first_seen_));
      last_gain_ = now;
    }
    if (is_new_launch) {
      first_seen_ = now;
      longest_pause_ = {};
      first_fraction_ = fraction.value_or(0);
    }

    fraction_ = fraction;
    const double seconds = std::chrono::duration<double>(now - first_seen_).count();
    const double gained = fraction.value_or(0) - first_fraction_;
    const bool is_known = seconds > 1 && gained > 0 && is_getting_on(now);
    return {Phase::kRunning, fraction,
            is_known ? static_cast<std::uint32_t>((1 - *fraction) * seconds / gained) + 1 : 0};
  }

  /// As trace::Outcome has it, for a run that was told to end at that time.
  std::int32_t percent_of_last_launch(std::chrono::steady_clock::time_point end) const {
    return is_getting_on(end) ? static_cast<std::int32_t>(100 * fraction_.value_or(0)) : -1;
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool is_getting_on(Clock::time_point now) const {
    return fraction_ && last_gain_ &&
           now - *last_gain_ < std::chrono::milliseconds(700) + 2 * longest_pause_;
  }

  std::optional<double> fraction_;

  std::optional<Clock::time_point> last_gain_;
  Clock::time_point first_seen_;
  /// Between two gains of this launch. Long blocks end seldom.
  Clock::duration longest_pause_{};
  double first_fraction_ = 0;
};

}  // namespace warpwatch::capture
