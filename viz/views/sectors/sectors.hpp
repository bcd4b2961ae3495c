// What does one warp's access to global or constant memory cost?
#pragma once

#include "viz/views/view.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_sectors_view(const Subject& subject);

}  // namespace warpwatch::viz
