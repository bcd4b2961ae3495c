// Does a block race with another block, or an operation with one of another stream?
//
// Each block is compared with the footprints of the blocks before it and of the operations that no
// stream orders before its own, and then leaves its own.
#pragma once

#include <list>
#include <map>
#include <set>
#include <vector>

#include "analysis/checks/block_state.hpp"
#include "analysis/checks/checker.hpp"
#include "analysis/checks/races/footprint.hpp"
#include "analysis/checks/races/stream_order.hpp"

namespace warpwatch::analysis {

/// The rows of a region that a copy or memset covers, given one of its two sides.
std::vector<ByteRange> rows_of(const trace::Trace& trace, const trace::Operation& operation,
                               trace::Address start, std::uint64_t pitch);

class GlobalRaceCheck {
 public:
  GlobalRaceCheck(const trace::Trace& trace, Ledger& ledger)
      : trace_(trace), ledger_(ledger), streams_(trace) {}

  /// Checks a copy or memset at once.
  void begin(std::uint32_t operation);

  /// If the block's kernel uses signals, a conflict within the launch is no race yet: its region
  /// goes into `contended`.
  void add(const BlockSummary& block, std::set<trace::RegionId>& contended);

  /// Whether it conflicts with nothing so far. Only then may it be added.
  bool clears(const RepeatedBlock& block);
  void add(const RepeatedBlock& block);

  /// Takes the open launch for a repeat, which leaves no footprints. False if it has rivals.
  bool repeat(const std::set<trace::RegionId>& read, const std::set<trace::RegionId>& written);

  /// Whether the open launch has raced with another stream's work.
  bool has_met_other_streams() const { return has_met_other_streams_; }

  /// See Checker::lean_on.
  void lean_on(const RegionReader& memory);

 private:
  struct RegionFootprints {
    std::list<Footprint> footprints;
    /// The footprints that nothing orders before the open operation, and those of them that write.
    std::vector<Footprint*> rivals, writers;
    /// The latest repeats that read it and that wrote it.
    std::uint32_t repeat_read = trace::kNone, repeat_wrote = trace::kNone;
  };

  bool is_ordered(trace::RegionId region, std::uint32_t other);
  bool may_overlap_others() const;
  RegionFootprints& prepared(trace::RegionId region) {
    return prepared_[region] ? *prepared_[region] : prepare(region);
  }
  RegionFootprints& prepare(trace::RegionId region);
  void recall_values(trace::RegionId region, Footprint& footprint);
  void check_after_repeats(trace::RegionId region, AccessRole role, Line line);
  void add_copy(trace::Address start, std::uint64_t pitch, AccessRole role);
  Footprint& own_footprint(const StridedAccess& access);
  void report(const BlockSummary& block, const StridedAccess& access, Footprint& rival);
  trace::Witness witness(const Footprint& footprint, trace::Address byte) const;

  const trace::Trace& trace_;
  Ledger& ledger_;
  StreamOrder streams_;
  std::uint32_t operation_ = 0;
  std::map<trace::RegionId, RegionFootprints> regions_;
  /// By region: null unless its rivals have been listed for the open operation.
  std::vector<RegionFootprints*> prepared_;
  /// Launches that use signals, perhaps between one another.
  std::set<std::uint32_t> with_signals_;
  bool has_repeats_ = false, has_met_other_streams_ = false;
  RegionReader memory_;
};

}  // namespace warpwatch::analysis
