#include "app/runs/fix.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "analysis/fixes/proposals.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "capture/build/diagnostics.hpp"
#include "capture/process/child.hpp"
#include "capture/process/folders.hpp"
#include "player/inputs/run.hpp"
#include "viz/text/coverage.hpp"
#include "viz/text/findings.hpp"

namespace warpwatch::app {
namespace {

using source::Patch;

/// Each is a build and a run of some seconds.
constexpr int kMostEditsTried = 60;

struct WarpOrder {
  trace::Schedule schedule;
  std::uint64_t seed;
};
constexpr std::array kOtherOrders = {WarpOrder{trace::Schedule::kMixed, 7},
                                     WarpOrder{trace::Schedule::kInOrder, 0},
                                     WarpOrder{trace::Schedule::kReversed, 0}};

Patch joined(const std::vector<Patch>& edits) {
  Patch all;
  for (const Patch& edit : edits) all = all + edit;
  return all;
}

std::size_t count_errors(const player::Run& run) {
  return std::ranges::count_if(run.analysis.findings, &trace::Finding::is_error);
}

class FixSearch {
 public:
  FixSearch(const player::Input& input, const player::RunSettings& settings,
            const viz::Catalog& words, const Observer& observer)
      : input_(input),
        settings_(settings),
        words_(words),
        observer_{.progress = observer.progress, .stop = observer.stop},
        original_(source_of(disk(), with_build_options(disk(), input, settings))),
        program_(original_, options_of(input, settings).defines) {
    settings_.device = player::DeviceChoice::kEmulator;
    settings_.probes = trace::Probes::kAll;
  }

  Fix find() && {
    player::Run run = run_in_every_order({});
    if (!run.analysis.has_error()) return nothing_to_mend(run);
    const bool had_switches_off = !run.settings.edits.off.empty();
    if (had_switches_off) {
      settings_.edits.off.clear();
      settings_.all_switches_off = false;
      run = run_in_every_order({});
    }
    while (run.analysis.has_error()) {
      std::optional<player::Run> better = improve(run);
      if (!better) return no_fix(run);
      run = std::move(*better);
    }
    drop_needless_edits();
    Fix fix{Fix::Result::kMended, mended_files(joined(edits_))};
    if (had_switches_off) fix.remarks.push_back(words_("fix.switches"));
    fix.remarks.push_back(words_("fix.proved", {{"orders", kOtherOrders.size() + 1}}));
    if (!run.trace.outcome.succeeded()) {
      fix.remarks.push_back(words_("fix.still_fails", {{"code", run.trace.outcome.exit_code}}));
    }
    return fix;
  }

 private:
  std::vector<MendedFile> mended_files(const Patch& patch) const {
    std::vector<MendedFile> files;
    for (FileId id = 0; id < original_.files.size(); ++id) {
      if (std::ranges::count(patch, id, &source::Replacement::file) == 0) continue;
      files.push_back(
          {original_.files[id], id, source::apply_patch(original_.files[id].text, id, patch)});
    }
    return files;
  }

  /// Its findings and calls are put back on the lines of the original.
  player::Run run_with(const Patch& patch, const player::RunSettings& settings) const {
    const std::vector<MendedFile> files = mended_files(patch);
    player::Input input = input_;
    for (const MendedFile& file : files) {
      if (file.id == 0) {
        input.text = file.mended.text;
        continue;
      }
      std::erase_if(input.headers,
                    [&](const SourceFile& header) { return header.path == file.original.path; });
      input.headers.push_back({file.original.path, file.mended.text});
    }
    player::Run run = make_run(LocalCapture(), input, settings, observer_);
    if (observer_.stop.stop_requested()) throw Cancelled();
    const auto put_back = [&](Line& line) {
      const auto file = std::ranges::find(files, line.file(), &MendedFile::id);
      if (file == files.end() || line.number() == 0 ||
          line.number() > file->mended.origins.size()) {
        return;
      }
      line = Line(line.file(), file->mended.origins[line.number() - 1]);
    };
    for (trace::HostCall& call : run.trace.calls) put_back(call.line);
    for (trace::Finding& finding : run.analysis.findings) {
      put_back(finding.mistake.line);
      for (trace::Witness& witness : finding.witnesses) put_back(witness.line);
    }
    return run;
  }

  /// The first run that has an error, or else the last.
  player::Run run_in_every_order(const Patch& patch) const {
    player::Run run = run_with(patch, settings_);
    for (const auto [schedule, seed] : kOtherOrders) {
      if (run.analysis.has_error() || !is_checked(run)) break;
      player::RunSettings other = settings_;
      other.schedule = schedule;
      other.seed = seed;
      run = run_with(patch, other);
    }
    return run;
  }

  static bool is_checked(const player::Run& run) {
    return run.analysis.coverage.complete() && run.trace.outcome.ending == trace::Ending::kExited;
  }

