#include "app/runs/follow.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "analysis/analysis.hpp"
#include "analysis/flow/not_finite.hpp"
#include "base/error.hpp"
#include "capture/inquire.hpp"

namespace warpwatch::app {
namespace {

void keep_flows(trace::Trace& trace, std::vector<trace::Flow> flows) {
  for (trace::Flow& flow : flows) {
    trace.flows.push_back(std::make_shared<const trace::Flow>(std::move(flow)));
  }
}

/// A launch that gave no answer never ran, as after a fault, and so used nothing.
trace::Flow uses_of_all_launches(const trace::Trace& trace, trace::Cell cell,
                                 const std::vector<trace::Flow>& answers) {
  trace::Flow all;
  for (trace::LaunchId id = 0; id < trace.launches.size(); ++id) all.uses.push_back({id, cell});
  for (const trace::Flow& answer : answers) {
    for (const trace::CellUse& use : answer.uses) {
      if (use.cell == cell) all.uses[use.launch] = use;
    }
  }
  return all;
}

}  // namespace

void fetch_answer(trace::Trace& trace, const capture::Request& request,
                  const analysis::Question& question, const Observer& observer) {
  while (const auto errand = analysis::look_up(trace, question).errand) {
    capture::Inquiry inquiry{.cell = errand->cell};
    if (!errand->cell) inquiry.blocks[errand->launch] = errand->blocks;
    std::vector<trace::Flow> answers =
        capture::inquire(request, trace, std::move(inquiry), observer);
    if (answers.empty()) {
      throw Error(Failure::kUnsupported,
                  trace.source.name() +
                      " does not get as far when it runs again, so its values cannot be followed");
    }
    if (errand->cell) answers = {uses_of_all_launches(trace, *errand->cell, answers)};
    keep_flows(trace, std::move(answers));
  }
}

void follow_not_finite(trace::Trace& trace, const capture::Request& request,
                       const Observer& observer) {
  capture::Inquiry inquiry{.blocks = analysis::blocks_not_finite(trace)};
  if (inquiry.blocks.empty()) return;
  try {
    keep_flows(trace, capture::inquire(request, trace, std::move(inquiry), observer));
  } catch (const Error& error) {
    return observer.note(trace.source.name() + ": note: a result holds a NaN or an infinity, but " +
                         error.what());
  }
  if (auto finding = analysis::find_first_nan(trace)) trace.observed.push_back(std::move(*finding));
}

void follow_first_blocks(trace::Trace& trace, const capture::Request& request,
                         const Observer& observer) {
  capture::Inquiry inquiry;
  const analysis::Analysis analysis = analysis::analyse(trace);
  if (analysis.has_error() && !analysis.findings[0].witnesses.empty() &&
      analysis.findings[0].witnesses[0].is_thread()) {
    const trace::Witness& witness = analysis.findings[0].witnesses[0];
    inquiry.blocks[witness.launch] = {witness.block};
  }
  std::set<trace::KernelId> kernels;
  for (const trace::BlockLog& log : trace.blocks) {
    if (!kernels.insert(trace.launches[log.launch].kernel).second) continue;
    std::vector<trace::BlockIndex>& blocks = inquiry.blocks[log.launch];
    if (std::ranges::count(blocks, log.block) == 0) blocks.push_back(log.block);
  }
  keep_flows(trace, capture::inquire(request, trace, std::move(inquiry), observer));
}

}  // namespace warpwatch::app
