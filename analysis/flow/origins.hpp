// Walks the graph of a Flow, back to where a value came from and on to what it reaches.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trace/flow.hpp"

namespace warpwatch::analysis {

/// 0 if none. With a block, only its writes count, as they must for a shared cell.
trace::NodeId last_write(const trace::Flow& flow, trace::Cell cell,
                         std::optional<trace::BlockIndex> block = {});

/// The write to the same cell that its block had last made at an event of its log, or else its
/// first. It is `last` itself unless the log and the flow have as many.
trace::NodeId write_as_of(const trace::Trace& trace, const trace::Flow& flow, trace::NodeId last,
                          trace::EventIndex event);

struct Ingredient {
  trace::NodeId node = 0;
  /// Whether this very write or input is earlier in the list too.
  bool is_repeat = false;
};

/// One step back: the values that its thread made it from, in the order of their use.
std::vector<Ingredient> ingredients_of(const trace::Flow& flow, trace::NodeId value);

/// All steps back: the inputs by rising address, and then whatever is unknown.
std::vector<trace::NodeId> sources_of(const trace::Flow& flow, trace::NodeId value);

/// The last writes to global cells that it flowed into, by rising address. The cell is an input of
/// the launch, or else a shared one of `block`.
std::vector<trace::NodeId> results_reached(const trace::Trace& trace, const trace::Flow& flow,
                                           trace::Cell cell,
                                           std::optional<trace::BlockIndex> block = {});

struct CellValue {
  std::string cell, value;
};

/// The scalars of a value that has an address. There are several where one access moved them.
std::vector<CellValue> cells_of(const trace::Trace& trace, const trace::Flow& flow,
                                const trace::Value& value);

/// A shuffle moves bits of no declared type, so they are read like the cells that they came from.
std::string text_of(const trace::Trace& trace, const trace::Flow& flow, trace::NodeId value);

}  // namespace warpwatch::analysis
