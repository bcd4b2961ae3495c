#pragma once

#include "viz/frame/frame.hpp"

namespace warpwatch::viz {

/// Words a run's verdict for the strip.
Banner make_banner(const trace::Trace& trace, const Catalog& words);

}  // namespace warpwatch::viz
