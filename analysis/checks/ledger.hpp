// Collects what the checks find, folding repeats.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "trace/finding.hpp"

namespace warpwatch::analysis {

/// What repeats have in common: kind, cause and the one or two lines at fault. Races and reads of
/// unwritten cells fold across causes, and keep the example whose fix also mends the others.
struct Topic {
  trace::FindingKind kind;
  trace::Cause cause = trace::Cause::kPlain;
  Line line = 0, other_line = line;
  /// The emulator's checks do not know the host's lines, so their calls are told apart by this.
  trace::CallId call = trace::kNone;
};

struct Amount {
  std::uint64_t count = 1, actual = 0, best = 0;
};

class Ledger {
 public:
  /// `fill` gives a new finding its evidence. It is not called for a mere repeat.
  template <typename Fill>
  void add(const Topic& topic, Amount amount, Fill fill) {
    if (trace::Finding* finding = count(topic, amount)) fill(*finding);
  }
  void add(const trace::Finding& finding);
  void add(const trace::Gap& gap);
  void add(const trace::Tally& tally);

  trace::LineCounters& counters(Line line) {
    if (recent_ >= tally_.lines.size() || tally_.lines[recent_].line != line) find_counters(line);
    return tally_.lines[recent_];
  }
  void count_block(std::uint64_t events_dropped);

  /// Rises whenever a finding gets new evidence.
  std::uint64_t news() const { return news_; }
  const trace::Tally& tally() const { return tally_; }

 private:
  /// Gives the finding if it needs evidence.
  trace::Finding* count(const Topic& topic, Amount amount);
  void find_counters(Line line);

  trace::Tally tally_;
  /// Parallel to the findings.
  std::vector<Topic> topics_;
  std::size_t recent_ = 0, recent_topic_ = 0;
  std::uint64_t news_ = 0;
};

/// It has no gap, and no finding of another kind.
bool has_only_costs(const trace::Tally& tally);
/// What a ledger has gained since it was `before`. Gaps are left out.
trace::Tally gained(const trace::Tally& now, const trace::Tally& before);

constexpr bool is_race(trace::FindingKind kind) {
  using enum trace::FindingKind;
  return kind == kSharedRace || kind == kGlobalRace || kind == kSameValueRace;
}

}  // namespace warpwatch::analysis
