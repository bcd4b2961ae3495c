#include "analysis/models/block_tiles.hpp"

#include <algorithm>
#include <utility>

#include "analysis/models/barrier_rounds.hpp"

namespace warpwatch::analysis {
namespace {

constexpr std::size_t kMostTileEvents = 40'000, kMostLoadsInFlight = 16;

class TileFinder {
 public:
  TileFinder(const trace::Trace& trace, const trace::BlockLog& block, const RowWidths& chosen)
      : trace_(trace),
        block_(block),
        chosen_(chosen),
        tiles_{&block},
        loads_(trace::warps_in(trace.launches[block.launch].block) * trace::kWarpSize) {}

  BlockTiles find() {
    std::vector<std::uint32_t> phases(loads_.size());
    const std::size_t count = std::min(block_.events.size(), kMostTileEvents);
    for (trace::EventIndex index = 0; index < count; ++index) {
      const trace::WarpEvent& event = block_.events[index];
      const trace::Site& site = trace_.site(event);
      const bool passes =
          site.kind == trace::SiteKind::kBarrierRelease || passes_removed_barrier(trace_, event);
      for (const int lane : trace::Lanes{passes || site.is_access() ? event.mask : 0}) {
        const LaneEvent access{&block_, index, lane};
        if (passes) ++phases[access.thread()];
        if (!passes && is_inside(trace_, access)) add(access, site, phases[access.thread()]);
      }
    }
    tiles_.is_cut = count < block_.events.size() || block_.dropped > 0;
    if (!tiles_.is_cut) find_halo();
    for (auto& [key, draft] : drafts_) {
      for (auto& [id, use] : draft.step.uses) find_source(draft.copies[id], use);
      tiles_.steps.push_back(std::move(draft.step));
    }
    return std::move(tiles_);
  }

 private:
  struct Element {
    std::uint32_t matrix = 0;
    std::int64_t index = 0;
  };
  struct Load {
    Element element;
    std::uint64_t value = 0;
  };
  /// For each element of a shared array, the global one that it is a copy of.
  using Copies = std::map<std::int64_t, Element>;
  struct Draft {
    TileStep step;
    std::map<std::uint32_t, Copies> copies;
  };

  std::uint32_t matrix_of(const LaneEvent& access, const trace::Site& site) {
    const std::size_t id =
        std::ranges::find(tiles_.matrices, access.address().region(), &Matrix::region) -
        tiles_.matrices.begin();
    if (id == tiles_.matrices.size()) {
      tiles_.matrices.emplace_back(trace_, block_.launch, access.address(), site.width, chosen_);
    }
    return id;
  }

  void add(const LaneEvent& access, const trace::Site& site, std::uint32_t phase) {
    if (trace_.region(access.address()).kind == trace::RegionKind::kUnmapped) return;
    const std::uint32_t id = matrix_of(access, site);
    const Matrix& matrix = tiles_.matrices[id];
    const bool is_load = site.kind == trace::SiteKind::kLoad;
    const std::int64_t first = matrix.element_at(access.address());
    const std::int64_t count = std::max<std::int64_t>(site.width / matrix.array.element.bytes, 1);
    if (first < 0 || first + count > matrix.elements) return;
    Draft& draft = drafts_[{phase, !is_load && !matrix.is_shared}];
    if (draft.step.uses.empty()) draft.step.first = access;
    draft.step.last = access;
    TileUse& use = draft.step.uses[id];
    for (std::int64_t nth = 0; nth < count; ++nth) {
      (is_load ? use.read : use.written)[first + nth] = access;
    }

    // A store of the very value that its thread has loaded is taken for a copy.
    std::vector<Load>& loads = loads_[access.thread()];
    if (is_load && !matrix.is_shared) {
      if (loads.size() == kMostLoadsInFlight) loads.erase(loads.begin());
      loads.push_back({{id, first}, value_after(trace_, access)});
    } else if (!is_load && matrix.is_shared) {
      const auto load = std::ranges::find(loads, value_after(trace_, access), &Load::value);
      if (load == loads.end()) return;
      for (std::int64_t nth = 0; nth < count; ++nth) {
        draft.copies[id][first + nth] = {load->element.matrix, load->element.index + nth};
      }
      loads.erase(load);
    }
  }

