#include "analysis/time/explanation.hpp"

#include <algorithm>

#include "analysis/checks/costs/sectors.hpp"
#include "analysis/names.hpp"

namespace warpwatch::analysis {
namespace {

/// A part of a count is worth naming as the reason from this share on.
constexpr double kTellingShare = 0.4;

class Explainer {
 public:
  Explainer(const trace::Trace& trace, const KernelProfile& kernel,
            std::span<const trace::Counted> counts)
      : trace_(trace), kernel_(kernel), work_(kernel.work), counts_(counts) {}

  Explanation run() const {
    const Limit limit = kernel_.timing.limit;
    if (limit == Limit::kLaunch || limit == Limit::kDelay) return {};
    if (limit == Limit::kAtomics) {
      return {Reason::kPlain, line_of({Count::kAtomicQueue, Count::kRetryQueue}),
              work_[Count::kAtomicQueue] + work_[Count::kRetryQueue]};
    }
    Explanation own = within_sm(limit);
    const bool is_waste = own.reason == Reason::kScattered || own.reason == Reason::kIdleLanes ||
                          own.reason == Reason::kBankConflicts;
    if (!is_waste && 4 * kernel_.shape.blocks <= kH100.sms) return {Reason::kFewBlocks};
    return own;
  }

 private:
  Explanation within_sm(Limit limit) const {
    switch (limit) {
      case Limit::kL1:
        return in_l1();
      case Limit::kL2:
      case Limit::kDram:
        return beyond_l1();
      case Limit::kSharedMemory:
        return in_shared_memory();
      case Limit::kIssue:
      case Limit::kArithmetic:
        return in_arithmetic(limit);
      case Limit::kConstantMemory:
        return {Reason::kPlain, line_of({Count::kConstantTurns})};
      default:
        return {Reason::kPlain, line_of({Count::kWaitCycles})};
    }
  }

  Line line_of(std::initializer_list<Count> kinds) const {
    trace::Counted most;
    for (const trace::Counted& count : counts_) {
      if (count.amount > most.amount && std::ranges::count(kinds, count.what) > 0) most = count;
    }
    return most.line;
  }

  Explanation in_l1() const {
    const double passes = work_[Count::kL1Passes], extra = work_[Count::kExtraL1Passes];
    const double all = passes + work_[Count::kLocalPasses] + work_[Count::kSpillPasses];
    if (work_[Count::kSpillPasses] > kTellingShare * all) return {Reason::kSpills};
    if (work_[Count::kLocalPasses] > kTellingShare * all) {
      return {Reason::kOwnArrays, line_of({Count::kLocalPasses})};
    }
    if (extra > kTellingShare * all) {
      return {Reason::kScattered, line_of({Count::kExtraL1Passes}), passes / (passes - extra)};
    }
    return reuse();
  }

  Explanation beyond_l1() const {
    const double moved = kernel_.l2_bytes(), asked = work_[Count::kGlobalBytes];
    const Line line = line_of({Count::kExtraL2Reads, Count::kExtraL2Writes});
    if (line != 0 && asked < (1 - kTellingShare) * moved) {
      return {Reason::kScattered, line, moved / std::max(asked, 1.0)};
    }
    return reuse();
  }

  Explanation reuse() const {
    trace::Counted most;
    double bytes = 0;
    for (const trace::Counted& count : counts_) {
      if (count.what == Count::kArrayReads && count.amount >= most.amount) most = count;
      if (count.what == Count::kArrayBytes && count.region == most.region) {
        bytes = static_cast<double>(count.amount);
      }
    }
    const double times = static_cast<double>(most.amount) / std::max(bytes, 1.0);
    const Line line = line_of({Count::kGlobalBytes});
    if (times < 1.9) return {Reason::kStreaming, line};
    return {Reason::kFetchedAgain, line, times,
            array_at(trace_, kernel_.launch, trace::Address(most.region, 0)).name};
  }

  Explanation in_shared_memory() const {
    const double passes = work_[Count::kSharedPasses], extra = work_[Count::kExtraSharedPasses];
    const double all = passes + work_[Count::kSharedAtomicPasses] + work_[Count::kShuffles];
    if (work_[Count::kSharedAtomicPasses] > kTellingShare * all) {
      return {Reason::kSharedAtomics, line_of({Count::kSharedAtomicPasses})};
    }
    if (extra > kTellingShare * all) {
      return {Reason::kBankConflicts, line_of({Count::kExtraSharedPasses}),
              passes / (passes - extra)};
    }
    if (work_[Count::kShuffles] > kTellingShare * all) {
      return {Reason::kShuffles, line_of({Count::kShuffles})};
    }
    return {Reason::kPlain, line_of({Count::kSharedPasses})};
  }

  Explanation in_arithmetic(Limit limit) const {
    const double idle = work_[Count::kIdleInstructions] / work_[Count::kInstructions];
    if (idle > kTellingShare) {
      return {Reason::kIdleLanes, line_of({Count::kIdleInstructions}), 100 * idle};
    }
    if (limit == Limit::kIssue) return {Reason::kPlain, line_of({Count::kInstructions})};
    using Pipe = std::pair<Count, Reason>;
    const auto [busiest, reason] = std::ranges::max(
        {Pipe{Count::kFloatCycles, Reason::kPlain}, Pipe{Count::kIntegerCycles, Reason::kIntegers},
         Pipe{Count::kDoubleCycles, Reason::kDoubles},
         Pipe{Count::kSpecialCycles, Reason::kSpecialFunctions}},
        {}, [&](Pipe pipe) { return work_[pipe.first]; });
    return {reason, line_of({busiest})};
  }

  const trace::Trace& trace_;
  const KernelProfile& kernel_;
  const Work& work_;
  std::span<const trace::Counted> counts_;
};

}  // namespace

Explanation explain_limit(const trace::Trace& trace, const KernelProfile& kernel,
                          std::span<const trace::Counted> counts) {
  return Explainer(trace, kernel, counts).run();
}

}  // namespace warpwatch::analysis
