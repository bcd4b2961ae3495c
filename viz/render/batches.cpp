#include "viz/render/batches.hpp"

#include <algorithm>

#include "viz/render/tiles.hpp"

namespace warpwatch::viz {

std::vector<Batch> sort_into_batches(std::span<const Quad> quads, Rect picture) {
  const auto shading_of = [](std::size_t batch) { return static_cast<Shading>(batch % kShadings); };
  // The last batch that draws in each.
  Tiles<std::uint32_t, 16> topmost;
  topmost.assign(picture, 0);
  std::vector<Batch> batches;
  for (std::uint32_t number = 0; number < quads.size(); ++number) {
    const TileRange range = decltype(topmost)::under(quads[number].pixels);
    std::uint32_t batch = 0;
    for (int row = range.top; row < range.bottom; ++row) {
      for (const std::uint32_t below : topmost.row(row, range)) batch = std::max(batch, below);
    }
    while (shading_of(batch) != quads[number].shading) ++batch;
    for (int row = range.top; row < range.bottom; ++row) {
      std::ranges::fill(topmost.row(row, range), batch);
    }
    while (batches.size() <= batch) batches.push_back({shading_of(batches.size())});
    batches[batch].quads.push_back(number);
  }
  std::erase_if(batches, [](const Batch& batch) { return batch.quads.empty(); });
  return batches;
}

}  // namespace warpwatch::viz
