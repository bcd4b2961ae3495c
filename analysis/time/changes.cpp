#include "analysis/time/changes.hpp"

#include <algorithm>
#include <functional>

namespace warpwatch::analysis {
namespace {

/// A figure of a kernel, and the cycles for which it keeps some part of the GPU busy.
struct Burden {
  std::string_view name;
  double amount = 0, cycles = 0;
};

/// The cycles are those of a GPU that is filled, so that idle SMs are a burden of their own.
std::vector<Burden> burdens_of(const KernelProfile& kernel) {
  using enum Count;
  const Work& work = kernel.work;
  const Timing& timing = kernel.timing;
  const double sms = std::min(kernel.shape.blocks, kH100.sms);
  const auto passes = [&](std::string_view name, double amount) {
    return Burden{name, amount, amount / sms};
  };
  const auto slots = [&](std::string_view name, double amount) {
    return Burden{name, amount, amount / sms / kH100.schedulers};
  };
  const double waits = std::max(timing[Limit::kLatency], timing[Limit::kBarriers]);
  return {
      {"sms", sms, timing.cycles * (1 - sms / kH100.sms)},
      passes("scattered-passes", work[kExtraL1Passes]),
      {"global-bytes", work[kGlobalBytes], (work[kL1Passes] - work[kExtraL1Passes]) / sms},
      passes("bank-conflict-passes", work[kExtraSharedPasses]),
      passes("shared-passes", work[kSharedPasses] - work[kExtraSharedPasses]),
      passes("shared-atomic-passes", work[kSharedAtomicPasses]),
      passes("shuffles", work[kShuffles]),
      passes("local-passes", work[kLocalPasses] + work[kSpillPasses]),
      slots("idle-instructions", work[kIdleInstructions]),
      {"instructions", work[kInstructions],
       (work[kInstructions] - work[kIdleInstructions]) / sms / kH100.schedulers},
      slots("double-cycles", work[kDoubleCycles]),
      slots("special-cycles", work[kSpecialCycles]),
      {"constant-turns", work[kConstantTurns], timing[Limit::kConstantMemory]},
      {"l2-bytes", kernel.l2_bytes(), timing[Limit::kL2]},
      {"dram-bytes", timing.dram_bytes, timing[Limit::kDram]},
      {"atomic-turns", work[kAtomicQueue] + work[kRetryQueue], timing[Limit::kAtomics]},
      {"blocks", kernel.shape.blocks, timing[Limit::kBlockLaunch]},
      {"waiting-cycles", waits, waits / 2},
  };
}

bool are_within(double one, double other, double factor) {
  return one <= factor * other && other <= factor * one;
}

}  // namespace

bool are_as_fast(const KernelProfile& one, const KernelProfile& other) {
  return are_within(one.nanoseconds, other.nanoseconds, 1.05);
}

std::vector<Change> find_changes(const KernelProfile& before, const KernelProfile& after) {
  constexpr std::size_t kMostChanges = 3;
  if (!before.is_known() || !after.is_known() || are_as_fast(before, after)) return {};
  const double sign = before.nanoseconds > after.nanoseconds ? 1 : -1;
  // A measured gain that the model does not see is left unexplained.
  const double gained = sign * (before.timing.cycles - after.timing.cycles);
  if (gained <= 0) return {};

  const std::vector<Burden> old = burdens_of(before), now = burdens_of(after);
  std::multimap<double, Change, std::greater<>> by_weight;
  for (std::size_t at = 0; at < old.size(); ++at) {
    // A count that is spread over more SMs takes fewer cycles, and has not fallen for that.
    const bool fell = old[at].name == "sms" || sign * (old[at].amount - now[at].amount) > 0;
    const double weight = sign * (old[at].cycles - now[at].cycles);
    if (fell && weight > gained / 5 && !are_within(old[at].amount, now[at].amount, 1.1)) {
      by_weight.emplace(weight, Change{old[at].name, old[at].amount, now[at].amount});
    }
  }
  std::vector<Change> changes;
  for (const auto& [weight, change] : by_weight) {
    if (changes.size() < kMostChanges) changes.push_back(change);
  }
  return changes;
}

std::optional<std::size_t> find_forerunner(const Profile& profile, std::size_t kernel) {
  const Work& own = profile.kernels[kernel].work;
  while (own[Count::kArrayBytes] > 0 && kernel-- > 0) {
    const Work& other = profile.kernels[kernel].work;
    if (are_within(own[Count::kArrayBytes], other[Count::kArrayBytes], 1.1) &&
        are_within(own[Count::kFlops], other[Count::kFlops], 1.25)) {
      return kernel;
    }
  }
  return {};
}

std::optional<std::size_t> find_counterpart(const Profile& profile, std::size_t kernel,
                                            const Profile& other) {
  const auto place_in = [](const Profile& run, const KernelProfile& wanted) -> std::size_t {
    return std::ranges::find(run.kernels, wanted.name, &KernelProfile::name) - run.kernels.begin();
  };
  if (const std::size_t same = place_in(other, profile.kernels[kernel]);
      same < other.kernels.size()) {
    return same;
  }
  std::size_t skipped = 0;
  for (std::size_t at = 0; at < kernel; ++at) {
    if (place_in(other, profile.kernels[at]) == other.kernels.size()) ++skipped;
  }
  for (std::size_t at = 0; at < other.kernels.size(); ++at) {
    if (place_in(profile, other.kernels[at]) == profile.kernels.size() && skipped-- == 0) return at;
  }
  return {};
}

}  // namespace warpwatch::analysis
