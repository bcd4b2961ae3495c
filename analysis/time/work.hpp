// A launch's counts, as numbers to calculate with.
#pragma once

#include <array>
#include <map>
#include <span>

#include "trace/counts.hpp"
#include "trace/host.hpp"

namespace warpwatch::analysis {

using trace::Count;

class Work {
 public:
  double& operator[](Count count) { return amounts_[static_cast<std::size_t>(count)]; }
  double operator[](Count count) const { return amounts_[static_cast<std::size_t>(count)]; }

  void add(const Work& other, double times = 1) {
    for (std::size_t at = 0; at < amounts_.size(); ++at) amounts_[at] += other.amounts_[at] * times;
  }

 private:
  std::array<double, trace::kCountKinds> amounts_{};
};

inline Work total_of(std::span<const trace::Counted> counts) {
  Work work;
  for (const trace::Counted& count : counts) work[count.what] += static_cast<double>(count.amount);
  return work;
}

/// Line 0 has what is no line's.
inline std::map<Line, Work> by_line(std::span<const trace::Counted> counts) {
  std::map<Line, Work> lines;
  for (const trace::Counted& count : counts) {
    lines[count.line][count.what] += static_cast<double>(count.amount);
  }
  return lines;
}

}  // namespace warpwatch::analysis
