// Where each warp of one block stands after any number of the block's events.
#pragma once

#include <optional>
#include <vector>

#include "analysis/models/barrier_rounds.hpp"
#include "analysis/models/shared_history.hpp"

namespace warpwatch::viz {

enum class WarpPhase : std::uint8_t { kNotStarted, kRunning, kWaiting, kExited };

/// A warp's state from one event on.
struct WarpStop {
  trace::EventIndex from = 0;
  WarpPhase phase = WarpPhase::kNotStarted;
  trace::SiteKind kind = trace::SiteKind::kEntry;
  Line line = 0;
  trace::LaneMask mask = 0;
  /// The cycles that it has waited before this.
  std::uint64_t waited = 0;
};

struct BarrierModel {
  /// Shows that shared array if the block writes it, and else the most telling.
  BarrierModel(const trace::Trace& of, const trace::BlockLog& log,
               trace::RegionId region = trace::kNone);

  int warp_count() const { return static_cast<int>(stops.size()); }
  /// `events` counts those that are done, here and below.
  std::size_t stop_index(int warp, std::size_t events) const;
  const WarpStop& stop(int warp, std::size_t events) const {
    return stops[warp][stop_index(warp, events)];
  }
  std::uint64_t clock(std::size_t events) const {
    return events == 0 ? 0 : block.events[events - 1].clock;
  }
  /// The round on the stage. There must be one.
  std::size_t round_at(std::size_t events) const;
  /// From 0 at the previous barrier to 1 at this round's, and on to 2 at the next.
  float progress(int warp, std::size_t round, std::size_t events) const;
  /// The lines at which a round's warps wait, rising. More than one is a fault of the program.
  std::vector<int> lines_of(const analysis::BarrierRound& round) const;
  std::uint64_t waited(int warp, std::size_t events) const;
  /// How many reads of the shown array have come too early.
  std::size_t early_reads(std::size_t events) const;
  bool has_overwritten_read() const;

  const trace::Trace& trace;
  const trace::BlockLog& block;
  std::vector<analysis::BarrierRound> rounds;
  std::optional<analysis::SharedHistory> array;
  /// For each warp. A barrier opens once for all, so every release counts from the first.
  std::vector<std::vector<WarpStop>> stops;
  /// The events that are done at each step of the view.
  std::vector<std::size_t> steps;

 private:
  void add_stops();

  /// The event from which each round is on the stage.
  std::vector<std::size_t> entrances_;
};

}  // namespace warpwatch::viz
