// From a name such as `out[447]` to its cell, and from a cell's bits to text.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "trace/cell.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// By a parameter of the launch or a global variable, with the subscripts that its type has.
std::optional<trace::Cell> cell_in_launch(const trace::Trace& trace, trace::LaunchId launch,
                                          std::string_view name);

struct NamedCell {
  trace::Cell cell;
  /// The launch that calls it so; none if only the host does.
  trace::LaunchId launch = trace::kNone;
};

/// As the last launch up to `last` that has the name means it, or else the host. Also takes shared
/// arrays, and `C[3][7]` for a flat array that is indexed by rows. Throws Error.
NamedCell find_cell(const trace::Trace& trace, std::string_view name,
                    trace::LaunchId last = trace::kNone);

/// The names of those of a launch's arrays that take one subscript.
std::set<std::string> flat_arrays(const trace::Trace& trace, trace::LaunchId launch);

/// The scalar that holds a byte, as its array declares it; where none does, `bytes` at the address.
struct TypedCell : trace::Cell {
  trace::Scalar scalar = trace::Scalar::kBytes;
};
TypedCell scalar_holding(const trace::Trace& trace, trace::LaunchId launch, trace::Address address,
                         std::uint32_t bytes);

/// As `format_value`, but a float has all the digits that tell it from its neighbours.
std::string exact_value(std::uint64_t bits, trace::Scalar scalar, std::uint32_t bytes);

/// Users count the host's launches, from 1. One that a kernel made has its family's number.
std::uint32_t launch_number(const trace::Trace& trace, trace::LaunchId launch);
/// Throws Error if there is none.
trace::LaunchId launch_numbered(const trace::Trace& trace, std::uint32_t number);

/// A block or a thread as a user writes it: a flat number, or "x,y" or "x,y,z". Throws Error.
std::uint64_t flat_index(std::string_view text, trace::Dim3 shape, const std::string& what);

}  // namespace warpwatch::analysis
