#include "analysis/flow/question.hpp"

#include <algorithm>
#include <span>

#include "analysis/flow/cell_uses.hpp"

namespace warpwatch::analysis {
namespace {

using trace::CellUse;
using trace::kNone;

CellUse use_in_logs(const trace::Trace& trace, trace::LaunchId launch, trace::Cell cell,
                    std::span<const trace::BlockLog> logs) {
  CellSurvey survey(trace, launch, cell);
  for (const trace::BlockLog& log : logs) survey.inspect(log);
  return survey.result(trace.launches[launch].spans);
}

/// None if the trace does not tell.
std::optional<CellUse> known_use(const trace::Trace& trace, trace::LaunchId id, trace::Cell cell) {
  for (const auto& flow : trace.flows) {
    for (const CellUse& use : flow->uses) {
      if (use.launch == id && use.cell == cell) return use;
    }
  }
  const trace::Launch& launch = trace.launches[id];
  const trace::CallId allocation = trace.region(cell.address).allocated_by;
  if (!trace.has_started(launch) || (allocation != kNone && allocation > launch.call)) {
    return CellUse{id, cell};
  }
  const auto logs = trace.logs_of(id);
  const auto hides_memory = [](const trace::Unlogged& code) {
    return ((code.effects.reads | code.effects.writes) & trace::kGlobalMemory) != 0;
  };
  if (logs.size() < launch.grid.count() || std::ranges::any_of(logs, &trace::BlockLog::dropped) ||
      std::ranges::any_of(trace.kernels[launch.kernel].unlogged, hides_memory)) {
    return {};
  }
  CellUse use = use_in_logs(trace, id, cell, logs);
  // A GPU does not say in which order its blocks wrote.
  return use.writer_count > 1 && trace.device().kind == trace::DeviceKind::kGpu
             ? std::nullopt
             : std::optional(use);
}

/// A plain store of the block in sight needs no search, since any other block's would be a race.
std::optional<CellUse> use_in_block(const trace::Trace& trace, const Question& question) {
  if (!question.block || question.launch == kNone || question.is_before || question.is_forwards) {
    return {};
  }
  const auto logs = trace.logs_of(question.launch);
  const auto log = std::ranges::find(logs, *question.block, &trace::BlockLog::block);
  const auto is_atomic = [&](const trace::WarpEvent& event) {
    return trace.site(event).kind == trace::SiteKind::kAtomic;
  };
  if (log == logs.end() || log->dropped > 0 || std::ranges::any_of(log->events, is_atomic)) {
    return {};
  }
  CellUse use = use_in_logs(trace, question.launch, *question.cell, {&*log, 1});
  return use.writers.empty() ? std::nullopt : std::optional(use);
}

const trace::Operation* last_copy(const trace::Trace& trace, trace::Cell cell, trace::CallId after,
                                  trace::CallId before) {
  const trace::Operation* last = nullptr;
  for (const trace::Operation& copy : trace.operations) {
    if (copy.launch != kNone || copy.call < after || copy.call >= before ||
        copy.destination.region() != cell.address.region()) {
      continue;
    }
    const auto inside =
        static_cast<std::uint64_t>(cell.address.offset() - copy.destination.offset());
    const std::uint64_t row =
        copy.rows > 1 && copy.destination_pitch > 0 ? inside / copy.destination_pitch : 0;
    if (row < copy.rows && inside - row * copy.destination_pitch < copy.bytes / copy.rows) {
      last = &copy;
    }
  }
  return last;
}

Reply with_flow(const trace::Trace& trace, Reply reply, trace::LaunchId launch,
                const std::vector<trace::BlockIndex>& blocks) {
  for (const auto& flow : trace.flows) {
    const auto is_followed = [&](trace::BlockIndex block) {
      return std::ranges::count(flow->blocks, block) > 0;
    };
    // The first block has the most room for its steps.
    const auto is_starved = [&](const trace::WarpMarks& warp) {
      return warp.is_cut && warp.block == blocks[0] && warp.block != flow->blocks[0];
    };
    if (flow->launch == launch && std::ranges::all_of(blocks, is_followed) &&
        std::ranges::none_of(flow->warps, is_starved)) {
      reply.flow = flow.get();
      return reply;
    }
  }
  return {Errand{{}, launch, blocks}};
}

/// In the launch that was asked about if that reads it, and else in the first that does.
Reply look_forwards(const trace::Trace& trace, const Question& question) {
  const bool has_launch = question.launch != kNone;
  for (std::size_t turn = has_launch ? 0 : 1; turn <= trace.launches.size(); ++turn) {
    const trace::LaunchId id = turn == 0 ? question.launch : turn - 1;
    if (turn > 0 && has_launch && id <= question.launch) continue;
    const std::optional<CellUse> use = known_use(trace, id, *question.cell);
    if (!use) return {Errand{question.cell}};
    if (use->readers.empty()) continue;
    const Reply reply{.use = use,
                      .is_forwards = true,
                      .copy = last_copy(trace, use->cell, 0, trace.launches[id].call)};
    return with_flow(trace, reply, id, use->readers);
  }
  return {.is_forwards = true, .copy = last_copy(trace, *question.cell, 0, kNone)};
}

}  // namespace

Reply look_up(const trace::Trace& trace, const Question& question) {
  if (!question.cell || trace.region(question.cell->address).space == trace::Space::kShared) {
    return with_flow(trace, {.is_forwards = question.is_forwards}, question.launch,
                     {question.block.value_or(0)});
  }
  if (question.is_forwards) return look_forwards(trace, question);
  if (const auto use = use_in_block(trace, question)) {
    return with_flow(trace, {.use = use}, use->launch, use->writers);
  }

  const bool is_last = question.launch == kNone;
  const trace::CallId limit = is_last ? kNone : trace.launches[question.launch].call;
  for (trace::LaunchId id = is_last ? trace.launches.size()
                                    : question.launch + (question.is_before ? 0 : 1);
       id-- > 0;) {
    const std::optional<CellUse> use = known_use(trace, id, *question.cell);
    if (!use) return {Errand{question.cell}};
    if (use->writers.empty()) continue;
    const trace::Operation* copy = last_copy(trace, use->cell, trace.launches[id].call, limit);
    if (copy && !is_last) break;
    return with_flow(trace, {.use = use, .copy = copy}, id, use->writers);
  }
  return look_forwards(trace, question);
}

}  // namespace warpwatch::analysis
