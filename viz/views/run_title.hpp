// Names a run by what sets it apart from another.
#pragma once

#include <string>

#include "viz/views/view.hpp"

namespace warpwatch::viz {

/// "Line 13 off" or "STRIDE = 4", or that setting's label.
std::string run_title(const Catalog& words, const trace::Trace& run, const trace::Trace& other,
                      const Texts* knob_labels = nullptr);

}  // namespace warpwatch::viz
