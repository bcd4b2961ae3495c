// The nodes of one launch of a graph, and the edges that order them.
#pragma once

#include "viz/views/view.hpp"

namespace warpwatch::viz {

/// The launch that has the selected kernel or the worst race, or else the first; kNone if the run
/// has none with a node.
trace::CallId choose_graph_launch(const Subject& subject);

std::unique_ptr<View> make_graph_view(const Subject& subject, trace::CallId launch);

}  // namespace warpwatch::viz
