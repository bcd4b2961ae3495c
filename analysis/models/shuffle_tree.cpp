// A shuffle's event tells what each lane offered and received, but not what it did next. A run of
// shuffles counts as a fold only where the values prove it: each lane's next offer is its last
// one, the one received, or their sum.
#include <algorithm>
#include <bit>

#include "analysis/models/merge_tree.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Scalar;
using trace::SiteKind;
using trace::WarpPlane;

constexpr std::size_t kMostShuffles = 6;

std::uint32_t sum(std::uint32_t a, std::uint32_t b, Scalar scalar) {
  if (scalar != Scalar::kFloat) return a + b;
  return std::bit_cast<std::uint32_t>(std::bit_cast<float>(a) + std::bit_cast<float>(b));
}

class ShuffleRun {
 public:
  ShuffleRun(const trace::Trace& trace, const trace::BlockLog& block, trace::WarpIndex warp,
             trace::EventIndex around)
      : block_(block) {
    for (trace::EventIndex index = 0; index < block.events.size(); ++index) {
      const trace::WarpEvent& event = block.events[index];
      const trace::Site& site = trace.site(event);
      const bool is_shuffle = site.kind == SiteKind::kShuffle;
      if (event.warp != warp || (!is_shuffle && !site.is_access())) continue;
      if (!shuffles_.empty() && (!is_shuffle || shuffles_.size() == kMostShuffles)) {
        if (shuffles_.back() >= around) {
          if (site.kind == SiteKind::kStore && site.width == 4) store_ = &event;
          break;
        }
        shuffles_.clear();
      }
      if (is_shuffle) shuffles_.push_back(index);
      if (site.kind == SiteKind::kLoad && site.scalar == Scalar::kFloat) scalar_ = Scalar::kFloat;
    }
  }

  std::optional<MergeTree> build() {
    if (shuffles_.empty()) return {};
    const Scalar other = scalar_ == Scalar::kFloat ? Scalar::kSigned : Scalar::kFloat;
    if (!folds(scalar_) && folds(other)) scalar_ = other;
    MergeTree tree{.block = &block_};
    tree.leaves = texts(plane(0, WarpPlane::kInput), event(0).mask);
    for (std::size_t i = 0; i < shuffles_.size(); ++i) {
      tree.rounds.push_back(round(i, folds(scalar_)));
    }
    trace_root(tree);
    return tree;
  }

 private:
  const trace::WarpEvent& event(std::size_t i) const { return block_.events[shuffles_[i]]; }
  const trace::Plane& plane(std::size_t i, WarpPlane which) const {
    return block_.plane(event(i), which);
  }

  /// The lanes in which `next` follows from a shuffle's values.
  trace::LaneMask following(std::size_t i, const trace::Plane& next, Scalar scalar) const {
    trace::LaneMask lanes = 0;
    for (const int lane : trace::Lanes{event(i).mask}) {
      const std::uint32_t own = plane(i, WarpPlane::kInput)[lane];
      const std::uint32_t got = plane(i, WarpPlane::kResult)[lane];
      if (next[lane] == own || next[lane] == got || next[lane] == sum(own, got, scalar)) {
        lanes |= trace::lane_bit(lane);
      }
    }
    return lanes;
  }

  bool folds(Scalar scalar) const {
    bool changes = false;
    for (std::size_t i = 0; i + 1 < shuffles_.size(); ++i) {
      const trace::Plane& next = plane(i + 1, WarpPlane::kInput);
      if ((event(i + 1).mask & ~following(i, next, scalar)) != 0) return false;
      changes |= next != plane(i, WarpPlane::kInput) && next != plane(i, WarpPlane::kResult);
    }
    return changes;
  }

  std::vector<std::optional<std::string>> texts(const trace::Plane& words,
                                                trace::LaneMask lanes) const {
    std::vector<std::optional<std::string>> values(trace::kWarpSize);
    for (const int lane : trace::Lanes{lanes}) values[lane] = format_value(words[lane], scalar_, 4);
    return values;
  }

  std::vector<std::optional<std::string>> values_after(std::size_t i, bool folding) const {
    if (!folding) return texts(plane(i, WarpPlane::kResult), event(i).mask);
    if (i + 1 < shuffles_.size()) return texts(plane(i + 1, WarpPlane::kInput), event(i + 1).mask);
    if (!store_) return texts({}, 0);
    const trace::Plane& stored = block_.planes[store_->planes];
    return texts(stored, store_->mask & following(i, stored, scalar_));
  }

  MergeRound round(std::size_t i, bool folding) const {
    const trace::LaneMask callers = event(i).mask;
    MergeRound made{.values = values_after(i, folding),
                    .keeps_own = folding,
                    .threads = trace::lane_count(callers),
                    .warps = {event(i).warp},
                    .last_event = shuffles_[i]};
    for (const int lane : trace::Lanes{callers}) {
      const int from = static_cast<int>(plane(i, WarpPlane::kSourceLane)[lane] % trace::kWarpSize);
      const trace::LaneMask named = plane(i, WarpPlane::kMemberMask)[lane];
      const bool defined = trace::has_lane(named, lane) && trace::has_lane(named, from);
      made.merges.push_back({{&block_, shuffles_[i], lane},
                             from,
                             lane,
                             format_value(plane(i, WarpPlane::kResult)[lane], scalar_, 4),
                             defined ? Flaw::kNone : Flaw::kOutside});
    }
    return made;
  }

  const trace::BlockLog& block_;
  std::vector<trace::EventIndex> shuffles_;
  /// The store that ends the run, which may hold its result.
  const trace::WarpEvent* store_ = nullptr;
  Scalar scalar_ = Scalar::kSigned;
};

}  // namespace

std::optional<MergeTree> find_shuffle_tree(const trace::Trace& trace, const trace::BlockLog& block,
                                           trace::WarpIndex warp, trace::EventIndex around) {
  return ShuffleRun(trace, block, warp, around).build();
}

}  // namespace warpwatch::analysis
