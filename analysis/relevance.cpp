#include "analysis/relevance.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <span>

#include "analysis/analysis.hpp"
#include "analysis/checks/costs/divergence.hpp"
#include "source/code.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Cause;
using trace::Finding;
using trace::FindingKind;
using trace::Witness;

bool follows_from_race(const Finding& finding, const Finding& race) {
  if (finding.kind == FindingKind::kSameValueRace) return lines_of(finding) == lines_of(race);
  // Whether a read that races finds its cell still unwritten is a matter of luck.
  const Witness& reader = finding.witnesses[0];
  return finding.kind == FindingKind::kUninitializedRead && finding.cause != Cause::kWriterExited &&
         std::ranges::any_of(race.witnesses, [&](const Witness& witness) {
           return witness.line == reader.line && witness.action != trace::Action::kWrite &&
                  witness.address.region() == reader.address.region();
         });
}

/// A copy that failed leaves its array unwritten, and a program that checks for errors aborts.
bool follows_from_failed_call(const trace::Trace& trace, const Finding& finding,
                              const Finding& failure) {
  const Witness &subject = finding.witnesses[0], &failed = failure.witnesses[0];
  if (finding.kind == FindingKind::kCrash) {
    return finding.cause == Cause::kAbort && failed.call != trace::kNone &&
           subject.line == failed.line;
  }
  if (finding.kind != FindingKind::kUninitializedRead || !subject.is_thread()) return false;
  // The same line may have failed for other arrays too.
  return std::any_of(trace.calls.begin(), trace.calls.begin() + trace.launches[subject.launch].call,
                     [&](const trace::HostCall& call) {
                       return call.line == failed.line &&
                              std::ranges::any_of(
                                  call.pointers, [&](const trace::Pointer& pointer) {
                                    return pointer.address.region() == subject.address.region();
                                  });
                     });
}

/// Whether another finding tells the same fault better.
bool follows_from(const trace::Trace& trace, const Finding& finding, const Finding& other) {
  if (!other.is_error() || &other == &finding) return false;
  // Any error may be why a result is missing, or why a thread missed a barrier.
  if (finding.kind == FindingKind::kUnwrittenResult || finding.kind == FindingKind::kLostResult ||
      finding.kind == FindingKind::kFragileBarrier) {
    return true;
  }
  if (finding.kind == FindingKind::kCrash && finding.cause == Cause::kAbort &&
      !trace.outcome.device_fault.empty()) {
    return true;
  }
  if (finding.mistake.line != 0 && finding.mistake == other.mistake) {
    const auto rank = [](const Finding& each) {
      return std::pair(each.kind != FindingKind::kRuntimeError, &each);
    };
    return rank(other) < rank(finding);
  }
  if (other.kind == FindingKind::kRuntimeError) {
    return follows_from_failed_call(trace, finding, other);
  }
  return (is_race(other.kind) || other.kind == FindingKind::kAsyncHazard) &&
         follows_from_race(finding, other);
}

/// Filling a padded tile in order costs a pass here and there, which is the price of the padding.
bool is_price_of_padding(const trace::Trace& trace, const Finding& conflict) {
  const std::vector<std::uint32_t>& shape = trace.region(conflict.witnesses[0].address).shape;
  return shape.size() > 1 && shape.back() % 2 == 1 && conflict.actual <= 2 * conflict.best;
}

/// A line that compares with a size that the kernel was given, and picks no lanes by their number.
bool is_bounds_check(const trace::Trace& trace, const Witness& split) {
  if (!split.is_thread()) return false;
  const std::vector<trace::Parameter>& parameters =
      trace.kernels[trace.launches[split.launch].kernel].parameters;
  const source::Code code(trace.source.text_of(split.line));
  bool compares = false;
  for (source::Code::Position at = 0; at < code.size(); ++at) {
    if (code.is_any(at, {"%", "for", "while"})) return false;
    const auto parameter = std::ranges::find(parameters, code[at].text, &trace::Parameter::name);
    compares |= parameter != parameters.end() && parameter->type.scalar != trace::Scalar::kFloat &&
                parameter->type.scalar != trace::Scalar::kPointer &&
                code.is_any(at - 1, {"<", "<=", ">", ">="});
  }
  return compares;
}

