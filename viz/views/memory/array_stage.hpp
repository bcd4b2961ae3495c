// Two bands of arrays, and between them the warp that is accessing one, wired to its cells.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "viz/views/memory/array_panel.hpp"

namespace warpwatch::viz {

/// What stands out in a step: the lane whose access is spelled out, and those that go wrong.
struct Spotlight {
  analysis::LaneEvent lead;
  trace::LaneMask bad = 0;
};

class ArrayStage {
 public:
  /// Above the warp go the shared arrays, or else the inputs; but a global `focus` goes there
  /// alone. The rest go below.
  ArrayStage(const Subject& subject, const analysis::MemoryReplay& replay,
             const analysis::MemoryReplay::ArrayState* focus);

  bool shows_shared() const { return !bands_[0].empty() && bands_[0][0].state().is_shared; }

  void draw(const Canvas& canvas, Rect area, const Cursor& cursor,
            const std::function<Spotlight(std::size_t step)>& spotlight) const;

 private:
  using Band = std::vector<ArrayPanel>;
  using Placed = std::vector<std::pair<const ArrayPanel*, ArrayPanel::Place>>;

  void draw_band(const Canvas& canvas, Rect area, const Band& band, const Cursor& cursor,
                 std::optional<trace::Address> latest, Placed& placed) const;
  void draw_warp(const Canvas& canvas, Rect row, const Placed& placed, const Spotlight& spotlight,
                 float share) const;

  const trace::Trace& trace_;
  std::array<Band, 2> bands_;
};

}  // namespace warpwatch::viz
