#include "analysis/checks/ledger.hpp"

#include <array>

namespace warpwatch::analysis {
namespace {

using trace::Finding;
using trace::FindingKind;

constexpr std::array kCounters = {
    &trace::LineCounters::shared_requests, &trace::LineCounters::shared_passes,
    &trace::LineCounters::global_requests, &trace::LineCounters::global_sectors,
    &trace::LineCounters::branches,        &trace::LineCounters::divergent_branches};

bool folds(const Topic& a, const Topic& b) {
  const bool any_cause = is_race(a.kind) || a.kind == FindingKind::kToleratedRace ||
                         a.kind == FindingKind::kUninitializedRead;
  return a.kind == b.kind && (any_cause || a.cause == b.cause) && a.call == b.call &&
         std::minmax(a.line, a.other_line) == std::minmax(b.line, b.other_line);
}

Topic topic_of(const Finding& finding) {
  Topic topic{finding.kind, finding.cause, finding.witnesses[0].line};
  const bool has_second = finding.witnesses.size() > 1;
  if (has_second && finding.witnesses[1].blamed) topic.other_line = finding.witnesses[1].line;
  const bool is_of_a_call = finding.kind == FindingKind::kUnwrittenResult ||
                            finding.kind == FindingKind::kUninitializedRead;
  if (is_of_a_call && topic.line == 0) {
    topic.call = finding.witnesses[0].call;
  }
  return topic;
}

}  // namespace

Finding* Ledger::count(const Topic& topic, Amount amount) {
  const auto folds_with = [&](const Topic& known) { return folds(known, topic); };
  if (recent_topic_ >= topics_.size() || !folds_with(topics_[recent_topic_])) {
    recent_topic_ = std::ranges::find_if(topics_, folds_with) - topics_.begin();
  }
  const std::size_t index = recent_topic_;
  const bool is_new = index == topics_.size();
  if (is_new) {
    topics_.push_back(topic);
    tally_.findings.push_back({.kind = topic.kind, .cause = topic.cause, .count = 0});
  }
  Finding& finding = tally_.findings[index];
  finding.count += amount.count;
  // Only a cost's figures are sums.
  if (is_new || row_of(finding.kind).severity == trace::Severity::kCost) {
    finding.actual += amount.actual;
    finding.best += amount.best;
  }
  // A later cause has a fix that also mends the earlier ones, so its example is the one to keep.
  if (!is_new && topic.cause <= finding.cause) return nullptr;
  finding.cause = topic.cause;
  ++news_;
  return &finding;
}

void Ledger::add(const Finding& finding) {
  add(topic_of(finding), {finding.count, finding.actual, finding.best}, [&](Finding& entry) {
    entry.witnesses = finding.witnesses;
    entry.detail = finding.detail;
    entry.as_written = finding.as_written;
  });
}

void Ledger::add(const trace::Gap& gap) {
  const auto place = std::ranges::lower_bound(tally_.gaps, gap);
  if (place == tally_.gaps.end() || *place != gap) tally_.gaps.insert(place, gap);
}

void Ledger::add(const trace::Tally& tally) {
  tally_.blocks += tally.blocks;
  tally_.repeats += tally.repeats;
  tally_.repeated_blocks += tally.repeated_blocks;
  tally_.events_dropped += tally.events_dropped;
  for (const Finding& finding : tally.findings) add(finding);
  for (const trace::Gap& gap : tally.gaps) add(gap);
  for (const trace::LineCounters& more : tally.lines) {
    trace::LineCounters& sum = counters(more.line);
    for (const auto counter : kCounters) sum.*counter += more.*counter;
  }
}

void Ledger::count_block(std::uint64_t events_dropped) {
  ++tally_.blocks;
  tally_.events_dropped += events_dropped;
}

void Ledger::find_counters(Line line) {
  const auto place = std::ranges::lower_bound(tally_.lines, line, {}, &trace::LineCounters::line);
  recent_ = place - tally_.lines.begin();
  if (place == tally_.lines.end() || place->line != line) tally_.lines.insert(place, {line});
}

bool has_only_costs(const trace::Tally& tally) {
  return tally.gaps.empty() && std::ranges::all_of(tally.findings, [](const Finding& finding) {
           return row_of(finding.kind).severity == trace::Severity::kCost;
         });
}

trace::Tally gained(const trace::Tally& now, const trace::Tally& before) {
  trace::Tally gain{.blocks = now.blocks - before.blocks,
                    .findings = now.findings,
                    .lines = now.lines,
                    .repeated_blocks = now.repeated_blocks - before.repeated_blocks};
  for (std::size_t at = 0; at < before.findings.size(); ++at) {
    for (const auto amount : {&Finding::count, &Finding::actual, &Finding::best}) {
      gain.findings[at].*amount -= before.findings[at].*amount;
    }
  }
  std::erase_if(gain.findings, [](const Finding& finding) { return finding.count == 0; });
  for (const trace::LineCounters& old : before.lines) {
    trace::LineCounters& line =
        *std::ranges::lower_bound(gain.lines, old.line, {}, &trace::LineCounters::line);
    for (const auto counter : kCounters) line.*counter -= old.*counter;
  }
  return gain;
}

}  // namespace warpwatch::analysis
