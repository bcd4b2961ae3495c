#include "analysis/flow/thread_steps.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "analysis/flow/cell_names.hpp"
#include "analysis/names.hpp"
#include "base/text.hpp"

namespace warpwatch::analysis {

using trace::MarkKind;
using trace::SourceVariable;

ThreadReplay::ThreadReplay(const trace::Trace& trace, const trace::Flow& flow,
                           trace::BlockIndex block, std::uint32_t thread)
    : trace_(trace), flow_(flow), lane_(static_cast<int>(thread % trace::kWarpSize)) {
  for (const trace::WarpMarks& warp : flow.warps) {
    if (warp.block != block || warp.warp != thread / trace::kWarpSize) continue;
    marks_ = warp.marks;
    is_cut_ = warp.is_cut;
  }
}

std::vector<ThreadStep> ThreadReplay::steps() const {
  std::vector<ThreadStep> steps;
  bool is_open = false;
  for (std::uint32_t index = 0; index < marks_.size(); ++index) {
    const trace::Mark& mark = marks_[index];
    if (!trace::has_lane(mark.mask, lane_)) continue;
    if (mark.kind == MarkKind::kLine) steps.push_back({std::bit_cast<Line>(mark.id)});
    if (mark.kind == MarkKind::kLine || mark.kind >= MarkKind::kCall) {
      is_open = mark.kind == MarkKind::kLine;
    }
    if (is_open) steps.back().marks = index + 1;
  }
  if (is_cut_ && is_open) steps.pop_back();
  return steps;
}

void ThreadReplay::apply(const trace::Mark& mark) {
  const std::uint32_t value =
      mark.plane == trace::kNone ? mark.value : flow_.planes[mark.plane][lane_];
  if (mark.kind == MarkKind::kCall) {
    frames_.push_back({mark.id});
    stack_.erase(stack_.lower_bound(mark.id / 4), stack_.end());
  }
  if (frames_.empty()) return;
  if (mark.kind == MarkKind::kLine) frames_.back().line = std::bit_cast<Line>(mark.id);
  if (mark.kind == MarkKind::kScope) frames_.back().scope = mark.id;
  if (mark.kind == MarkKind::kWord) frames_.back().words[mark.id] = value;
  if (mark.kind == MarkKind::kForget) frames_.back().words.erase(mark.id);
  if (mark.kind == MarkKind::kStack) stack_[mark.id] = value;
  if (mark.kind == MarkKind::kReturn) frames_.pop_back();
}

std::optional<std::uint64_t> ThreadReplay::bits(const SourceVariable& variable,
                                                std::uint64_t offset, std::uint32_t bytes) const {
  if (bytes > 8 || offset + bytes > trace::kMostVariableBytes) return {};
  const Words& words = variable.is_on_stack ? stack_ : frames_.back().words;
  offset += variable.offset + (variable.is_on_stack ? frames_.back().stack_base : 0);
  std::uint64_t bits = 0;
  for (std::uint32_t byte = 0; byte < bytes; ++byte) {
    const auto word = words.find((offset + byte) / 4);
    if (word == words.end()) return {};
    bits |= std::uint64_t{word->second >> 8 * ((offset + byte) % 4) & 0xff} << 8 * byte;
  }
  return bits;
}

/// One that points a little outside its array still has that array's name.
std::string ThreadReplay::pointer(std::uint64_t address) const {
  constexpr std::uint64_t kNear = 1 << 16;
  if (address == 0) return "nullptr";
  const auto distance = [&](const trace::RegionSpan& span) {
    return address < span.base                ? span.base - address
           : address - span.base < span.bytes ? 0
                                              : address - span.base - span.bytes + 1;
  };
  const auto span = std::ranges::min_element(flow_.spans, {}, distance);
  if (span != flow_.spans.end() && distance(*span) == 0 && span->region == trace::kNone) {
    return "&(local)";
  }
  if (span == flow_.spans.end() || distance(*span) > kNear || span->region == trace::kNone ||
      trace_.regions[span->region].kind == trace::RegionKind::kUnmapped) {
    return format_value(address, trace::Scalar::kPointer, 8);
  }
  const auto offset = static_cast<std::int64_t>(address - span->base);
  const Array array = array_at(trace_, flow_.launch, {span->region, offset});
  return "&" +
         cell_name(array, offset,
                   (offset - array.origin) % array.element.bytes == 0 ? array.element.bytes : 1);
}

std::string ThreadReplay::scalar(const SourceVariable& variable, std::uint64_t offset,
                                 trace::Scalar scalar, std::uint32_t bytes) const {
  const std::optional<std::uint64_t> found =
      scalar == trace::Scalar::kBytes ? std::nullopt : bits(variable, offset, bytes);
  if (!found) {
    return scalar == trace::Scalar::kBytes || offset >= trace::kMostVariableBytes ? "…" : "?";
  }
  return scalar == trace::Scalar::kPointer ? pointer(*found) : exact_value(*found, scalar, bytes);
}

std::string ThreadReplay::element(const SourceVariable& variable, std::uint64_t offset) const {
  const trace::ElementType& type = variable.element;
  if (type.members.empty()) return scalar(variable, offset, type.scalar, type.bytes);
  std::string members;
  for (const trace::Member& member : type.members) {
    std::string items;
    for (std::uint64_t nth = 0; nth < member.count && !items.ends_with("…"); ++nth) {
      append_item(items, scalar(variable, offset + member.offset + nth * member.bytes,
                                member.scalar, member.bytes));
    }
    append_item(members, member.name + " = " + (member.count > 1 ? "{" + items + "}" : items));
  }
  return "{" + members + "}";
}

std::string ThreadReplay::elements(const SourceVariable& variable, std::uint64_t& offset,
                                   std::size_t axis) const {
  if (axis == variable.shape.size()) {
    return element(variable, std::exchange(offset, offset + variable.element.bytes));
  }
  std::string items;
  for (std::uint32_t nth = 0; nth < variable.shape[axis]; ++nth) {
    if (offset >= trace::kMostVariableBytes) return "{" + items + ", …}";
    append_item(items, elements(variable, offset, axis + 1));
    if (items.ends_with("{}")) break;
  }
  return "{" + items + "}";
}

std::vector<VariableValue> ThreadReplay::variables_after(std::uint32_t marks) {
  if (marks < done_) {
    done_ = 0;
    frames_.clear();
    stack_.clear();
  }
  for (; done_ < std::min<std::size_t>(marks, marks_.size()); ++done_) {
    if (trace::has_lane(marks_[done_].mask, lane_)) apply(marks_[done_]);
  }
  std::vector<VariableValue> found;
  if (frames_.empty()) return found;
  const Line line = frames_.back().line;
  for (std::uint32_t scope = frames_.back().scope; scope != trace::kNone;
       scope = flow_.scopes[scope].parent) {
    for (std::uint32_t id = 0; id < flow_.variables.size(); ++id) {
      const SourceVariable& variable = flow_.variables[id];
      const bool is_still_to_come = variable.line.file() == line.file() && variable.line > line;
      if (variable.scope != scope || is_still_to_come ||
          std::ranges::count(found, variable.name, &VariableValue::name) > 0) {
        continue;
      }
      std::uint64_t offset = 0;
      std::string value = elements(variable, offset, 0);
      if (value != "?" && value != "…") found.push_back({id, variable.name, std::move(value)});
    }
  }
  std::ranges::sort(found, {}, [&](const VariableValue& each) {
    return std::pair(flow_.variables[each.id].line, each.id);
  });
  return found;
}

std::string ThreadReplay::function() const {
  std::uint32_t scope = frames_.empty() ? trace::kNone : frames_.back().scope;
  while (scope != trace::kNone && flow_.scopes[scope].parent != trace::kNone) {
    scope = flow_.scopes[scope].parent;
  }
  return scope == trace::kNone ? "" : flow_.scopes[scope].function;
}

}  // namespace warpwatch::analysis
