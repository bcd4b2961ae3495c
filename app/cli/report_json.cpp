#include "app/cli/report_json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "viz/text/coverage.hpp"
#include "viz/text/findings.hpp"
#include "viz/text/profile.hpp"

namespace warpwatch::app {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string with_dashes(std::string key) {
  std::ranges::replace(key, '_', '-');
  return key;
}

Json place_json(const Source& source, Line line) {
  return {{"file", source.file_of(line).path}, {"line", line.number()}};
}

Json finding_json(const Source& source, const ReportedFinding& reported) {
  const auto& [finding, words, input_lines] = reported;
  Json lines = Json::array(), places = Json::array();
  for (const Line line : input_lines) lines.push_back(line.number());
  for (const Line line : analysis::lines_of(finding)) places.push_back(place_json(source, line));
  Json json = {{"kind", analysis::kind_name(finding.kind)},
               {"severity", finding.is_error() ? "error" : "note"},
               {"lines", lines},
               {"places", places},
               {"count", finding.count},
               {"message", words.message},
               {"fix", words.fix}};
  if (finding.mistake.line != 0) json["cause"] = place_json(source, finding.mistake.line);
  if (finding.actual > 0) {
    json["actual"] = finding.actual;
    json["best"] = finding.best;
  }
  if (finding.as_written) json["as_written"] = true;
  if (finding.gain > 0) {
    json[finding.gain_needs_full_grid ? "gain_on_full_gpu" : "gain"] = finding.gain / 1000.0;
  }
  Json& evidence = json["evidence"];
  for (const trace::Witness& witness : finding.witnesses) {
    Json& entry = evidence.emplace_back(place_json(source, witness.line));
    if (!witness.cell.empty()) entry["cell"] = witness.cell;
    if (!witness.is_thread()) continue;
    entry["launch"] = witness.launch;
    entry["block"] = witness.block;
    entry["thread"] = witness.thread;
  }
  return json;
}

Json gaps_json(const Source& source, const std::vector<trace::Gap>& gaps) {
  Json list = Json::array();
  for (const trace::Gap& gap : gaps) {
    Json& entry = list.emplace_back(place_json(source, gap.line));
    entry["kind"] = with_dashes(std::string(analysis::gap_name(gap.kind)));
    if (!gap.name.empty()) entry["name"] = gap.name;
  }
  return list;
}

/// What follows from logs is null for a kernel that has none.
Json kernel_json(const viz::Catalog& text, const trace::Trace& trace,
                 const analysis::KernelProfile& kernel) {
  using trace::Count;
  const auto known = [&](const Json& value) { return kernel.is_known() ? value : Json(); };
  const auto whole = [&](double amount) { return known(std::llround(amount)); };
  Json needs = Json::object(), lines = Json::array();
  for (std::size_t at = 0; at < analysis::kLimitNames.size(); ++at) {
    needs[std::string(analysis::kLimitNames[at])] =
        std::round(analysis::to_nanoseconds(kernel.timing.needs[at])) / 1000;
  }
  for (const auto& [line, share] : kernel.line_shares) {
    lines.emplace_back(place_json(trace.source, line))["share"] = std::round(1000 * share) / 1000;
  }
  return {{"name", kernel.name},
          {"launches", kernel.launches},
          {"microseconds", std::round(kernel.nanoseconds) / 1000},
          {"limit", kernel.is_known() ? analysis::limit_name(kernel.timing.limit) : "unknown"},
          {"why", viz::describe_limit(text, trace, kernel).joined(text)},
          {"flops", whole(kernel.work[Count::kFlops])},
          {"global_bytes", whole(kernel.work[Count::kGlobalBytes])},
          {"shared_bytes", whole(kernel.work[Count::kSharedBytes])},
          {"l2_bytes", whole(kernel.l2_bytes())},
          {"dram_bytes", whole(kernel.timing.dram_bytes)},
          {"flops_per_byte", known(kernel.flops_per_byte())},
          {"registers", kernel.registers},
          {"spill_bytes", kernel.spill_bytes},
          {"occupancy", kernel.occupancy.warp_share},
          {"sms_used", kernel.sms_used},
          {"limits", known(needs)},
          {"lines", known(lines)}};
}

Json counters_json(const Source& source, const trace::LineCounters& line) {
  return {{"file", source.file_of(line.line).path},
          {"line", line.line.number()},
          {"shared_requests", line.shared_requests},
          {"shared_passes", line.shared_passes},
          {"global_requests", line.global_requests},
          {"global_sectors", line.global_sectors},
          {"branches", line.branches},
          {"divergent_branches", line.divergent_branches}};
}

}  // namespace

