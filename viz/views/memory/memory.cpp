// Chooses the block, and the picture that its events and the run's findings call for.
#include "viz/views/memory/memory.hpp"

#include <algorithm>
#include <set>

#include "analysis/analysis.hpp"
#include "analysis/models/read_write_pairs.hpp"
#include "trace/texels.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/choices.hpp"
#include "viz/views/memory/pictures.hpp"

namespace warpwatch::viz {
namespace {

using Blocks = std::vector<const trace::BlockLog*>;
using trace::FindingKind;

constexpr std::size_t kMostKernels = 8, kFewBlocks = 8;

/// What one block offers.
struct Material {
  const trace::BlockLog* block = nullptr;
  const trace::Finding* finding = nullptr;
  std::optional<analysis::ReadWritePair> focus;
  std::optional<analysis::MergeTree> tree, shuffles;
  std::vector<analysis::UpdateQueue> queues;
  std::optional<TileAccesses> tile;

  int interest() const { return tree || shuffles || tile || !queues.empty() ? 1 : 0; }
};

const trace::WarpEvent* first_event(const trace::Trace& trace, const trace::BlockLog& block,
                                    const auto& wanted) {
  const auto found = std::ranges::find_if(
      block.events, [&](const trace::WarpEvent& event) { return wanted(trace.site(event)); });
  return found == block.events.end() ? nullptr : &*found;
}

Material survey(const Subject& subject, const trace::BlockLog& block) {
  const trace::Trace& trace = subject.trace;
  Material material{.block = &block,
                    .tree = analysis::find_merge_tree(trace, block),
                    .tile = find_tile_accesses(subject, block)};
  const auto* shuffle = first_event(
      trace, block, [](const trace::Site& site) { return site.kind == trace::SiteKind::kShuffle; });
  if (shuffle) {
    material.shuffles =
        analysis::find_shuffle_tree(trace, block, subject.selection.warp.value_or(0));
    if (!material.shuffles) {
      material.shuffles = analysis::find_shuffle_tree(trace, block, shuffle->warp);
    }
  }

  Blocks launch = {&block};
  for (const trace::BlockLog& other : trace.logs_of(block.launch)) {
    if (&other != &block) launch.push_back(&other);
  }
  material.queues = analysis::find_update_queues(trace, launch);
  // Threads that take turns at a cell between barriers, as in a reduction, form no queue.
  std::erase_if(material.queues, [](const analysis::UpdateQueue& queue) {
    return !queue.atomic && queue.collisions() == 0;
  });
  return material;
}

/// The block of the worst finding that this view can show.
std::optional<Material> at_finding(const Subject& subject, const Blocks& blocks) {
  for (const trace::Finding* each : findings_in_turn(subject)) {
    const trace::Finding& finding = *each;
    if (!finding.witnesses[0].is_thread()) continue;
    const auto place = analysis::locate(subject.trace, finding.witnesses[0]);
    const trace::BlockLog* block = place ? &subject.trace.blocks[place->block] : nullptr;
    if (std::ranges::find(blocks, block) == blocks.end()) continue;
    const auto focus = analysis::read_write_pair_of(subject.trace, finding);
    if (!focus && finding.kind != FindingKind::kBadWarpMask &&
        finding.kind != FindingKind::kBankConflict) {
      continue;
    }
    Material material = survey(subject, *block);
    material.finding = &finding;
    material.focus = focus;
    if (finding.kind == FindingKind::kBadWarpMask) {
      material.shuffles = analysis::find_shuffle_tree(subject.trace, *block,
                                                      finding.witnesses[0].warp(), place->event);
    }
    return material;
  }
  return {};
}

std::size_t count_lane_accesses(const trace::Trace& trace, const trace::BlockLog& block) {
  std::size_t count = 0;
  for (const trace::WarpEvent& event : block.events) {
    count += trace.site(event).is_access() ? trace::lane_count(event.mask) : 0;
  }
  return count;
}

/// The last block of a small grid if it does less than the first: that is where the data runs out.
const trace::BlockLog& first_or_short(const trace::Trace& trace, const Blocks& blocks,
                                      const trace::BlockLog& first) {
  const trace::BlockLog& last =
      **std::ranges::find(blocks.rbegin(), blocks.rend(), first.launch, &trace::BlockLog::launch);
  if (trace.launches[first.launch].grid.count() > kFewBlocks) return first;
  const std::size_t accesses = count_lane_accesses(trace, last);
  return accesses > 0 && accesses < count_lane_accesses(trace, first) ? last : first;
}

/// Without a finding, one block of each kernel is tried.
std::optional<Material> most_telling_material(const Subject& subject, const Blocks& blocks) {
  if (auto material = at_finding(subject, blocks)) return material;
  std::optional<Material> best;
  std::set<trace::KernelId> tried;
  for (const trace::BlockLog* block : blocks) {
    if (tried.size() == kMostKernels) break;
    if (!first_event(subject.trace, *block, std::mem_fn(&trace::Site::is_access)) ||
        !tried.insert(subject.trace.launches[block->launch].kernel).second) {
      continue;
    }
    Material material = survey(subject, first_or_short(subject.trace, blocks, *block));
    if (!best || material.interest() > best->interest()) best = std::move(material);
  }
  if (best && best->interest() == 0 &&
      subject.trace.kernels[subject.trace.launches[best->block->launch].kernel].shared.empty()) {
    if (const auto read_write = analysis::find_pair_between_launches(subject.trace, blocks)) {
      return Material{.block = read_write->access.block, .focus = read_write};
    }
  }
  return best;
}

/// Whether the block copies tiles of a matrix to shared memory, or reads a halo.
bool works_on_tiles(const analysis::BlockTiles& tiles) {
  for (const analysis::TileStep& step : tiles.steps) {
    for (const auto& [id, use] : step.uses) {
      if (use.copied_from != trace::kNone && tiles.matrices[use.copied_from].has_rows) return true;
    }
  }
  return !tiles.halo.empty();
}

/// The aspect that shows an error; empty if there is none.
std::string aspect_of_error(const Material& material) {
  if (!material.finding || !material.finding->is_error()) return {};
  if (material.finding->kind == FindingKind::kBadWarpMask) return "memory/shuffles";
  const trace::RegionId region = material.focus->access.address().region();
  if (material.tree && material.tree->region == region) return "memory/tree";
  if (!material.queues.empty() && !material.queues[0].atomic &&
      material.queues[0].address.region() == region) {
    return "memory/queue";
  }
  return "memory/cells";
}

}  // namespace

std::uint64_t row_width_of(const Subject& subject, trace::LaunchId launch, trace::RegionId region,
                           const analysis::Array& array) {
  if (array.shape.size() != 1) return 0;
  const auto chosen = subject.row_widths.find(array.name);
  return chosen != subject.row_widths.end()
             ? chosen->second
             : analysis::row_width(subject.trace, launch, region, array);
}

std::string array_title(const trace::Trace& trace, trace::RegionId region,
                        const analysis::Array& array) {
  if (trace.regions[region].kind != trace::RegionKind::kVariable) return array.name + "[ ]";
  std::string title = array.name;
  for (const std::uint64_t extent : array.shape) title += "[" + std::to_string(extent) + "]";
  return title;
}

std::unique_ptr<View> make_memory_view(const Subject& subject) {
  const Blocks blocks = selected_blocks(subject);
  if (blocks.empty()) return no_events_view(subject);
  const std::optional<Material> found = most_telling_material(subject, blocks);
  if (!found) {
    return empty_view(rich(subject.words, "memory.none"), subject.words("memory.none_reason"));
  }
  const Material& material = *found;
  std::vector<Aspect> aspects;
  if (material.tree) {
    aspects.push_back({"memory/tree", [&] { return make_tree_view(subject, *material.tree); }});
  }
  if (material.shuffles) {
    aspects.push_back(
        {"memory/shuffles", [&] { return make_tree_view(subject, *material.shuffles); }});
  }
  if (!material.queues.empty()) {
    aspects.push_back({"memory/queue", [&] { return make_queue_view(subject, material.queues); }});
  }
  if (material.tile) {
    aspects.push_back({"memory/tile", [&] { return make_tile_view(subject, *material.tile); }});
  }
  aspects.push_back(
      {"memory/cells", [&] { return make_cells_view(subject, *material.block, material.focus); }});
  std::optional<analysis::BlockTiles> tiles;
  const auto find_tiles = [&]() -> analysis::BlockTiles& {
    if (!tiles) {
      tiles = analysis::find_block_tiles(subject.trace, *material.block, subject.row_widths);
    }
    return *tiles;
  };
  aspects.push_back(
      {"memory/matrices", [&] { return make_matrices_view(subject, std::move(find_tiles())); }});
  if (subject.view_name == "memory" && aspects.size() == 2 && aspect_of_error(material).empty() &&
      works_on_tiles(find_tiles())) {
    std::swap(aspects[0], aspects[1]);
  }
  aspects.push_back(
      {"memory/values", [&] { return make_value_pictures_view(subject, material.block->launch); }});
  const trace::BlockLog* const multiplies =
      first_block_with(subject, blocks, [&](const trace::BlockLog&, const trace::WarpEvent& event) {
        return subject.trace.site(event).matrix.role != trace::MatrixRole::kNoMatrix;
      });
  const trace::BlockLog* const fetches = first_block_with(
      subject, blocks, [&](const trace::BlockLog& block, const trace::WarpEvent& event) {
        return subject.trace.site(event).kind == trace::SiteKind::kFetch &&
               trace::fetch_of(subject.trace, block, event, trace::first_lane(event.mask)).texture;
      });
  if (fetches) {
    aspects.insert(aspects.begin(),
                   {"memory/texels", [&] { return make_texels_view(subject, *fetches); }});
  }
  if (multiplies) {
    aspects.insert(aspects.begin(),
                   {"memory/fragments", [&] { return make_fragments_view(subject, *multiplies); }});
  }
  const auto at_error = std::ranges::find(aspects, aspect_of_error(material), &Aspect::name);
  if (at_error != aspects.end()) std::iter_swap(aspects.begin(), at_error);
  return make_aspect(subject, aspects);
}

}  // namespace warpwatch::viz
