// The rows of choices under the source: a lesson's knobs, and the emulator's order of warps.
#pragma once

#include <string>
#include <vector>

#include "app/run.hpp"
#include "viz/frame/frame.hpp"

namespace warpwatch::app {

/// With `costs_from`, each value of a knob bears that view's cost in the lesson's recording of it.
std::vector<viz::Control> make_controls(const Input& input, const Run& run,
                                        const viz::Catalog& words, const std::string& costs_from);

/// For `viz::Subject::knob_labels`: the values of each knob that has labels for them.
viz::Texts knob_labels(const Input& input, const viz::Catalog& words);

}  // namespace warpwatch::app