/// The rounds of an unrolled reduction in one warp all lack the same thing, so they become one
/// finding.
void join_unrolled_rounds(std::vector<Finding>& findings) {
  constexpr std::ptrdiff_t kFewestRounds = 3;
  const auto is_in_warp = [](const Finding& race) {
    return race.kind == FindingKind::kSharedRace && race.cause == Cause::kWithinWarp &&
           race.witnesses.size() == 2;
  };
  // A round is a line whose lanes read what its other lanes write.
  std::set<Line> rounds;
  for (const Finding& race : findings) {
    if (is_in_warp(race) && race.witnesses[0].action == trace::Action::kRead &&
        lines_of(race).size() == 1) {
      rounds.insert(race.witnesses[0].line);
    }
  }
  for (std::size_t at = 0; at < findings.size(); ++at) {
    Finding first = findings[at];
    const auto is_a_round = [&](const Finding& race) {
      const Witness &one = race.witnesses[0], &other = first.witnesses[0];
      return is_in_warp(race) && rounds.contains(one.line) &&
             rounds.contains(race.witnesses[1].line) && one.launch == other.launch &&
             one.address.region() == other.address.region();
    };
    if (!is_a_round(first) || std::ranges::count_if(findings, is_a_round) < kFewestRounds) continue;
    const auto rest =
        std::stable_partition(findings.begin() + at + 1, findings.end(), std::not_fn(is_a_round));
    for (const Finding& round : std::span(rest, findings.end())) {
      first.count += round.count;
      for (const Witness& witness : round.witnesses) {
        if (std::ranges::count(first.witnesses, witness.line, &Witness::line) == 0) {
          first.witnesses.push_back(witness);
        }
      }
    }
    findings.erase(rest, findings.end());
    findings[at] = std::move(first);
  }
}

bool is_slight(const trace::Trace& trace, const trace::Tally& tally, const Finding& finding) {
  if (finding.kind == FindingKind::kFirstNan) return finding.cause != Cause::kPlain;
  if (finding.kind == FindingKind::kBankConflict) return is_price_of_padding(trace, finding);
  if (finding.kind != FindingKind::kDivergence) return false;
  if (finding.cause == Cause::kIdleLanes && is_bounds_check(trace, finding.witnesses[0])) {
    return true;
  }
  const auto line =
      std::ranges::find(tally.lines, finding.witnesses[0].line, &trace::LineCounters::line);
  return line == tally.lines.end() || !is_worth_noting(finding, *line);
}

}  // namespace

std::vector<Finding> worth_showing(const trace::Trace& trace, const trace::Tally& tally) {
  std::vector<Finding> findings;
  for (const Finding& finding : tally.findings) {
    const auto explains_it = [&](const Finding& other) {
      return follows_from(trace, finding, other);
    };
    if (!is_slight(trace, tally, finding) && std::ranges::none_of(tally.findings, explains_it)) {
      findings.push_back(finding);
    }
  }
  // Causes before their effects: a failed call or a stray barrier explains what follows it.
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    const bool is_root = finding.kind == FindingKind::kLaunchError ||
                         finding.kind == FindingKind::kRuntimeError ||
                         finding.kind == FindingKind::kBarrierDivergence;
    // Two warps that race are easier to believe in than two lanes of one.
    return std::tuple(row_of(finding.kind).severity, !is_root, finding.kind,
                      finding.cause == Cause::kWithinWarp, lines_of(finding));
  });
  join_unrolled_rounds(findings);
  return findings;
}

}  // namespace warpwatch::analysis
