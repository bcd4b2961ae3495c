#include "capture/emulator/follow/variable_log.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>

#include "base/rounding.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {

using trace::MarkKind;

void VariableLog::mark(MarkKind kind, LaneMask lanes, std::uint32_t id, const Plane* values) {
  if (lanes == 0 || marks_.is_cut) return;
  std::vector<trace::Mark>& marks = marks_.marks;
  if (marks.size() >= most_marks_) {
    marks_.is_cut = true;
    return;
  }
  const auto holds = [&](const trace::Mark& known) {
    if (known.kind != kind || (lanes & ~known.mask) != 0) return false;
    for (const int lane : Lanes{values ? lanes : 0}) {
      if ((*values)[lane] != (known.plane == kNone ? known.value : planes_[known.plane][lane])) {
        return false;
      }
    }
    return true;
  };
  if (kind == MarkKind::kCall || kind == MarkKind::kReturn) latest_marks_.clear();
  if (kind == MarkKind::kWord || kind == MarkKind::kForget) {
    if (latest_marks_.contains(id) && holds(marks[latest_marks_[id]])) return;
    latest_marks_[id] = marks.size();
  }
  trace::Mark made{kind, lanes, id, kNone, values ? (*values)[trace::first_lane(lanes)] : 0};
  if (!holds(made)) {
    made.plane = planes_.size();
    planes_.push_back(*values);
  }
  marks.push_back(made);
}

/// A loop on one line visits it anew with each trip.
void VariableLog::visit_line(const Watch& watch) {
  const Line line = known_.lines[watch.function][watch.index];
  LaneMask arriving = 0;
  for (const int lane : Lanes{warp_.mask()}) {
    Position& at = positions_[lane].back();
    const bool repeats = watch.index <= at.latest && watch.index >= at.first;
    if (at.line != line || repeats) {
      arriving |= trace::lane_bit(lane);
      at.first = watch.index;
    }
    at = {line, at.scope, std::min(at.first, watch.index), watch.index};
  }
  mark(MarkKind::kLine, arriving, std::bit_cast<std::uint32_t>(line));
}

bool VariableLog::is_within(std::uint32_t inner, std::uint32_t outer) const {
  while (inner != kNone && inner != outer) inner = known_.enclosing[inner];
  return inner == outer;
}

void VariableLog::visit_scope(const Watch& watch, std::uint32_t scope) {
  // The copies and the jump that end a line may lie outside its scope, and are no part of it.
  const ptx::Opcode opcode = watch.instruction->opcode;
  const bool only_tidies = opcode == ptx::Opcode::kMov || opcode == ptx::Opcode::kBra;
  const bool is_new_line = !marks_.marks.empty() && marks_.marks.back().kind == MarkKind::kLine &&
                           positions_[trace::first_lane(warp_.mask())].back().first == watch.index;
  LaneMask moving = 0;
  std::map<std::uint32_t, LaneMask> entering;
  for (const int lane : Lanes{warp_.mask()}) {
    std::uint32_t& own = positions_[lane].back().scope;
    if (own == scope || (only_tidies && !is_new_line && is_within(own, scope))) continue;
    for (std::uint32_t each = scope; each != kNone && !is_within(own, each);
         each = known_.enclosing[each]) {
      entering[each] |= trace::lane_bit(lane);
    }
    moving |= trace::lane_bit(lane);
    own = scope;
  }
  mark(MarkKind::kScope, moving, scope);
  for (const auto& [entered, lanes] : entering) {
    for (const ptx::Binding& binding : known_.on_entry[entered]) bind(watch, binding, lanes);
  }
}

