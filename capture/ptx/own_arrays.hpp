// Where a thread's own arrays lie. nvcc puts them all into one block of local memory, its depot.
#pragma once

#include <cstdint>
#include <vector>

#include "trace/ptx/module.hpp"

namespace warpwatch::ptx {

struct OwnArray {
  /// The `add` that makes its address from the depot's.
  Index instruction = 0;
  Index depot = 0;
  /// It is taken to reach to the next one, so its bytes include any padding.
  std::uint32_t offset = 0, bytes = 0;
};

/// An array whose address is made several times is listed for each.
std::vector<OwnArray> find_own_arrays(const Module& module, Index function);

/// The first line at which a kernel indexes such an array by a number that only the run tells.
Line first_own_array_index(const Module& module, Index kernel);

}  // namespace warpwatch::ptx
