// Can copies and kernels overlap? The host, the streams and the engines on one time axis.
#pragma once

#include "viz/views/view.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_streams_view(const Subject& subject);

}  // namespace warpwatch::viz
