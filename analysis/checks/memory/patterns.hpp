// Does an access stay inside its array, and what does it cost? Both follow from its addresses
// alone, so they are worked out once for all events that share them.
#pragma once

#include <span>
#include <vector>

#include "analysis/checks/block_state.hpp"
#include "analysis/checks/costs/banks.hpp"
#include "analysis/checks/costs/sectors.hpp"

namespace warpwatch::analysis {

struct Pattern {
  /// What it was worked out for.
  trace::LaneMask mask = 0;
  std::uint8_t width = 0;
  bool is_load = false;

  /// Whether `check` has more to do than count.
  bool is_remarkable = false;
  /// Set by BlockAccesses: all its bytes of shared memory have been written.
  bool known_written = false;
  trace::LaneMask outside = 0, misaligned = 0;
  PassCount passes;
  SectorCount sectors;
  /// The lanes that are neither outside nor misaligned.
  std::uint32_t first_stride = 0, strides = 0;
};

class Patterns {
 public:
  explicit Patterns(const trace::Trace& trace) : trace_(trace) {}

  void start(const trace::BlockLog& piece);

  /// Adds the access to the counters, with its faults and costs.
  Pattern& check(BlockState& block, const trace::Site& site, const trace::WarpEvent& event) {
    Pattern& pattern = patterns_[event.addresses];
    if (pattern.mask != event.mask || pattern.width != site.width ||
        pattern.is_load != (site.kind == trace::SiteKind::kLoad)) {
      pattern = work_out(site, event);
    }
    trace::LineCounters& counters = block.ledger.counters(event.line);
    counters.shared_requests += pattern.passes.actual > 0 ? 1 : 0;
    counters.shared_passes += pattern.passes.actual;
    counters.global_requests += pattern.sectors.actual > 0 ? 1 : 0;
    counters.global_sectors += pattern.sectors.actual;
    if (pattern.is_remarkable) remark(block, pattern, event);
    return pattern;
  }

  /// For bytes that are no load's or store's. Gives whether they can be checked for races.
  bool check_range(BlockState& block, const trace::WarpEvent& event, const Stride& place,
                   std::uint32_t bytes, trace::Action action) const;

  /// They last until the next piece.
  const Stride& stride(std::uint32_t index) const { return strides_[index]; }

 private:
  Pattern work_out(const trace::Site& site, const trace::WarpEvent& event);
  void split(const trace::WarpEvent& event, trace::LaneMask lanes);
  bool is_inside(trace::Address address, std::uint32_t width) const;
  bool is_sound(const Stride& stride, std::uint32_t width) const;
  void count_costs(Pattern& pattern, const trace::WarpEvent& event) const;
  void remark(BlockState& block, const Pattern& pattern, const trace::WarpEvent& event) const;
  void report_outside(BlockState& block, trace::LaneMask lanes,
                      const trace::WarpEvent& event) const;
  void report_bank_conflict(BlockState& block, PassCount passes,
                            const trace::WarpEvent& event) const;
  trace::Witness witness(const BlockState& block, const trace::WarpEvent& event,
                         trace::LaneMask lanes) const;

  const trace::Trace& trace_;
  const trace::BlockLog* log_ = nullptr;
  /// Parallel to the log's addresses.
  std::vector<Pattern> patterns_;
  std::vector<Stride> strides_;
};

}  // namespace warpwatch::analysis
