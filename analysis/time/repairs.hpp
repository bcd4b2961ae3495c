// What a launch would ask of the GPU once a cost is mended.
#pragma once

#include "analysis/time/time_model.hpp"
#include "trace/finding.hpp"

namespace warpwatch::analysis {

struct LaunchWork {
  Work work;
  LaunchShape shape;

  double cycles() const { return time_of(work, shape).cycles; }
};

/// `own` is the work of the finding's line.
LaunchWork repaired(LaunchWork launch, const trace::Finding& cost, const Work& own);

}  // namespace warpwatch::analysis
