// Did a followed block do what it did in the run that was asked about?
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "trace/flow.hpp"

namespace warpwatch::analysis {

struct Agreement {
  enum class Kind : std::uint8_t {
    kUnchecked,  ///< The first run kept nothing to compare with.
    kSame,
    kRounded,  ///< Floats differ in their last digits, as where only one build fuses `a * b + c`.
    kDifferent,
  };

  Kind kind = Kind::kUnchecked;
  /// The worst case: its values in the first run and in the second, empty where there is none.
  std::string cell, first, second;
};

/// Compares what the block left in global memory, atomics aside. Of a block with no whole log, only
/// the cell of `use` is compared.
Agreement compare_runs(const trace::Trace& trace, const trace::Flow& flow, trace::BlockIndex block,
                       const std::optional<trace::CellUse>& use = {});

}  // namespace warpwatch::analysis