  /// Empty if it does not build, or passes only by a fault of another sort.
  std::optional<player::Run> try_out(const Patch& patch) {
    if (source::overlaps_itself(patch) || !tried_.insert(patch).second ||
        ++trials_ > kMostEditsTried) {
      return {};
    }
    try {
      player::Run run = run_in_every_order(patch);
      const bool is_fragile =
          std::ranges::count(run.analysis.findings, trace::FindingKind::kFragileBarrier,
                             &trace::Finding::kind) > 0;
      if (run.analysis.has_error() || (is_checked(run) && !is_fragile)) return run;
    } catch (const capture::CompileError&) {
      return {};
    }
    return {};
  }

  /// An edit may uncover another race, but must bring no error of any other kind.
  static bool is_better(const player::Run& after, const player::Run& before,
                        const trace::Finding& target) {
    const auto is_harm = [&](const trace::Finding& finding) {
      const bool is_race = finding.kind == trace::FindingKind::kSharedRace ||
                           finding.kind == trace::FindingKind::kGlobalRace ||
                           finding.kind == trace::FindingKind::kAsyncHazard;
      return finding.is_error() && !is_race && !analysis::has_the_like(before.analysis, finding);
    };
    return !analysis::has_the_like(after.analysis, target) &&
           count_errors(after) <= count_errors(before) &&
           std::ranges::none_of(after.analysis.findings, is_harm);
  }

  /// Takes the first edit that mends one of the errors.
  std::optional<player::Run> improve(const player::Run& run) {
    for (const trace::Finding& finding : run.analysis.findings) {
      if (!finding.is_error()) continue;
      for (const Patch& edit : analysis::propose_fixes(program_, run.trace, finding)) {
        // It takes the place of earlier edits of the same text.
        std::vector<Patch> edits = edits_;
        std::erase_if(
            edits, [&](const Patch& earlier) { return source::overlaps_itself(earlier + edit); });
        edits.push_back(edit);
        std::optional<player::Run> after = try_out(joined(edits));
        if (!after || !is_better(*after, run, finding)) continue;
        edits_ = std::move(edits);
        return after;
      }
    }
    return {};
  }

  /// A later edit may have done an earlier one's work too.
  void drop_needless_edits() {
    for (std::size_t at = 0; at + 1 < edits_.size();) {
      std::vector<Patch> others = edits_;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(at));
      const std::optional<player::Run> run = try_out(joined(others));
      if (run && !run->analysis.has_error()) {
        edits_ = std::move(others);
      } else {
        ++at;
      }
    }
  }

  Fix nothing_to_mend(const player::Run& run) const {
    Fix fix{Fix::Result::kNothingToMend, {}, {words_("fix.nothing")}};
    if (!is_checked(run)) {
      std::ranges::move(viz::describe_coverage(words_, run.trace, run.analysis.coverage),
                        std::back_inserter(fix.remarks));
    }
    if (!run.trace.outcome.succeeded()) {
      fix.remarks.push_back(words_("fix.fails", {{"code", run.trace.outcome.exit_code}}));
    }
    return fix;
  }

  Fix no_fix(const player::Run& run) const {
    const viz::FindingText error = viz::describe(words_, run.trace, run.analysis.findings.front());
    const char* const key = trials_ > kMostEditsTried ? "fix.gave_up"
                            : !edits_.empty()         ? "fix.remains"
                            : trials_ > 0             ? "fix.none_worked"
                                                      : "fix.no_edit";
    Fix fix{.remarks = {words_(
                key, {{"count", std::min(trials_, kMostEditsTried)}, {"error", error.message}})}};
    if (!error.fix.empty()) fix.remarks.push_back(words_("fix.by_hand", {{"advice", error.fix}}));
    return fix;
  }

  const player::Input& input_;
  player::RunSettings settings_;
  const viz::Catalog& words_;
  Observer observer_;
  Source original_;
  analysis::ProgramText program_;
  std::vector<Patch> edits_;
  std::set<Patch> tried_;
  int trials_ = 0;
};

}  // namespace

Fix find_fix(const player::Input& input, const player::RunSettings& settings,
             const viz::Catalog& words, const Observer& observer) {
  return FixSearch(input, settings, words, observer).find();
}

std::string unified_diff(const std::string& path, std::string_view before, std::string_view after) {
  const capture::TemporaryFolder folder;
  write_file(folder.path() / "before", before);
  write_file(folder.path() / "after", after);
  // `patch` takes a name with a space only up to a tab.
  const std::string name = path + (path.find(' ') == std::string::npos ? "" : "\t");
  const trace::Outcome outcome =
      capture::run_child(
          {.arguments = {"/usr/bin/env", "diff", "-a", "-u", "-L", "a/" + name, "-L", "b/" + name,
                         folder.path() / "before", folder.path() / "after"}})
          .outcome;
  if (outcome.exit_code > 1) throw Error("cannot run diff: " + outcome.standard_error);
  return outcome.standard_output;
}

}  // namespace warpwatch::app
