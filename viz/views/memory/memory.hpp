// What is in memory, and how did it get there?
#pragma once

#include "viz/views/view.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_memory_view(const Subject& subject);

}  // namespace warpwatch::viz
