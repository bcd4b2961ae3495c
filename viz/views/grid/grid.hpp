// What does a launch ask for, and where and when do its blocks run?
#pragma once

#include "viz/views/view.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_grid_view(const Subject& subject);

}  // namespace warpwatch::viz
