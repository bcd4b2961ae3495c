// Whether a flat array is a matrix, going by how a launch indexes it.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "analysis/names.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// The elements in a row; 0 if the logs show no rows. The width is a step between the addresses of
/// neighbouring threads of a 2D block, or any step that is also one of the kernel's arguments.
std::uint64_t row_width(const trace::Trace& trace, trace::LaunchId launch, trace::RegionId region,
                        const Array& array);

/// The user's own choice of that width, by the name of a flat array.
using RowWidths = std::map<std::string, std::uint64_t>;

/// An array as rows of cells.
struct Matrix {
  Matrix(const trace::Trace& trace, trace::LaunchId launch, trace::Address address,
         std::uint32_t access_bytes, const RowWidths& chosen);

  std::int64_t rows() const { return (elements + width - 1) / width; }
  std::int64_t element_at(trace::Address address) const;

  trace::RegionId region = 0;
  Array array;
  bool is_shared = false;
  /// False if the array is only wrapped to fit, like the lines of a text.
  bool has_rows = false;
  std::int64_t elements = 1, width = 1;
};

}  // namespace warpwatch::analysis
