#include "capture/emulator/follow/follower.hpp"

#include <algorithm>
#include <bit>

#include "capture/emulator/decode/decode.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {
namespace {

/// The first block may make this many marks, and so may all the others together.
constexpr std::size_t kMarkBudget = 1 << 20;

/// The jump at a closing brace is no step of the program's.
bool is_only_braces(std::string_view line) {
  return line.substr(0, line.find("//")).find_first_not_of(" \t{}") == std::string_view::npos;
}

/// Where paths meet, nvcc copies and jumps with no `.loc`, and so seems to be on the line of the
/// path that it happened to write last.
bool only_joins_paths(std::string_view ptx, const ptx::Instruction& before,
                      const ptx::Instruction& own, bool joined_before) {
  const auto jumps = [](const ptx::Instruction& each) {
    return each.opcode == ptx::Opcode::kBra && !each.guard;
  };
  const std::string_view between = ptx.substr(before.text.end, own.text.begin - before.text.end);
  return (joined_before || jumps(before)) && (own.opcode == ptx::Opcode::kMov || jumps(own)) &&
         between.find(".loc") == std::string_view::npos;
}

}  // namespace

Follower::FollowedWarp::FollowedWarp(Follower& follower, Warp& warp, std::size_t most_marks)
    : marks{warp.block().placement().index, warp.index()},
      shadows(warp, follower.graph_, follower.maths_, marks.marks),
      variables(warp, shadows, follower.variables_, marks, follower.flow_.planes, most_marks) {}

Follower::Follower(const trace::Trace& trace, std::string_view ptx, const LoadedModule& module,
                   trace::KernelId kernel, const LaunchContext& launch,
                   std::vector<trace::BlockIndex> blocks)
    : trace_(trace),
      ptx_(ptx),
      flow_{.launch = launch.id, .blocks = std::move(blocks)},
      variables_{ptx::find_source_variables(ptx, module.ptx)},
      maths_(module.ptx.functions.size()),
      launch_(launch) {
  variables_.slots.resize(maths_.size());
  variables_.lines.resize(maths_.size());
  const DecodeHooks hooks{[this](Decoder& decoder) { decode_before(decoder); },
                          [this](Decoder& decoder) { decode_after(decoder); }};
  program_ = decode(module, kernel, &hooks);
  launch_.program = &program_;
  launch_.complete();
}

void Follower::place_function(Decoder& decoder, ptx::Index index) {
  const ptx::Function& function = decoder.function();
  const ptx::FunctionVariables& described = variables_.functions[index];
  if (!described.is_described) maths_[index] = as_maths_function(function);
  for (ptx::Index id = 0; id < function.registers.size(); ++id) {
    variables_.slots[index].push_back(
        decoder.destination({.kind = ptx::OperandKind::kRegister, .index = id}));
  }
  bool joins = false;
  for (ptx::Index at = 0; at < described.scopes.size(); ++at) {
    joins = at > 0 &&
            only_joins_paths(ptx_, function.instructions[at - 1], function.instructions[at], joins);

    const Line line = function.instructions[at].place.line;
    const bool is_step = at >= described.body && !joins &&
                         function.instructions[at].opcode != ptx::Opcode::kRet &&
                         !is_only_braces(trace_.source.text_of(line));
    variables_.lines[index].push_back(is_step ? line : 0);
  }
  for (const ptx::Index id : function.parameters) {
    const ptx::Operand parameter{.kind = ptx::OperandKind::kVariable, .index = id};
    const StackRange* range = decoder.stack_range(parameter);
    variables_.parameter_offsets[id] = range ? range->offset : *decoder.argument_offset(parameter);
  }
  for (const auto& [variable, depot] : variables_.depots) {
    const StackRange* range =
        decoder.stack_range({.kind = ptx::OperandKind::kVariable, .index = depot});
    if (range) variables_.variables[variable].offset += range->offset;
  }
}

void Follower::decode_before(Decoder& decoder) {
  const Hook& hook = hooks_.emplace_back(this, watch_instruction(decoder));
  if (hook.watch.index == 0) place_function(decoder, hook.watch.function);
  decoder.emit(run_before, kSinkSlot, {}, 0).immediate = std::bit_cast<std::int64_t>(&hook);
}

