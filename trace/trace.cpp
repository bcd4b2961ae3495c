#include "trace/trace.hpp"

namespace warpwatch::trace {

std::vector<Region> unmapped_regions() {
  return {{.space = Space::kGlobal}, {.space = Space::kShared}, {.space = Space::kConstant}};
}

std::uint32_t Site::plane_count() const {
  switch (kind) {
    case SiteKind::kLoad:
    case SiteKind::kStore:
      return value_words();
    case SiteKind::kAtomic:
      return 2 * value_words();
    case SiteKind::kWarpSync:
      return 1;
    case SiteKind::kVote:
      return 3;
    case SiteKind::kShuffle:
      return 4;
    default:
      return 0;
  }
}

}  // namespace warpwatch::trace
