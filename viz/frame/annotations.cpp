#include "viz/frame/annotations.hpp"

#include <algorithm>
#include <map>

#include "analysis/checks/races/removed_accesses.hpp"
#include "analysis/models/line_code.hpp"
#include "viz/text/coverage.hpp"
#include "viz/text/findings.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::Verdict;

Role verdict_role(Verdict verdict) {
  switch (verdict) {
    case Verdict::kNoRaceFound:
      return Role::kWritten;
    case Verdict::kCorrectButSlow:
      return Role::kWaiting;
    case Verdict::kNotChecked:
      return Role::kMasked;
    default:
      return Role::kWrong;
  }
}

/// As a terminal would leave it, with no colour codes, tabs or space at either end.
std::string last_line_of(std::string_view output) {
  output = output.substr(0, output.find_last_not_of(" \t\r\n") + 1);
  output.remove_prefix(output.find_last_of("\r\n") + 1);
  std::string line;
  for (std::size_t at = 0; at < output.size(); ++at) {
    if (output.substr(at).starts_with("\x1b[")) {
      at = std::min(output.find_first_not_of("0123456789;", at + 2), output.size());
    } else if (static_cast<unsigned char>(output[at]) > ' ') {
      line += output[at];
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  return line;
}

/// The translation of a line that the lessons print is filed with `#` for each of its numbers.
std::string as_a_lesson_says(const Catalog& words, const std::string& line) {
  std::string key = "lesson.printed.";
  Fields numbers;
  for (std::string_view rest = line; !rest.empty();) {
    std::string_view run = rest.substr(0, rest.find_first_not_of("-0123456789."));
    run = run.substr(0, run.find_last_of("0123456789") + 1);
    if (!run.empty()) numbers.emplace_back(std::to_string(numbers.size() + 1), std::string(run));
    key += run.empty() ? rest.front() : '#';
    rest.remove_prefix(std::max<std::size_t>(run.size(), 1));
  }
  return words.entries().contains(key) ? words(key, numbers) : line;
}

/// The program's last line of output, or else how it ended.
std::string program_result(const Catalog& words, const trace::Outcome& outcome, bool is_lesson) {
  constexpr std::size_t kLongestLine = 70;
  if (const std::string why = why_stopped(words, outcome); !why.empty()) {
    return sentence(words, why);
  }
  const std::string line = last_line_of(outcome.standard_output);
  if (line.empty() || line.size() > kLongestLine) {
    return words("frame.program.status", {{"status", outcome.exit_code}});
  }
  return words("frame.program.printed",
               {{"line", is_lesson ? as_a_lesson_says(words, line) : line}});
}

/// "4" or "2.5".
std::string average(std::uint64_t sum, std::uint64_t count) {
  return decimal(static_cast<double>(sum) / static_cast<double>(count), sum % count == 0 ? 0 : 1);
}

std::string main_counter(const Catalog& words, const trace::LineCounters& line) {
  if (line.shared_passes > line.shared_requests ||
      (line.shared_requests > 0 && line.global_requests == 0)) {
    return words(
        "frame.counter.passes",
        {{"count", average(line.shared_passes, std::max<std::uint64_t>(line.shared_requests, 1))}});
  }
  if (line.global_requests > 0) {
    return words("frame.counter.sectors",
                 {{"count", average(line.global_sectors, line.global_requests)}});
  }
  return line.branches == 0
             ? ""
             : words("frame.counter.splits", {{"count", brief(line.divergent_branches)}});
}

void add_counters(const Catalog& words, const trace::LineCounters& line,
                  std::vector<RichText>& remarks) {
  const auto add = [&](const char* key, std::uint64_t requests, std::uint64_t cost) {
    if (requests == 0) return;
    remarks.push_back(rich(words, key,
                           {{"requests", decimal(requests)},
                            {"cost", decimal(cost)},
                            {"each", average(cost, requests)}}));
  };
  add("frame.line.shared", line.shared_requests, line.shared_passes);
  add("frame.line.global", line.global_requests, line.global_sectors);
  add("frame.line.branches", line.branches, line.divergent_branches);
}

}  // namespace

Banner make_banner(const Catalog& words, const trace::Trace& trace,
                   const analysis::Analysis& analysis, const analysis::Yardstick& yardstick) {
  const Verdict verdict = analysis::judge(trace, analysis, yardstick);
  Banner banner{verdict_role(verdict), verdict_title(words, verdict),
                program_result(words, trace.outcome, yardstick.checks_itself)};
  std::string reason;
  // Green would say that the answer is right, which nothing here has checked.
  const bool is_unjudged = verdict == Verdict::kNoRaceFound &&
                           analysis::judge_answer(trace, yardstick) == analysis::Answer::kUnknown;
  if (is_unjudged) banner.role = Role::kMasked;
  // Beside a wrong answer, a cost would pass for its cause.
  const bool has_nothing_else =
      !analysis.findings.empty() && analysis.coverage.complete() &&
      (verdict != Verdict::kWrong ||
       row_of(analysis.findings[0].kind).severity != trace::Severity::kCost);
  if (analysis.has_error() || verdict == Verdict::kCorrectButSlow || has_nothing_else) {
    const trace::Finding& worst = analysis.findings.front();
    const std::string message = sentence(words, describe(words, trace, worst).message);
    const bool says_how_it_ended = worst.cause == trace::Cause::kTimeLimit;
    banner.detail = says_how_it_ended ? message : banner.detail + "\n" + message;
    const std::vector<Line> lines = analysis::lines_of(worst);
    reason = describe(words, trace, worst).title;
    if (!lines.empty()) {
      reason = words("frame.program.reason", {{"finding", reason}, {"line", lines.back()}});
    }

    if (verdict == Verdict::kNoRaceFound &&
        row_of(worst.kind).severity == trace::Severity::kDoubt) {
      banner.role = Role::kWaiting;
    }
  } else if (!analysis.coverage.gaps.empty() && analysis.coverage.blocks_checked > 0) {
    const trace::Gap& gap = analysis.coverage.gaps.front();
    banner.detail +=
        "\n" + sentence(words, verdict == Verdict::kNotChecked ? reason_for(words, trace, gap)
                                                               : describe(words, trace, gap));
  } else if (!analysis.coverage.complete()) {
    // The first part is the count of blocks, which says nothing when it is all of them.
    const std::vector<std::string> parts = describe_coverage(words, trace, analysis.coverage);
    const bool skips_count = !analysis.coverage.sampled() && parts.size() > 1;
    banner.detail += "\n" + sentence(words, parts.at(skips_count ? 1 : 0));
    if (analysis.coverage.blocks_total > 0 && analysis.coverage.blocks_checked == 0) {
      reason = words("frame.program.unlogged");
    }

  } else if (is_unjudged) {
    banner.detail += "\n" + words("frame.program.unjudged");
  }
  if (reads_modelled_timers(trace)) {
    banner.detail.insert(std::min(banner.detail.find('\n'), banner.detail.size()),
                         " " + words("frame.program.modelled"));
  }
  banner.gist = reason.empty() ? banner.detail
                               : banner.detail.substr(0, banner.detail.find('\n')) + " " + reason;
  std::ranges::replace(banner.gist, '\n', ' ');
  return banner;
}

std::vector<LineNote> make_line_notes(const Catalog& words, const analysis::Analysis& analysis) {
  std::map<Line, LineNote> by_line;
  for (const trace::LineCounters& line : analysis.lines) {
    by_line[line.line].counter = main_counter(words, line);
  }
  for (const trace::Gap& gap : analysis.coverage.gaps) {
    by_line[gap.line].counter = words("findings.gap.mark");
  }
  for (std::size_t i = analysis.findings.size(); i-- > 0;) {
    for (const Line line : analysis::lines_of(analysis.findings[i])) {
      by_line[line].finding = i;
      by_line[line].is_error = analysis.findings[i].is_error();
    }
  }
  std::vector<LineNote> notes;
  for (auto& [line, note] : by_line) {
    note.line = line;
    notes.push_back(std::move(note));
  }
  return notes;
}

Inspection inspect_line(const Catalog& words, const trace::Trace& trace,
                        const analysis::Analysis& analysis, Line line) {
  Inspection inspection{line, {}, analysis::ptx_of_line(trace, line)};
  for (const trace::Gap& gap : analysis.coverage.gaps) {
    if (gap.line != line) continue;
    inspection.remarks.push_back(
        rich(words, "frame.line.gap", {{"text", sentence(words, describe(words, trace, gap))}}));
  }
  for (const trace::Finding& finding : analysis.findings) {
    if (std::ranges::count(analysis::lines_of(finding), line) == 0) continue;
    const FindingText text = describe(words, trace, finding);
    inspection.remarks.push_back({{sentence(words, text.message),
                                   finding.is_error() ? Role::kWrongText : Role::kWaitingText}});
    if (!text.fix.empty()) inspection.remarks.push_back({{sentence(words, text.fix)}});
  }
  const auto counters = std::ranges::find(analysis.lines, line, &trace::LineCounters::line);
  if (counters != analysis.lines.end()) add_counters(words, *counters, inspection.remarks);
  const bool lost_branch = std::ranges::count(analysis::find_removed_branches(trace), line) > 0;
  if (lost_branch ||
      (!trace.options.as_written && analysis::find_removed_shared_access(trace) == line)) {
    inspection.remarks.push_back(
        rich(words, lost_branch ? "frame.line.no_branch" : "frame.line.no_access"));
    inspection.offers_as_written = true;
  }
  if (inspection.ptx.empty()) inspection.remarks.push_back(rich(words, "frame.line.no_ptx"));
  return inspection;
}

}  // namespace warpwatch::viz