void Follower::decode_after(Decoder& decoder) {
  const ptx::Opcode opcode = decoder.opcode();
  if (opcode == ptx::Opcode::kBra || opcode == ptx::Opcode::kRet) return;
  decoder.emit(run_after, kSinkSlot, {}, 0).immediate = std::bit_cast<std::int64_t>(&hooks_.back());
}

Follower::FollowedWarp& Follower::state_of(Warp& warp) {
  const trace::BlockIndex block = warp.block().placement().index;
  std::unique_ptr<FollowedWarp>& state = warps_[{block, warp.index()}];
  if (!state) {
    const std::size_t share =
        trace::warps_in(launch_.block) * (block == flow_.blocks[0] ? 1 : flow_.blocks.size());
    state = std::make_unique<FollowedWarp>(*this, warp, kMarkBudget / share);
  }
  return *state;
}

const Op* Follower::run_before(Warp& warp, const Op& op) {
  const auto& [follower, watch] = *std::bit_cast<const Hook*>(op.immediate);
  const std::lock_guard lock(follower->mutex_);
  FollowedWarp& state = follower->state_of(warp);
  if (watch.index == 0) state.shadows.enter_function();
  state.shadows.before(watch, warp.line_of(op));
  state.variables.before(watch);
  return &op + 1;
}

const Op* Follower::run_after(Warp& warp, const Op& op) {
  const auto& [follower, watch] = *std::bit_cast<const Hook*>(op.immediate);
  const std::lock_guard lock(follower->mutex_);
  FollowedWarp& state = follower->state_of(warp);
  state.shadows.after(watch);
  state.variables.after(watch);
  return &op + 1;
}

const LaunchContext* Follower::stand_in(trace::BlockIndex block) const {
  return std::ranges::count(flow_.blocks, block) > 0 ? &launch_ : nullptr;
}

std::string Follower::name_of_refusal(const Op& op, const DecodedKernel& optimised) const {
  const bool is_own =
      std::ranges::any_of(program_.code, [&](const Op& each) { return &each == &op; });
  return (is_own ? program_ : optimised).unsupported[op.immediate];
}

void Follower::inspect(const trace::BlockLog& log) {
  if (stand_in(log.block)) return;
  for (const trace::WarpEvent& event : log.events) {
    const trace::Site& site = trace_.site(event);
    if (!site.is_access() || site.kind == trace::SiteKind::kLoad) continue;
    const trace::RegionId region = log.address(event, trace::first_lane(event.mask)).region();
    if (trace_.regions[region].space != trace::Space::kGlobal) continue;
    const std::lock_guard lock(mutex_);
    for (const int lane : Lanes{event.mask}) {
      const trace::Address address = log.address(event, lane);
      if (static_cast<std::uint64_t>(address.offset()) >= trace_.region(address).bytes) continue;
      written_by_others_[address.region()].mark(address.offset(), site.width);
    }
  }
}

trace::Flow Follower::finish(DeviceMemory& memory) {
  for (trace::Value& value : flow_.values) {
    const auto others = written_by_others_.find(value.address.region());
    if (value.kind == trace::ValueKind::kInput && others != written_by_others_.end() &&
        others->second.has_any(value.address.offset(), value.bytes)) {
      value.kind = trace::ValueKind::kOtherBlock;
    }
  }
  for (const auto& [base, allocation] : memory.allocations()) {
    if (!allocation.freed) {
      flow_.spans.push_back({base, allocation.extent.bytes, allocation.extent.region});
    }
  }
  for (std::uint32_t nth = 0; nth < program_.shared.size(); ++nth) {
    const SharedArray& array = program_.shared[nth];
    flow_.spans.push_back({kSharedWindow + shared_address(nth, array.offset),
                           array.is_dynamic ? launch_.dynamic_shared_bytes : array.bytes,
                           array.region});
  }
  flow_.spans.push_back({kLocalWindow, std::uint64_t{1} << 32, kNone});
  for (auto& [key, warp] : warps_) flow_.warps.push_back(std::move(warp->marks));
  flow_.scopes = std::move(variables_.scopes);
  flow_.variables = std::move(variables_.variables);
  return std::move(flow_);
}

}  // namespace warpwatch::emulator
