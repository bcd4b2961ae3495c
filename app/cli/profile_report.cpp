#include "app/cli/profile_report.hpp"

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "analysis/analysis.hpp"
#include "analysis/time/changes.hpp"
#include "app/cli/command_line.hpp"
#include "app/cli/report_json.hpp"
#include "app/cli/terminal.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "viz/text/findings.hpp"
#include "viz/text/numbers.hpp"
#include "viz/text/profile.hpp"
#include "viz/text/run_title.hpp"
#include "viz/text/witnesses.hpp"

namespace warpwatch::app {
namespace {

using analysis::KernelProfile;

std::string indented(const std::string& row) { return "    " + row + "\n"; }

viz::Fields time_fields(const viz::Catalog& words, double nanoseconds, std::size_t launches) {
  return {{"time", viz::duration_text(words, nanoseconds)},
          {"launches", words("profile.launches", {{"count", launches}})}};
}

std::string dearest_lines(const viz::Catalog& words, const Source& source,
                          const KernelProfile& kernel) {
  constexpr std::size_t kMostLines = 3;
  std::multimap<double, Line, std::greater<>> by_share;
  for (const auto& [line, share] : kernel.line_shares) by_share.emplace(share, line);
  std::string list;
  std::size_t listed = 0;
  for (const auto& [share, line] : by_share) {
    if (share < 0.05 || listed++ == kMostLines) break;
    append_item(list, words("profile.line_share", {{"share", viz::decimal(100 * share)},
                                                   {"line", viz::line_name(words, source, line)}}));
  }
  return list.empty() ? "" : indented(words("profile.lines", {{"lines", list}}));
}

/// One kernel that is launched in several shapes is several things to compare.
std::string shapes_text(const viz::Catalog& words, const trace::Trace& trace,
                        const KernelProfile& kernel) {
  constexpr std::size_t kMostShapes = 12;
  if (kernel.shapes.size() < 2 || kernel.shapes.size() > kMostShapes) return "";
  std::string out;
  for (const analysis::ShapeProfile& shape : kernel.shapes) {
    const trace::Launch& launch = trace.launches[shape.launch];
    viz::Fields fields = time_fields(words, shape.nanoseconds, shape.launches);
    fields.emplace_back("grid", viz::shape_text(launch.grid));
    fields.emplace_back("block", viz::shape_text(launch.block));
    out += indented(words("profile.of_shape", fields));
  }
  return out;
}

std::string kernel_text(const viz::Catalog& words, const trace::Trace& trace,
                        const KernelProfile& kernel) {
  viz::Fields heading = time_fields(words, kernel.nanoseconds, kernel.launches);
  heading.emplace_back("name", kernel.name);
  std::string out = "\n" + words("profile.heading", heading) + "\n" +
                    indented(viz::describe_limit(words, trace, kernel).joined(words));
  for (const std::string& row : viz::describe_figures(words, trace, kernel)) out += indented(row);
  if (kernel.is_known()) out += dearest_lines(words, trace.source, kernel);
  return out + shapes_text(words, trace, kernel);
}

std::string gain_text(const viz::Catalog& words, const KernelProfile& before,
                      const KernelProfile& after, const std::string& before_name) {
  const std::string other =
      words("profile.other",
            {{"name", before_name}, {"time", viz::duration_text(words, before.nanoseconds)}});
  std::string out = indented(viz::describe_speed(words, before, after, other));
  for (const analysis::Change& change : analysis::find_changes(before, after)) {
    out += indented(indented(viz::describe(words, change)));
    out.pop_back();
  }
  return out;
}

/// Adds why its times may mislead, and says whether they may.
bool warn_of_faults(const viz::Catalog& words, const trace::Trace& trace, std::string& out) {
  const bool has_error = analysis::analyse(trace).has_error();
  if (!has_error && trace.outcome.succeeded()) return false;
  out += trace.source.name() + ": " + words(has_error ? "profile.has_errors" : "profile.failed") +
         "\n";
  return true;
}

}  // namespace

int report_profile(const viz::Catalog& words, const trace::Trace& trace,
                   const trace::Trace* against, const std::filesystem::path& json) {
  const analysis::Profile profile = analysis::make_profile(trace);
  const analysis::Profile earlier =
      against ? analysis::make_profile(*against) : analysis::Profile{};
  std::string out = trace.source.name() + ": " + viz::describe_origin(words, trace, profile) + "\n";
  if (against) {
    out += indented(words("profile.this_run", {{"title", viz::run_title(words, trace, *against)}}));
    out +=
        indented(words("profile.other_run", {{"title", viz::run_title(words, *against, trace)}}));
    if (earlier.is_measured != profile.is_measured) out += indented(words("profile.unlike"));
  }
  if (profile.kernels.empty()) out += indented(words("profile.none"));
  for (std::size_t at = 0; at < profile.kernels.size(); ++at) {
    const KernelProfile& kernel = profile.kernels[at];
    out += kernel_text(words, trace, kernel);
    if (const auto twin = analysis::find_counterpart(profile, at, earlier)) {
      const KernelProfile& before = earlier.kernels[*twin];
      out +=
          gain_text(words, before, kernel, words("profile.in_other_run", {{"name", before.name}}));
    } else if (const auto forerunner = analysis::find_forerunner(profile, at)) {
      out +=
          gain_text(words, profile.kernels[*forerunner], kernel, profile.kernels[*forerunner].name);
    }
  }
  const bool is_faulty = warn_of_faults(words, trace, out);
  if (against) warn_of_faults(words, *against, out);
  print_plainly(out, stdout);
  if (!json.empty()) write_file(json, profile_json(words, trace, profile, against, earlier));
  return is_faulty ? kExitFault : kExitClean;
}

}  // namespace warpwatch::app