void VariableLog::bind(const Watch& watch, const ptx::Binding& binding, LaneMask lanes) {
  using From = ptx::Binding::From;
  const trace::SourceVariable& variable = known_.variables[binding.variable];
  std::uint64_t bytes = variable.element.bytes;
  for (const std::uint32_t extent : variable.shape) bytes *= extent;
  bytes = std::min<std::uint64_t>(bytes, trace::kMostVariableBytes);
  const Slot slot =
      binding.from == From::kRegister ? known_.slots[watch.function][binding.source] : 0;
  const LaneMask set = binding.from == From::kNothing    ? 0
                       : binding.from == From::kRegister ? lanes & shadows_.lanes_set(slot)
                                                         : lanes;
  for (std::uint32_t word = 0; word < divide_up(bytes, 4); ++word) {
    Plane values{};
    if (binding.from == From::kRegister) values = warp_.in(slot + word);
    if (binding.from == From::kConstant) values.fill(binding.source >> 32 * word);
    if (binding.from == From::kParameter) {
      const std::uint32_t offset = known_.parameter_offsets.at(binding.source) + 4 * word;
      if (warp_.frame().return_to == kNone) {
        std::uint32_t value = 0;
        std::memcpy(&value, &warp_.block().launch().arguments[offset],
                    std::min<std::size_t>(4, bytes - 4 * word));
        values.fill(value);
      } else {
        values = warp_.stack()[(warp_.frame().stack_base + offset) / 4];
      }
    }
    mark(MarkKind::kWord, set, variable.offset / 4 + word, &values);
    mark(MarkKind::kForget, lanes & ~set, variable.offset / 4 + word);
  }
}

/// A library's function may write the user's variables through pointers. Its own are of no
/// interest.
void VariableLog::note_stores(const Watch& watch) {
  const ptx::Instruction& store = *watch.instruction;
  if (store.space == ptx::StateSpace::kParam) return;
  const std::uint64_t end = known_.functions[watch.function].scopes.empty()
                                ? warp_.frame().stack_base
                                : 4 * warp_.stack().size();
  const std::uint32_t bytes = ptx::size_of(store.types[0]) * store.vector_size;
  std::map<std::uint32_t, LaneMask> words;
  for (const int lane : Lanes{warp_.mask()}) {
    const std::uint64_t offset = shadows_.addresses()[lane] - kLocalWindow;
    for (std::uint64_t byte = offset; offset < end && byte < std::min(offset + bytes, end);
         byte += 4) {
      words[byte / 4] |= trace::lane_bit(lane);
    }
  }
  for (const auto& [word, lanes] : words) mark(MarkKind::kStack, lanes, word, &warp_.stack()[word]);
}

void VariableLog::before(const Watch& watch) {
  const ptx::FunctionVariables& function = known_.functions[watch.function];
  if (function.scopes.empty() || marks_.is_cut) return;
  if (watch.index == 0) {
    for (const int lane : Lanes{warp_.mask()}) positions_[lane].emplace_back();
    mark(MarkKind::kCall, warp_.mask(), warp_.frame().stack_base);
  }
  const bool has_line = known_.lines[watch.function][watch.index] != 0;
  if (has_line) visit_line(watch);
  const std::uint32_t scope = function.scopes[watch.index];
  if (scope != kNone && (has_line || watch.index == 0)) visit_scope(watch, scope);
  for (auto [each, end] = function.before.equal_range(watch.index); each != end; ++each) {
    bind(watch, each->second, warp_.mask());
  }
  if (watch.passing != Passing::kReturn || warp_.frame().return_to == kNone) return;
  mark(MarkKind::kReturn, warp_.mask(), 0);
  for (const int lane : Lanes{warp_.mask()}) {
    positions_[lane].pop_back();
    // The caller's line goes on as a new visit.
    if (!positions_[lane].empty()) positions_[lane].back().line = 0;
  }
}

void VariableLog::after(const Watch& watch) {
  if (marks_.is_cut) return;
  if (watch.passing == Passing::kStore) note_stores(watch);
  for (auto [each, end] = known_.functions[watch.function].after.equal_range(watch.index);
       each != end; ++each) {
    bind(watch, each->second, warp_.mask());
  }
}

}  // namespace warpwatch::emulator
