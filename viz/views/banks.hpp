// Why is this shared access slow? Lanes wired to banks, served pass by pass.
#pragma once

#include "viz/views/view.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_banks_view(const Subject& subject);

}  // namespace warpwatch::viz
