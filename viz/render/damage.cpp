#include "viz/render/damage.hpp"

#include <xxhash.h>

#include <algorithm>

namespace warpwatch::viz {
namespace {

template <typename Plain>
std::uint64_t hash_of(const Plain& value, std::uint64_t seed) {
  return XXH3_64bits_withSeed(&value, sizeof value, seed);
}

}  // namespace

void Damage::forget(Rect picture) {
  picture_ = picture;
  tiles_.assign(picture, {});
}

void Damage::note(const Quad& quad, std::size_t number) {
  const bool is_flat = quad.shading == Shading::kFlat;
  const auto kind = static_cast<std::uint64_t>(quad.shading);
  const std::uint64_t look = is_flat ? hash_of(quad.ink.fill, kind) : hash_of(quad.ink, kind);
  const TileRange range = Grid::under(quad.pixels);
  for (int row = range.top; row < range.bottom; ++row) {
    int column = range.left;
    for (Tile& tile : tiles_.row(row, range)) {
      const Rect square = Grid::pixels_of({column, row, column + 1, row + 1});
      ++column;
      // Only the part in this tile counts, so a bar that grows is drawn again only at its end.
      const Rect part = square.intersection(quad.pixels);
      if (is_flat && part == square.intersection(picture_)) {
        tile.hash = look;
        tile.first_quad = number;
      } else {
        tile.hash = hash_of(part, hash_of(look, tile.hash));
      }
    }
  }
}

/// One part for each run of changed tiles in a row, which takes in the same run of the next row.
void Damage::add_changed_parts(const Quad& quad, std::size_t number, std::vector<Quad>& parts) {
  const auto needs_it = [&](const Tile& tile) {
    return tile.hash != tile.hash_before && tile.first_quad <= number;
  };
  const TileRange range = Grid::under(quad.pixels);
  for (int top = range.top, bottom = top; top < range.bottom; top = bottom) {
    const std::span<const Tile> row = tiles_.row(top, range);
    do {
      ++bottom;
    } while (bottom < range.bottom &&
             std::ranges::equal(row, tiles_.row(bottom, range), {}, needs_it, needs_it));

    const auto column_of = [&](auto tile) {
      return range.left + static_cast<int>(tile - row.begin());
    };
    for (auto end = row.begin();;) {
      const auto start = std::find_if(end, row.end(), needs_it);
      if (start == row.end()) break;
      end = std::find_if_not(start, row.end(), needs_it);
      const Rect run = Grid::pixels_of({column_of(start), top, column_of(end), bottom});
      parts.push_back({quad.pixels.intersection(run), quad.shading, quad.ink});
    }
  }
}

std::vector<Quad> Damage::changed_parts(std::span<const Quad> quads) {
  for (Tile& tile : tiles_.all()) tile = {.hash_before = tile.hash};
  for (std::size_t number = 0; number < quads.size(); ++number) note(quads[number], number);
  std::vector<Quad> parts;
  for (std::size_t number = 0; number < quads.size(); ++number) {
    add_changed_parts(quads[number], number, parts);
  }
  return parts;
}

}  // namespace warpwatch::viz
