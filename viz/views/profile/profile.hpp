// Which kernel is faster, and why? Each step is one kernel, set beside the one that it improves on.
#pragma once

#include <memory>

#include "viz/views/view.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_profile_view(const Subject& subject);

}  // namespace warpwatch::viz