std::string report_json(const viz::Catalog& text, const trace::Trace& trace,
                        const analysis::Analysis& analysis, analysis::Verdict verdict) {
  Json findings = Json::array(), lines = Json::array();
  for (const trace::Finding& finding : analysis.findings) {
    findings.push_back(finding_json(trace.source, {text, trace, finding}));
  }
  for (const trace::LineCounters& line : analysis.lines) {
    if (line.line != 0) lines.push_back(counters_json(trace.source, line));
  }
  const analysis::Coverage& coverage = analysis.coverage;
  return dump(
      {{"schema", kSchema},
       {"device",
        {{"kind", trace.device().kind == trace::DeviceKind::kGpu ? "gpu" : "emulator"},
         {"name", trace.device().name},
         {"recorded", trace.device().recorded}}},
       {"program",
        {{"exit_code", trace.outcome.exit_code}, {"stdout", trace.outcome.standard_output}}},
       {"verdict", with_dashes(std::string(analysis::verdict_name(verdict)))},
       {"coverage",
        {{"blocks_total", coverage.blocks_total},
         {"blocks_checked", coverage.blocks_checked},
         {"blocks_screened", coverage.blocks_screened},
         {"events_dropped", coverage.events_dropped},
         {"complete", coverage.complete()},
         {"gaps", gaps_json(trace.source, coverage.gaps)},
         {"notes", viz::describe_coverage(text, trace, coverage)}}},
       {"findings", findings},
       {"lines", lines}});
}

std::string profile_json(const viz::Catalog& text, const trace::Trace& trace,
                         const analysis::Profile& profile, const trace::Trace* against,
                         const analysis::Profile& earlier) {
  Json json = {{"schema", kSchema}};
  const auto add = [&](const char* origin, const char* list, const trace::Trace& run,
                       const analysis::Profile& own) {
    json[origin] = own.is_measured ? "measured" : "modelled";
    json[list] = Json::array();
    for (const analysis::KernelProfile& kernel : own.kernels) {
      json[list].push_back(kernel_json(text, run, kernel));
    }
  };
  add("time", "kernels", trace, profile);
  if (against) add("against_time", "against", *against, earlier);
  return dump(json);
}

std::string failure_json(const Error& error) {
  constexpr std::array kKinds = {"usage", "compile", "unsupported", "file", "system"};
  return dump({{"schema", kSchema},
               {"failure",
                {{"kind", kKinds.at(static_cast<std::size_t>(error.failure()))},
                 {"message", error.what()}}}});
}

std::string audit_json(const Audit& audit) {
  Json switches = Json::array();
  for (const SwitchAudit& entry : audit.switches) {
    Json findings = Json::array();
    for (const ReportedFinding& error : entry.errors) {
      findings.push_back(finding_json(audit.source, error));
    }
    switches.push_back({{"file", audit.source.file_of(entry.line).path},
                        {"line", entry.line.number()},
                        {"call", entry.call},
                        {"result", with_dashes(std::string(need_name(entry.need)))},
                        {"findings", findings}});
  }
  return dump({{"schema", kSchema},
               {"program", {{"exit_code", audit.outcome.exit_code}}},
               {"switches", switches}});
}

}  // namespace warpwatch::app
