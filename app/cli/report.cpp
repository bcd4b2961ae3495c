#include "app/cli/report.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

#include "app/cli/command_line.hpp"
#include "app/cli/report_json.hpp"
#include "app/cli/terminal.hpp"
#include "base/files.hpp"
#include "viz/text/coverage.hpp"
#include "viz/text/findings.hpp"

namespace warpwatch::app {
namespace {

std::string place_in(const Source& source, Line line) { return source.spell(line) + ": "; }

std::string finding_text(const viz::Catalog& text, const trace::Trace& trace,
                         const trace::Finding& finding) {
  const viz::FindingText words = viz::describe(text, trace, finding);
  std::string out = place_in(trace.source, finding.witnesses[0].line) +
                    text(finding.is_error() ? "report.error" : "report.note") + ": " +
                    words.message + " [" + std::string(analysis::kind_name(finding.kind)) + "]\n";
  for (const viz::Remark& remark : words.remarks) {
    out += "    " + place_in(trace.source, remark.line) + remark.text + "\n";
  }
  if (finding.is_error() && finding.count > 1) {
    out += "    " + text("report.repeats", {{"count", finding.count}}) + "\n";
  }
  return out + "    " + text("report.fix", {{"fix", words.fix}}) + "\n";
}

/// A program may probe for memory, so this is no finding; but one that ignores it is hard to mend.
std::string failed_allocations(const viz::Catalog& text, const trace::Trace& trace) {
  std::string out;
  std::set<Line> lines;
  for (const trace::HostCall& call : trace.calls) {
    if (call.kind != trace::CallKind::kAllocate || call.error != "cudaErrorMemoryAllocation" ||
        !lines.insert(call.line).second) {
      continue;
    }
    out += place_in(trace.source, call.line) +
           text("report.failed_call", {{"call", call.name}, {"error", call.error}}) + "\n";
  }
  return out;
}

std::string summary(const viz::Catalog& text, const trace::Trace& trace,
                    const analysis::Analysis& analysis, analysis::Verdict verdict) {
  const trace::Device& device = trace.device();
  const char* origin = device.kind == trace::DeviceKind::kEmulator ? "report.emulator"
                       : device.recorded                           ? "report.recorded"
                                                                   : "report.gpu";
  const std::size_t errors = std::ranges::count_if(analysis.findings, &trace::Finding::is_error);
  std::string out =
      place_in(trace.source, 0) + viz::verdict_title(text, verdict) + ": " +
      text("report.summary",
           {{"errors", text("report.errors", {{"count", errors}})},
            {"notes", text("report.notes", {{"count", analysis.findings.size() - errors}})},
            {"origin", text(origin, {{"name", device.name}})}}) +
      "\n";
  // The status of a program that hung is that of whoever stopped it.
  const bool hung =
      std::ranges::count(analysis.findings, trace::FindingKind::kHang, &trace::Finding::kind) > 0;
  if (trace.outcome.ending == trace::Ending::kExited && trace.outcome.exit_code != 0 && !hung) {
    out += "    " + text("report.exit_code", {{"code", trace.outcome.exit_code}}) + "\n";
  }
  for (const std::string& sentence : viz::describe_coverage(text, trace, analysis.coverage)) {
    out += "    " + sentence + "\n";
  }
  return out;
}

}  // namespace

int report(const viz::Catalog& text, const trace::Trace& trace, const std::filesystem::path& json,
           const analysis::Yardstick& yardstick,
           const std::set<trace::FindingKind>& lesson_points) {
  const analysis::Analysis analysis = analysis::analyse(trace, lesson_points);
  const analysis::Verdict verdict = analysis::judge(trace, analysis, yardstick);

  std::string out = failed_allocations(text, trace);
  // Before the verdict on a wrong answer, a cost would pass for its cause.
  std::string costs;
  for (const trace::Finding& finding : analysis.findings) {
    const bool waits = verdict == analysis::Verdict::kWrong &&
                       row_of(finding.kind).severity == trace::Severity::kCost;
    (waits ? costs : out) += finding_text(text, trace, finding);
  }
  out += summary(text, trace, analysis, verdict);
  if (!costs.empty()) out += place_in(trace.source, 0) + text("report.only_speed") + "\n" + costs;
  print_plainly(out, stderr);
  if (!json.empty()) write_file(json, report_json(text, trace, analysis, verdict));
  return analysis.has_error() || !trace.outcome.succeeded() ? kExitFault : kExitClean;
}

int report(const Audit& audit, const std::filesystem::path& json) {
  std::string out;
  for (const SwitchAudit& entry : audit.switches) {
    out += place_in(audit.source, entry.line) + entry.sentence + "\n";
    for (const auto& [finding, words, lines] : entry.errors) {
      out += "    " + words.message + " [" + std::string(analysis::kind_name(finding.kind)) + "]\n";
    }
  }
  for (const std::string& caveat : audit.caveats) out += place_in(audit.source, 0) + caveat + "\n";
  print_plainly(out, stdout);
  if (!json.empty()) write_file(json, audit_json(audit));
  return audit.has_error_as_it_is || !audit.outcome.succeeded() ? kExitFault : kExitClean;
}

}  // namespace warpwatch::app
