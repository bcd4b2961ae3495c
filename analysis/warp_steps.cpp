#include "analysis/warp_steps.hpp"

#include <utility>

namespace warpwatch::analysis {
namespace {

using trace::kNone;
using trace::LaneMask;
using trace::SiteKind;

class Walker {
 public:
  explicit Walker(const trace::Trace& trace) : trace_(trace) {}

  void visit(const trace::WarpEvent& event, trace::EventIndex index) {
    const trace::Site& site = trace_.site(event);
    switch (site.kind) {
      case SiteKind::kEntry:
      case SiteKind::kBarrierRelease:
      case SiteKind::kSwitchedOff:
        return;
      case SiteKind::kExit:
        exited_ |= event.mask;
        return;
      case SiteKind::kStep:
        block_start_ = result.steps.size();
        for (const trace::Line line : site.lines) add_step(line, event.mask, index);
        return;
      default:
        act(event, index);
    }
  }

  WarpSteps result;

 private:
  struct OpenSplit {
    std::uint32_t split;
    trace::SiteId site;
  };

  /// Ends the splits whose live lanes are all in `mask`. Returns the outermost that rejoined.
  std::uint32_t close_splits(LaneMask mask) {
    std::uint32_t rejoined = kNone;
    for (std::size_t i = open_.size(); i-- > 0;) {
      Split& split = result.splits[open_[i].split];
      const LaneMask first = split.first.mask & ~exited_, second = split.second.mask & ~exited_;
      if (((first | second) & ~mask) != 0) continue;
      if (first != 0 && second != 0) {
        split.rejoin = result.steps.size();
        rejoined = open_[i].split;
      }
      open_.erase(open_.begin() + i);
    }
    return rejoined;
  }

  void add_step(trace::Line line, LaneMask mask, trace::EventIndex event) {
    auto& steps = result.steps;
    WarpStep step{.line = line, .mask = mask, .event = event, .rejoins = close_splits(mask)};
    // Unoptimised code cuts one line into several basic blocks.
    if (!steps.empty() && step.rejoins == kNone && steps.back().line == line &&
        steps.back().mask == mask && steps.back().kind != SiteKind::kBranch) {
      block_start_ = std::min(block_start_, steps.size() - 1);
      return;
    }
    for (const OpenSplit& open : open_) {
      const Split& split = result.splits[open.split];
      if ((mask & ~(split.first.mask | split.second.mask)) != 0) continue;
      ++step.depth;
      step.inside = open.split;
    }
    steps.push_back(step);
  }

  /// A branch ends its basic block, so it belongs to the last step.
  WarpStep& step_of(const trace::WarpEvent& event, trace::EventIndex index, bool is_split) {
    auto& steps = result.steps;
    for (std::size_t i = steps.size(); i-- > block_start_;) {
      if (steps[i].line == event.line && (event.mask & ~steps[i].mask) == 0) return steps[i];
      if (is_split) break;
    }
    add_step(event.line, event.mask, index);
    return steps.back();
  }

  void act(const trace::WarpEvent& event, trace::EventIndex index) {
    const trace::Site& site = trace_.site(event);
    const bool is_split = diverges(trace_, event);
    WarpStep& step = step_of(event, index, is_split);
    if (step.kind == SiteKind::kStep || step.kind == SiteKind::kLoad || is_split)
      step.kind = site.kind;
    if (!is_split) return;

    const auto entered = [&](trace::SiteId id) { return id == kNone ? 0 : trace_.sites[id].line; };
    Split split{.step = static_cast<std::uint32_t>(result.steps.size() - 1),
                .first = {event.mask & ~event.detail, entered(site.not_taken)},
                .second = {event.mask & event.detail, entered(site.taken)}};
    if (split.second.line < split.first.line) std::swap(split.first, split.second);
    step.splits = result.splits.size();
    result.splits.push_back(split);
    // Lanes that leave a loop one trip after another make one bracket, not a nest of them.
    if (open_.empty() || open_.back().site != event.site)
      open_.push_back({step.splits, event.site});
  }

  const trace::Trace& trace_;
  std::vector<OpenSplit> open_;
  LaneMask exited_ = 0;
  /// The first step of the basic block in progress.
  std::size_t block_start_ = 0;
};

}  // namespace

bool diverges(const trace::Trace& trace, const trace::WarpEvent& event) {
  const LaneMask taken = event.detail & event.mask;
  return trace.site(event).kind == SiteKind::kBranch && taken != 0 && taken != event.mask;
}

WarpSteps trace_warp(const trace::Trace& trace, const trace::BlockLog& block,
                     trace::WarpIndex warp) {
  Walker walker(trace);
  for (trace::EventIndex index = 0; index < block.events.size(); ++index) {
    if (block.events[index].warp == warp) walker.visit(block.events[index], index);
  }
  return std::move(walker.result);
}

}  // namespace warpwatch::analysis
