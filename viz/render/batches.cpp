#include "viz/render/batches.hpp"

#include <span>

namespace warpwatch::viz {
namespace {

constexpr int kTile = 16;

}  // namespace

void Batches::restart(int width, int height) {
  vertices_.clear();
  for (std::vector<std::uint32_t>& batch : indices_) batch.clear();
  picture_ = Rect::between(0, 0, width, height);
  columns_ = width / kTile + 1;
  topmost_.assign(static_cast<std::size_t>(columns_) * (height / kTile + 1), 0);
}

std::uint32_t Batches::choose_batch(Rect pixels, Shading shading) {
  const auto tile_of = [](float pixel) { return static_cast<std::size_t>(pixel) / kTile; };
  const auto tiles_in = [&](std::size_t row) {
    return std::span(topmost_).subspan(row * columns_ + tile_of(pixels.x),
                                       tile_of(pixels.right()) - tile_of(pixels.x) + 1);
  };
  const std::size_t top = tile_of(pixels.y), bottom = tile_of(pixels.bottom());
  std::uint32_t batch = 0;
  for (std::size_t row = top; row <= bottom; ++row) {
    batch = std::max(batch, std::ranges::max(tiles_in(row)));
  }
  while (shading_of(batch) != shading) ++batch;
  for (std::size_t row = top; row <= bottom; ++row) std::ranges::fill(tiles_in(row), batch);
  return batch;
}

void Batches::add(Rect pixels, Shading shading, const Ink& ink) {
  pixels = pixels.intersection(picture_);
  // Written so that a NaN is left out too.
  if (!(pixels.w > 0 && pixels.h > 0)) return;
  const std::uint32_t batch = choose_batch(pixels, shading);
  if (batch >= indices_.size()) indices_.resize(batch + 1);
  for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3}) {
    indices_[batch].push_back(vertices_.size() + corner);
  }
  for (const float y : {pixels.y, pixels.bottom()}) {
    for (const float x : {pixels.x, pixels.right()}) vertices_.push_back({{x, y}, ink});
  }
}

}  // namespace warpwatch::viz
