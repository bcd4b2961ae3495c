// The variables of all threads of a followed block, at the steps of one of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/flow/thread_steps.hpp"

namespace warpwatch::analysis {

/// How a variable's values lie over the threads that have it.
enum class Spread : std::uint8_t {
  kAlone,
  kSame,
  kSameAlongX,
  kSameAlongY,
  kSameInWarp,
  kOwn,
  kMixed
};

struct VariableRow {
  VariableValue own;
  bool has_changed = false;
  /// By thread. Empty for one that makes no such visit of the line, or has no value yet.
  std::vector<std::string> values;
  Spread spread = Spread::kAlone;
  std::size_t different_values = 1;
};

class BlockVariables {
 public:
  BlockVariables(const trace::Trace& trace, const trace::Flow& flow, trace::BlockIndex block,
                 std::uint32_t thread);

  /// The chosen thread's.
  const std::vector<ThreadStep>& steps() const { return steps_[thread_]; }
  bool is_cut() const { return is_cut_; }
  /// The variables to which a step gives a new value. A kernel's parameters never count.
  const std::vector<VariableValue>& changes(std::size_t step) const { return changes_[step]; }

  /// Another thread's step that is its same visit of the same line: the first, the second and so
  /// on.
  std::optional<std::size_t> matching_step(std::size_t step, std::uint32_t other) const;
  /// How many steps the other has done at the latest line up to `step` that it visits too.
  std::size_t nearest_step(std::size_t step, std::uint32_t other) const;

  /// After a step. The reference lasts until another is asked for.
  const std::vector<VariableRow>& rows_after(std::size_t step);

 private:
  trace::Dim3 shape_;
  std::uint32_t thread_;
  bool is_cut_ = false;
  /// These three are by thread. Most visit the very lines that the chosen one does.
  std::vector<bool> is_in_step_;
  std::vector<ThreadReplay> replays_;
  std::vector<std::vector<ThreadStep>> steps_;
  std::vector<std::vector<VariableValue>> changes_;
  std::vector<std::uint32_t> visits_before_;
  std::optional<std::size_t> step_of_rows_;
  std::vector<VariableRow> rows_;
};

}  // namespace warpwatch::analysis