  void find_source(const Copies& copies, TileUse& use) const {
    std::map<std::uint32_t, std::size_t> counts;
    for (const auto& [element, source] : copies) {
      if (4 * ++counts[source.matrix] > 3 * copies.size() &&
          5 * copies.size() >= use.written.size()) {
        use.copied_from = source.matrix;
      }
      if (source.matrix == tiles_.with_halo && tiles_.halo.contains(source.index)) {
        use.halo.insert(element);
      }
    }
  }

  std::set<std::int64_t> all_elements(std::uint32_t id,
                                      std::map<std::int64_t, LaneEvent> TileUse::* kind) const {
    std::set<std::int64_t> elements;
    for (const auto& [key, draft] : drafts_) {
      if (!draft.step.uses.contains(id)) continue;
      for (const auto& [element, access] : draft.step.uses.at(id).*kind) elements.insert(element);
    }
    return elements;
  }

  /// Empty unless the reads cover the results, and go only a little beyond them.
  static std::set<std::int64_t> rim_of(std::set<std::int64_t> read,
                                       const std::set<std::int64_t>& written, std::int64_t width) {
    Bounds inner, outer;
    for (const std::int64_t element : written) inner.add(element, width);
    for (const std::int64_t element : read) outer.add(element, width);
    const bool is_thin =
        2 * std::max(inner.top - outer.top, outer.bottom - inner.bottom) <=
            std::max<std::int64_t>(inner.rows(), 2) &&
        2 * std::max(inner.left - outer.left, outer.right - inner.right) <= inner.columns();
    const std::size_t covered =
        std::erase_if(read, [&](std::int64_t element) { return written.contains(element); });
    return is_thin && 4 * covered >= 3 * written.size() ? read : std::set<std::int64_t>();
  }

  /// Two inputs with such a rim are the factors of a small product instead.
  void find_halo() {
    std::size_t inputs = 0;
    for (std::uint32_t out = 0; out < tiles_.matrices.size() && inputs == 0; ++out) {
      const Matrix& result = tiles_.matrices[out];
      const std::set<std::int64_t> written =
          result.is_shared ? std::set<std::int64_t>() : all_elements(out, &TileUse::written);
      for (std::uint32_t in = 0; in < tiles_.matrices.size() && !written.empty(); ++in) {
        const Matrix& input = tiles_.matrices[in];
        if (input.is_shared || input.elements != result.elements || input.width != result.width) {
          continue;
        }
        std::set<std::int64_t> rim = rim_of(all_elements(in, &TileUse::read), written,
                                            input.has_rows ? input.width : input.elements);
        if (rim.empty()) continue;
        tiles_.with_halo = ++inputs == 1 ? in : trace::kNone;
        tiles_.halo = inputs == 1 ? std::move(rim) : std::set<std::int64_t>();
      }
    }
  }

  const trace::Trace& trace_;
  const trace::BlockLog& block_;
  const RowWidths& chosen_;
  BlockTiles tiles_;
  /// By the barriers passed, and whether it is the step of results.
  std::map<std::pair<std::uint32_t, bool>, Draft> drafts_;
  /// By thread: those from global memory that it has not stored to shared memory.
  std::vector<std::vector<Load>> loads_;
};

}  // namespace

void Bounds::add(std::int64_t element, std::int64_t width) {
  top = std::min(top, element / width);
  bottom = std::max(bottom, element / width);
  left = std::min(left, element % width);
  right = std::max(right, element % width);
}

BlockTiles find_block_tiles(const trace::Trace& trace, const trace::BlockLog& block,
                            const RowWidths& chosen) {
  return TileFinder(trace, block, chosen).find();
}

}  // namespace warpwatch::analysis
