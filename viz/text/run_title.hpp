// Names a run by what sets it apart from another.
#pragma once

#include <string>

#include "trace/trace.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::viz {

/// "Line 13 off", "STRIDE = 4" or that setting's label, the file's name, or an edited line.
std::string run_title(const Catalog& words, const trace::Trace& run, const trace::Trace& other,
                      const Texts* knob_labels = nullptr);

}  // namespace warpwatch::viz
