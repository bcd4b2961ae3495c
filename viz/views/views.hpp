// The views by name.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "viz/text/view_names.hpp"
#include "viz/views/view.hpp"

namespace warpwatch::viz {

/// Throws Error for a name that is no view's.
std::unique_ptr<View> make_view(std::string_view name, const Subject& subject);

}  // namespace warpwatch::viz
