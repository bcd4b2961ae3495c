// What barriers and `__syncwarp` order within one block. Lockstep orders nothing.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::analysis {

inline constexpr int kMostWarps = 32;
template <typename T>
using PerWarp = std::array<T, kMostWarps>;

/// A thread at one of its events.
struct Point {
  std::uint32_t thread = 0;
  trace::EventIndex event = 0;

  trace::WarpIndex warp() const { return thread / trace::kWarpSize; }
  int lane() const { return static_cast<int>(thread % trace::kWarpSize); }
  bool operator==(const Point&) const = default;
};

/// Lanes of a warp at one event.
struct Party {
  trace::EventIndex event = 0;
  trace::LaneMask lanes = 0;
  trace::WarpIndex warp = 0;

  bool has(Point point) const {
    return warp == point.warp() && trace::has_lane(lanes, point.lane());
  }
};

/// One round of a split barrier. Whoever has waited for it comes after all who arrived in it, or
/// in an earlier round of the same barrier.
struct Phase {
  std::uint32_t barrier = 0, number = 0;

  bool includes(Phase other) const { return barrier == other.barrier && number >= other.number; }
  bool operator==(const Phase&) const = default;
};

class BlockOrder {
 public:
  /// A barrier of all live threads opened at this event. Threads that exited count as having come.
  void add_barrier(trace::EventIndex release) { barriers_.push_back(release); }
  /// Only these threads waited for each other. Their events rise.
  void add_meeting(std::span<const Party> parties);
  void add_fence(Party party, trace::Scope scope);

  /// A number for `Phase::barrier`.
  std::uint32_t add_split_barrier() { return split_barriers_++; }
  void add_arrival(Party party, Phase phase) { add_half({party, phase, false}); }
  void add_wait(Party party, Phase phase) { add_half({party, phase, true}); }
  void add_cluster_event(Party party, bool waits);

  /// The stretches between barriers are numbered from 0.
  std::uint32_t interval(trace::EventIndex event) const;
  bool before(Point a, Point b) const;
  /// Whether a wait for the phase, later than `since`, is before `b`.
  bool ends_before(Phase phase, trace::EventIndex since, Point b) const;
  /// How often a thread has arrived at the cluster's barrier, and how often its wait has ended.
  std::uint32_t cluster_arrivals(Point point) const {
    return count_before(cluster_arrivals_, point);
  }
  std::uint32_t cluster_waits(Point point) const { return count_before(cluster_waits_, point); }
  /// Of the thread that has waited most.
  std::uint32_t most_cluster_waits() const { return most_cluster_waits_; }
  /// Whether `a` is before a fence that is before `b`.
  bool fenced_before(Point a, Point b, trace::Scope scope) const;
  bool has_fence_before(trace::EventIndex event) const { return first_fence_ < event; }
  bool has_meetings(trace::WarpIndex warp) const { return !meetings_of(warp).empty(); }

 private:
  struct Meeting {
    std::uint32_t first_party = 0, parties = 0;
    trace::EventIndex last_event = 0;
  };
  struct Fence {
    Party party;
    trace::Scope scope;
  };

  /// An arrival at a split barrier, or a wait that ended.
  struct Half {
    Party party;
    Phase phase;
    bool waits = false;
  };
  /// By thread.
  using Events = std::vector<std::vector<trace::EventIndex>>;

  static std::uint32_t count_before(const Events& events, Point point);
  void add_half(Half half);
  bool waits_itself(Phase phase, trace::EventIndex since, Point b) const;
  bool hands_over_directly(Point a, Point b) const;
  std::span<const Meeting> meetings_of(trace::WarpIndex warp) const;
  bool met_between(Point a, Point b) const;

  std::vector<trace::EventIndex> barriers_;
  std::vector<Party> parties_;
  std::vector<Meeting> meetings_;
  std::vector<std::vector<Meeting>> meetings_by_warp_;
  bool warps_meet_ = false;
  std::vector<std::vector<Fence>> fences_by_warp_;
  trace::EventIndex first_fence_ = trace::kNone;
  std::uint32_t split_barriers_ = 0, most_cluster_waits_ = 0;
  std::vector<Half> halves_;
  std::vector<std::vector<Half>> halves_by_warp_;
  Events cluster_arrivals_, cluster_waits_;
};

}  // namespace warpwatch::analysis
