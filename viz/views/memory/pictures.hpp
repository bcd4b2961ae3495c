// The aspects of the memory view.
#pragma once

#include "analysis/models/block_tiles.hpp"
#include "analysis/models/merge_tree.hpp"
#include "analysis/models/update_queue.hpp"
#include "viz/views/view.hpp"

namespace warpwatch::viz {

/// A block's arrays filling, access by access. `focus` is what a finding or an earlier launch
/// points at; without one, the view looks for its own.
std::unique_ptr<View> make_cells_view(const Subject& subject, const trace::BlockLog& block,
                                      const std::optional<analysis::ReadWritePair>& focus);

std::unique_ptr<View> make_tree_view(const Subject& subject, analysis::MergeTree tree);

/// Shows the queue on the selected line, or else the first.
std::unique_ptr<View> make_queue_view(const Subject& subject,
                                      std::vector<analysis::UpdateQueue> queues);

/// A warp's access that crosses the rows of a 2D shared array, and its most unlike other one.
struct TileAccesses {
  analysis::LaneEvent across;
  std::optional<analysis::LaneEvent> other;
};
std::optional<TileAccesses> find_tile_accesses(const Subject& subject,
                                               const trace::BlockLog& block);
std::unique_ptr<View> make_tile_view(const Subject& subject, const TileAccesses& accesses);

std::unique_ptr<View> make_matrices_view(const Subject& subject, analysis::BlockTiles tiles);
std::unique_ptr<View> make_value_pictures_view(const Subject& subject, trace::LaunchId launch);

/// The block must have a matrix instruction, or a fetch from a texture that the trace knows.
std::unique_ptr<View> make_fragments_view(const Subject& subject, const trace::BlockLog& block);
std::unique_ptr<View> make_texels_view(const Subject& subject, const trace::BlockLog& block);

/// As the user has set it, or else as the accesses show it; 0 for an array with no rows.
std::uint64_t row_width_of(const Subject& subject, trace::LaunchId launch, trace::RegionId region,
                           const analysis::Array& array);

/// Such as `tile[32][33]`, as it was declared, or `in[ ]` for an allocation.
std::string array_title(const trace::Trace& trace, trace::RegionId region,
                        const analysis::Array& array);

}  // namespace warpwatch::viz
