// What did one thread do, and how does that differ from its neighbours?
#pragma once

#include "viz/views/view.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_thread_view(const Subject& subject);

}  // namespace warpwatch::viz
