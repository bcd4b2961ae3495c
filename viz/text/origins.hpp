// Where a value came from, in words: for `explain` and for the window alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/flow/agreement.hpp"
#include "analysis/flow/question.hpp"
#include "analysis/flow/thread_steps.hpp"
#include "trace/flow.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::viz {

/// One value of a flow's graph.
struct ValueWords {
  /// Such as `t[67]`, "shuffle from lane 3" or `expf(100)`.
  std::string name, value;
  /// Who made it and where, or what is unknown about it.
  std::string maker;
  /// The maker's numbers that its line names: "l = 3, g = 385".
  std::string variables;
  /// The cell that it is a copy of or was made from, if that is just one.
  std::string from;
};

class OriginWords {
 public:
  OriginWords(const Catalog& words, const trace::Trace& trace, const trace::Flow& flow)
      : words_(words), trace_(trace), flow_(flow) {}

  ValueWords describe(trace::NodeId node) const;
  /// "thread 63 of block 6", or by coordinates.
  std::string thread(trace::BlockIndex block, std::uint32_t thread) const;
  /// All that its maker had in scope then. None if its steps were too many to keep.
  std::optional<std::vector<analysis::VariableValue>> variables_at(trace::NodeId node) const;
  /// "in[445..448], bias[3]", cut after a few runs.
  std::string cell_list(const std::vector<trace::NodeId>& nodes) const;
  /// A sentence for each kind of thing among these that is no input.
  std::vector<std::string> unknowns(const std::vector<trace::NodeId>& sources) const;
  /// The sentence on where its NaN or infinity was made, if it has one.
  std::string not_finite(trace::NodeId node) const;

 private:
  const Catalog& words_;
  const trace::Trace& trace_;
  const trace::Flow& flow_;
};

/// "g = 447, l = 65".
std::string variable_list(const std::vector<analysis::VariableValue>& variables);

std::string describe(const Catalog& words, const analysis::Agreement& agreement);

/// The write that a reply is about; 0 if the flow has none, as where its instruction is not
/// followed.
trace::NodeId write_asked_for(const analysis::Question& question, const analysis::Reply& reply);

/// What else there is to know of a reply about a cell, a sentence each.
std::vector<std::string> remarks_on(const Catalog& words, const trace::Trace& trace,
                                    const analysis::Reply& reply);

}  // namespace warpwatch::viz
