#include "analysis/flow/block_variables.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

namespace warpwatch::analysis {
namespace {

constexpr std::size_t kMostStepsShown = 10'000;

/// Whether the threads of each group agree, and some group has several.
bool is_same_within(const std::vector<std::string>& values, const auto& group_of) {
  std::map<std::uint64_t, std::string_view> groups;
  bool has_several = false;
  for (std::uint32_t thread = 0; thread < values.size(); ++thread) {
    if (values[thread].empty()) continue;
    const auto [group, is_new] = groups.emplace(group_of(thread), values[thread]);
    if (group->second != values[thread]) return false;
    has_several |= !is_new;
  }
  return has_several;
}

void find_spread(trace::Dim3 shape, VariableRow& row) {
  std::set<std::string_view> different(row.values.begin(), row.values.end());
  different.erase("");
  const std::size_t holders = row.values.size() - std::ranges::count(row.values, "");
  const auto along_x = [&](std::uint32_t thread) { return thread / shape.x; };
  const auto along_y = [&](std::uint32_t thread) {
    return thread / shape.x / shape.y * shape.x + thread % shape.x;
  };
  const auto warp = [](std::uint32_t thread) { return thread / trace::kWarpSize; };
  row.different_values = different.size();
  row.spread = holders == 1                          ? Spread::kAlone
               : different.size() == 1               ? Spread::kSame
               : different.size() == holders         ? Spread::kOwn
               : is_same_within(row.values, along_x) ? Spread::kSameAlongX
               : is_same_within(row.values, along_y) ? Spread::kSameAlongY
               : is_same_within(row.values, warp)    ? Spread::kSameInWarp
                                                     : Spread::kMixed;
}

}  // namespace

BlockVariables::BlockVariables(const trace::Trace& trace, const trace::Flow& flow,
                               trace::BlockIndex block, std::uint32_t thread)
    : shape_(trace.launches[flow.launch].block), thread_(thread) {
  for (std::uint32_t each = 0; each < shape_.count(); ++each) {
    std::vector<ThreadStep> steps = replays_.emplace_back(trace, flow, block, each).steps();
    if (each == thread) is_cut_ = replays_.back().is_cut() || steps.size() > kMostStepsShown;
    steps_.emplace_back(steps.begin(), steps.begin() + std::min(steps.size(), kMostStepsShown));
  }
  for (const std::vector<ThreadStep>& others : steps_) {
    is_in_step_.push_back(
        std::ranges::equal(others, steps(), {}, &ThreadStep::line, &ThreadStep::line));
  }
  std::map<std::uint32_t, std::string> known;
  std::map<Line, std::uint32_t> visits;
  for (const ThreadStep& step : steps()) {
    std::vector<VariableValue> variables = replays_[thread].variables_after(step.marks);
    std::erase_if(variables, [&](const VariableValue& each) {
      return std::exchange(known[each.id], each.value) == each.value ||
             (changes_.empty() && flow.variables[each.id].line == 0);
    });
    changes_.push_back(std::move(variables));
    visits_before_.push_back(visits[step.line]++);
  }
}

std::optional<std::size_t> BlockVariables::matching_step(std::size_t step,
                                                         std::uint32_t other) const {
  const Line line = steps()[step].line;
  if (step < steps_[other].size() && is_in_step_[other]) return step;
  std::uint32_t left = visits_before_[step];
  for (std::size_t nth = 0; nth < steps_[other].size(); ++nth) {
    if (steps_[other][nth].line == line && left-- == 0) return nth;
  }
  return {};
}

std::size_t BlockVariables::nearest_step(std::size_t step, std::uint32_t other) const {
  constexpr std::size_t kMostTried = 16;
  for (std::size_t back = 0; back <= std::min(step, kMostTried); ++back) {
    if (const auto match = matching_step(step - back, other)) return *match + 1;
  }
  return std::min(step + 1, steps_[other].size());
}

const std::vector<VariableRow>& BlockVariables::rows_after(std::size_t step) {
  if (std::exchange(step_of_rows_, step) == step) return rows_;
  rows_.clear();
  for (const VariableValue& own : replays_[thread_].variables_after(steps()[step].marks)) {
    rows_.push_back({own, std::ranges::count(changes_[step], own.id, &VariableValue::id) > 0,
                     std::vector<std::string>(replays_.size())});
  }
  for (std::uint32_t thread = 0; thread < replays_.size(); ++thread) {
    const std::optional<std::size_t> match = matching_step(step, thread);
    if (!match) continue;
    for (VariableValue& variable : replays_[thread].variables_after(steps_[thread][*match].marks)) {
      const auto row = std::ranges::find(rows_, variable.id,
                                         [](const VariableRow& each) { return each.own.id; });
      if (row != rows_.end()) row->values[thread] = std::move(variable.value);
    }
  }
  for (VariableRow& row : rows_) find_spread(shape_, row);
  return rows_;
}

}  // namespace warpwatch::analysis
