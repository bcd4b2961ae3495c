#include "analysis/verdict.hpp"

#include <algorithm>

namespace warpwatch::analysis {
namespace {

using trace::FindingKind;

bool is_proven(const trace::Finding& finding) { return finding.cause != trace::Cause::kTimeLimit; }

bool has_kind(const Analysis& analysis, std::initializer_list<FindingKind> kinds) {
  return std::ranges::any_of(analysis.findings, [&](const trace::Finding& finding) {
    return is_proven(finding) && std::ranges::find(kinds, finding.kind) != kinds.end();
  });
}

/// A program whose time ran out may only have needed more.
bool ran_its_course(const trace::Trace& trace) {
  return !trace.outcome.was_cut_short() && trace.outcome.ending != trace::Ending::kTimedOut;
}

bool leaves_questions_open(const trace::Trace& trace, const Coverage& coverage) {
  // A query that was left out may be what ordered two streams.
  const bool lost_stream_order =
      trace.left_out.host_calls > 0 && trace.checked.blocks == 0 && trace.streams.size() > 1;
  const auto is_particular = [](const trace::Gap& gap) {
    // No GPU run shows the host's accesses, so that gap says nothing of this program.
    return gap.kind != trace::GapKind::kHostAccesses;
  };
  return std::ranges::any_of(coverage.gaps, is_particular) || !ran_its_course(trace) ||
         lost_stream_order || std::ranges::count(trace.reruns, trace::Rerun::kAsWrittenFailed) > 0;
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  constexpr std::string_view kNames[] = {"no_race_found",       "right_by_luck",    "wrong",
                                         "undefined_behaviour", "correct_but_slow", "not_checked"};
  return kNames[static_cast<std::size_t>(verdict)];
}

Answer judge_answer(const trace::Trace& trace, const Yardstick& yardstick) {
  if (!ran_its_course(trace)) return Answer::kUnknown;
  if (!trace.outcome.succeeded()) return Answer::kWrong;
  if (yardstick.checks_itself) return Answer::kRight;
  if (!yardstick.clean_run || !yardstick.clean_run->outcome.succeeded()) return Answer::kUnknown;
  const std::string& expected = yardstick.clean_run->outcome.standard_output;
  if (trace.outcome.standard_output != expected) return Answer::kWrong;
  return expected.empty() ? Answer::kUnknown : Answer::kRight;
}

Verdict judge(const trace::Trace& trace, const Analysis& analysis, const Yardstick& yardstick) {
  using enum FindingKind;
  // Whatever such a run printed, the language promises nothing about it.
  if (has_kind(analysis, {kOutOfBounds, kMisaligned, kBarrierDivergence, kBadWarpMask})) {
    return Verdict::kUndefinedBehaviour;
  }
  const Answer answer = judge_answer(trace, yardstick);
  if (answer == Answer::kWrong ||
      has_kind(analysis, {kLaunchError, kRuntimeError, kHang, kCrash})) {
    return Verdict::kWrong;
  }
  if (std::ranges::any_of(analysis.findings, [](const trace::Finding& finding) {
        return finding.is_error() && is_proven(finding);
      })) {
    return answer == Answer::kRight ? Verdict::kRightByLuck : Verdict::kUndefinedBehaviour;
  }
  if (leaves_questions_open(trace, analysis.coverage)) return Verdict::kNotChecked;
  const bool has_cost = std::ranges::any_of(analysis.findings, [](const trace::Finding& finding) {
    return row_of(finding.kind).severity == trace::Severity::kCost;
  });
  if (answer == Answer::kRight && has_cost) return Verdict::kCorrectButSlow;
  const Coverage& coverage = analysis.coverage;
  const bool saw_nothing = coverage.sampled() && coverage.blocks_checked == 0;
  const bool saw_part =
      (coverage.events_dropped > 0 && !coverage.screened()) || !coverage.gaps.empty();
  return saw_nothing || saw_part ? Verdict::kNotChecked : Verdict::kNoRaceFound;
}

}  // namespace warpwatch::analysis
