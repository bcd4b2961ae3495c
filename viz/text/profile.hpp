// Puts a kernel's profile, and what sets two kernels apart, into words.
#pragma once

#include <string>
#include <vector>

#include "analysis/time/changes.hpp"
#include "analysis/time/profile.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::viz {

/// Such as "shared memory".
std::string limit_title(const Catalog& words, analysis::Limit limit);

/// What follows the kernel's name: "waits for memory", and "each value of B is fetched 512 times".
struct LimitText {
  std::string waits, because;

  std::string joined(const Catalog& words) const;
};
LimitText describe_limit(const Catalog& words, const trace::Trace& trace,
                         const analysis::KernelProfile& kernel);

/// Its arithmetic, its bytes at each level, and how it fills the GPU: a line each.
std::vector<std::string> describe_figures(const Catalog& words, const trace::Trace& trace,
                                          const analysis::KernelProfile& kernel);

/// What follows the name of `after`: "is 1.5 times as fast as A".
std::string describe_speed(const Catalog& words, const analysis::KernelProfile& before,
                           const analysis::KernelProfile& after, const std::string& before_name);
/// "bytes asked of global memory fall from 1.07 GB to 68.2 MB".
std::string describe(const Catalog& words, const analysis::Change& change);

/// Where its times and its limits come from.
std::string describe_origin(const Catalog& words, const trace::Trace& trace,
                            const analysis::Profile& profile);

}  // namespace warpwatch::viz
