// What does a barrier wait for? Warps run up to a gate, wait, and are released together.
#pragma once

#include "viz/views/view.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_barrier_view(const Subject& subject);

}  // namespace warpwatch::viz
