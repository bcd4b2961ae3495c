// The views by name.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "viz/views/view.hpp"

namespace warpwatch::viz {

/// In the order of their tabs, each of which is worded by the text "view.name.NAME".
std::vector<std::string> view_names();

/// A view's name may carry an aspect (see aspects.hpp): this gives "grid" for "grid/limits".
inline std::string_view tab_of(std::string_view name) { return name.substr(0, name.find('/')); }

/// Throws Error for a name that is no view's.
std::unique_ptr<View> make_view(std::string_view name, const Subject& subject);

}  // namespace warpwatch::viz
