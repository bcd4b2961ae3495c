// One thread of a followed block: the lines that it visited, and its variables at any point.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trace/flow.hpp"

namespace warpwatch::analysis {

/// One visit of a line.
struct ThreadStep {
  Line line = 0;
  /// How many marks of the warp are done after it.
  std::uint32_t marks = 0;
};

struct VariableValue {
  /// An index into `Flow::variables`.
  std::uint32_t id = 0;
  std::string name, value;
};

class ThreadReplay {
 public:
  ThreadReplay(const trace::Trace& trace, const trace::Flow& flow, trace::BlockIndex block,
               std::uint32_t thread);

  std::vector<ThreadStep> steps() const;
  /// Whether the thread may have gone on after its steps.
  bool is_cut() const { return is_cut_; }
  /// Whether its variables are known at that point.
  bool knows(std::uint32_t marks) const { return !is_cut_ || marks < marks_.size(); }

  /// Those that are in scope and have a value, as declared. Going forwards is cheap.
  std::vector<VariableValue> variables_after(std::uint32_t marks);
  /// At the point last asked for.
  std::string function() const;

 private:
  using Words = std::map<std::uint32_t, std::uint32_t>;

  struct Frame {
    std::uint32_t stack_base = 0, scope = trace::kNone;
    Line line = 0;
    Words words;
  };

  void apply(const trace::Mark& mark);
  std::optional<std::uint64_t> bits(const trace::SourceVariable& variable, std::uint64_t offset,
                                    std::uint32_t bytes) const;
  std::string scalar(const trace::SourceVariable& variable, std::uint64_t offset,
                     trace::Scalar scalar, std::uint32_t bytes) const;
  std::string element(const trace::SourceVariable& variable, std::uint64_t offset) const;
  std::string elements(const trace::SourceVariable& variable, std::uint64_t& offset,
                       std::size_t axis) const;
  std::string pointer(std::uint64_t address) const;

  const trace::Trace& trace_;
  const trace::Flow& flow_;
  std::span<const trace::Mark> marks_;
  int lane_;
  bool is_cut_ = false;

  std::uint32_t done_ = 0;
  std::vector<Frame> frames_;
  Words stack_;
};

}  // namespace warpwatch::analysis
