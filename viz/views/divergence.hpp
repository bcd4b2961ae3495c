// What happens when lanes disagree? One warp's lanes against its steps.
#pragma once

#include "viz/views/view.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_divergence_view(const Subject& subject);

}  // namespace warpwatch::viz
