// Which view to open where the user has named none.
#pragma once

#include <string>

#include "player/inputs/run.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::player {

/// The view in which a finding is best seen.
std::string view_of(const trace::Trace& trace, const trace::Finding& finding);

/// For a run whose lesson names none: the view of its worst finding, or else one with something to
/// show.
std::string best_view(const Run& run, const viz::Catalog& words);

}  // namespace warpwatch::player
