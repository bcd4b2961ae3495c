// A variable's type, from the DWARF in PTX.
#pragma once

#include <cstdint>
#include <vector>

#include "capture/ptx/dwarf.hpp"
#include "trace/memory.hpp"

namespace warpwatch::ptx {

struct DeclaredType {
  /// Its `bytes` are 0 if the type is unknown.
  trace::ElementType element;
  std::vector<std::uint32_t> shape;

  std::uint64_t count() const;
};

DeclaredType type_declared(const DebugTree& tree, const DebugEntry& declaration);

}  // namespace warpwatch::ptx
