#include "player/inputs/pointing.hpp"

#include <charconv>
#include <optional>
#include <string_view>

#include "analysis/flow/cell_names.hpp"
#include "analysis/names.hpp"
#include "base/error.hpp"

namespace warpwatch::player {
namespace {

using trace::kNone;

Pointed resolve_thread(const trace::Trace& trace, std::string_view text, trace::LaunchId wanted) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    throw Error(Failure::kUsage, "'" + std::string(text) + "' is not BLOCK:THREAD, such as 6:63");
  }
  std::optional<Error> refusal;
  for (trace::LaunchId id = 0; id < trace.launches.size(); ++id) {
    const trace::Launch& launch = trace.launches[id];
    if ((wanted != kNone && id != wanted) || !trace.has_started(launch)) continue;
    try {
      return {{.launch = id,
               .block = analysis::flat_index(text.substr(0, colon), launch.grid, "block")},
              static_cast<std::uint32_t>(
                  analysis::flat_index(text.substr(colon + 1), launch.block, "thread"))};
    } catch (const Error& error) {
      if (!refusal) refusal = error;
    }
  }
  throw refusal.value_or(Error(
      Failure::kUsage,
      wanted == kNone ? "no kernel ran" : "that launch was refused, so none of its threads ran"));
}

}  // namespace

Pointed resolve(const trace::Trace& trace, const Pointing& pointing) {
  const trace::LaunchId launch =
      pointing.launch == 0 ? kNone : analysis::launch_numbered(trace, pointing.launch);
  if (pointing.cell.empty()) return resolve_thread(trace, pointing.thread, launch);
  const auto [cell, namer] = analysis::find_cell(trace, pointing.cell, launch);
  Pointed pointed{{cell, launch, {}, pointing.is_before, pointing.is_forwards}, 0, namer};
  if (trace.region(cell.address).space == trace::Space::kShared) {
    if (pointing.block.empty() && trace.launches[namer].grid.count() > 1) {
      throw Error(Failure::kUsage,
                  "each block has its own " + pointing.cell + "; say whose with --block");
    }
    pointed.question.launch = namer;
    pointed.question.block =
        pointing.block.empty()
            ? 0
            : analysis::flat_index(pointing.block, trace.launches[namer].grid, "block");
  }
  return pointed;
}

RunSettings logging_its_block(const Input& input, RunSettings settings, const Pointing& pointing) {
  const std::string text = pointing.thread.empty()
                               ? pointing.block
                               : pointing.thread.substr(0, pointing.thread.find(':'));
  trace::BlockIndex block = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), block);
  if (!input.trace && !input.lesson && settings.blocks.empty() && error == std::errc() &&
      *end == '\0') {
    settings.blocks = {block};
  }
  return settings;
}

Pointing name_of(const trace::Trace& trace, const viz::Selection& selection) {
  Pointing pointing;
  if (selection.cell) {
    const analysis::Question& question = selection.cell->question;
    const trace::LaunchId named_by = selection.launch.value_or(question.launch);
    pointing.cell =
        analysis::cell_name(trace, named_by, question.cell->address, question.cell->bytes);
    if (question.block) pointing.block = std::to_string(*question.block);
    if (question.launch != trace::kNone) {
      pointing.launch = analysis::launch_number(trace, question.launch);
    }
  } else if (selection.launch && selection.warp) {
    const int thread = *selection.warp * trace::kWarpSize + selection.lane.value_or(0);
    pointing.thread = std::to_string(selection.block.value_or(0)) + ":" + std::to_string(thread);
    pointing.launch = analysis::launch_number(trace, *selection.launch);
  }
  return pointing;
}

}  // namespace warpwatch::player
