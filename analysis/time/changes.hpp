// What differs between two kernels, as far as it bears on their times.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/time/profile.hpp"

namespace warpwatch::analysis {

struct Change {
  /// As `--json` spells it, such as "bank-conflict-passes".
  std::string_view name;
  double before = 0, after = 0;
};

/// What makes the faster of the two faster, the weightiest first. Empty if their times are alike.
std::vector<Change> find_changes(const KernelProfile& before, const KernelProfile& after);

/// Within what the model, or one measurement, can tell apart.
bool are_as_fast(const KernelProfile& one, const KernelProfile& other);

/// The latest kernel before this one that seems to do the same job: it reaches as much memory, and
/// does about as much arithmetic.
std::optional<std::size_t> find_forerunner(const Profile& profile, std::size_t kernel);

/// The kernel of another run to set beside this one: that of its name, or else the one in its place
/// among those that only one of the runs has.
std::optional<std::size_t> find_counterpart(const Profile& profile, std::size_t kernel,
                                            const Profile& other);

}  // namespace warpwatch::analysis
