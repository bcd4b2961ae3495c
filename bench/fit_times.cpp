// Holds the time model to an H100: bench/times runs it, and docs/time-model.md explains it.
// It prints each case's error, the figures that suit the fitting half best, or a chart.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/time/time_model.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::analysis {
namespace {

struct Case {
  std::string name, family;
  /// "fitting", "validation" or "unseen".
  std::string part;
  double microseconds = 0;
  Work work;
  LaunchShape shape;

  double modelled(const Figures& gpu) const {
    return time_of(work, shape, gpu).nanoseconds() / 1000;
  }
  double error(const Figures& gpu) const { return std::log(modelled(gpu) / microseconds); }
};

/// A trace's program printed one case's name for each launch.
std::vector<Case> read_cases(const char* times, std::span<char*> traces) {
  std::map<std::string, Case> measured;
  std::ifstream rows(times);
  for (std::string row; std::getline(rows, row);) {
    Case each;
    if (std::istringstream(row) >> each.name >> each.part >> each.microseconds) {
      measured[each.name] = each;
    }
  }
  std::vector<Case> cases;
  for (const char* path : traces) {
    const trace::Trace trace = trace::read_trace(path);
    std::istringstream printed(trace.outcome.standard_output);
    for (const trace::Launch& launch : trace.launches) {
      std::string name, timer;
      printed >> name >> timer;
      if (!measured.contains(name)) continue;
      Case& each = cases.emplace_back(measured[name]);
      each.family = name.substr(0, name.find('/'));
      each.work = total_of(launch.counts);
      each.shape = shape_of(trace, launch);
    }
  }
  return cases;
}

#define FIGURE(name) {#name, &Figures::name}
const std::vector<std::pair<const char*, double Figures::*>> kFitted = {
    FIGURE(launch_cycles),         FIGURE(block_latency),        FIGURE(cycles_between_blocks),
    FIGURE(issue_cycles),          FIGURE(tensor_slowdown),      FIGURE(pass_cycles),
    FIGURE(shuffle_cycles),        FIGURE(constant_turn_cycles), FIGURE(local_cycles),
    FIGURE(sm_read_bytes),         FIGURE(sm_write_bytes),       FIGURE(l2_read_sectors),
    FIGURE(l2_write_sectors),      FIGURE(l2_atomic_sectors),    FIGURE(l2_requests),
    FIGURE(l2_kept_bytes),         FIGURE(l2_lost_bytes),        FIGURE(dram_bytes),
    FIGURE(partial_write_bytes),   FIGURE(atomic_turn_cycles),   FIGURE(real_turn_cycles),
    FIGURE(limit_overlap),         FIGURE(latency_overlap),      FIGURE(own_work),
    FIGURE(own_work_with_barriers)};

/// Moves one figure at a time, in ever smaller steps. One that no case depends on stays.
void fit(const std::vector<Case>& cases) {
  const auto loss = [&](const Figures& gpu) {
    double sum = 0;
    for (const Case& each : cases) {
      if (each.part == "fitting") sum += std::pow(std::abs(each.error(gpu)), 1.5);
    }
    // A figure should keep its meaning, so it strays from the file's only where cases agree.
    for (const auto& [name, figure] : kFitted) {
      sum += 0.5 * std::pow(std::log(gpu.*figure / kH100.*figure), 2);
    }
    return sum;
  };
  Figures best = kH100;
  for (const double step : {1.3, 1.1, 1.03, 1.01}) {
    for (bool improves = true; std::exchange(improves, false);) {
      for (const auto& [name, figure] : kFitted) {
        for (const double factor : {step, 1 / step}) {
          Figures tried = best;
          tried.*figure *= factor;
          if (loss(tried) > loss(best) - 0.002) continue;
          best = tried;
          improves = true;
        }
      }
    }
  }
  for (const auto& [name, figure] : kFitted) std::printf("%s = %.3g\n", name, best.*figure);
}

void print_summary(std::string_view part, const std::vector<Case>& cases) {
  std::vector<double> errors;
  double worst = 1;
  int pairs = 0, ordered = 0;
  for (const Case& one : cases) {
    if (one.part != part) continue;
    errors.push_back(std::abs(std::exp(one.error(kH100)) - 1));
    worst = std::max(worst, std::exp(std::abs(one.error(kH100))));
    for (const Case& other : cases) {
      if (other.family != one.family || one.family.ends_with("micro") ||
          other.microseconds < 1.25 * one.microseconds) {
        continue;
      }
      ++pairs;
      if (one.modelled(kH100) < other.modelled(kH100)) {
        ++ordered;
      } else {
        std::printf("out of order: %s and %s\n", one.name.c_str(), other.name.c_str());
      }
    }
  }
  if (errors.empty()) return;
  std::ranges::sort(errors);
  std::printf("%s: %zu cases, median error %.0f%%, worst factor %.2f, %d of %d pairs in order\n",
              part.data(), errors.size(), 100 * errors[errors.size() / 2], worst, ordered, pairs);
}

void print_errors(const std::vector<Case>& cases) {
  for (const Case& each : cases) {
    const Timing timing = time_of(each.work, each.shape);
    std::printf("%-38s %7.1f %7.1f %5.2f ", each.name.c_str(), each.microseconds,
                each.modelled(kH100), std::exp(each.error(kH100)));
    for (std::size_t at = 0; at + 1 < kLimitNames.size(); ++at) {
      if (timing.needs[at] < timing.cycles / 6) continue;
      std::printf(" %s %.1f", kLimitNames[at].data(), to_nanoseconds(timing.needs[at]) / 1000);
    }
    std::printf("\n");
  }
  for (const char* part : {"fitting", "validation", "unseen"}) print_summary(part, cases);
}

/// Both axes run from 1 to 1,000 microseconds.
void print_chart(const std::vector<Case>& cases) {
  const auto x = [](double time) { return 70 + 160 * std::log10(time); };
  const auto y = [](double time) { return 500 - 160 * std::log10(time); };
  const auto line = [&](double x1, double y1, double x2, double y2, const char* style) {
    std::printf("<path d='M%.1f %.1fL%.1f %.1f' %s/>\n", x(x1), y(y1), x(x2), y(y2), style);
  };
  const auto text = [](double left, double top, const char* anchor, const std::string& words) {
    std::printf("<text x='%.0f' y='%.0f' text-anchor='%s'>%s</text>\n", left, top, anchor,
                words.c_str());
  };
  const std::map<std::string, const char*> colours = {
      {"fitting", "#A9B5C6"}, {"validation", "#0072B2"}, {"unseen", "#E69F00"}};
  const auto dot = [&](double left, double top, const std::string& part) {
    std::printf("<circle cx='%.1f' cy='%.1f' r='4' fill='%s'/>\n", left, top, colours.at(part));
  };
  std::printf(
      "<svg xmlns='http://www.w3.org/2000/svg' width='580' height='560' font-family='sans-serif' "
      "font-size='15'>\n<rect width='580' height='560' fill='white'/>\n");
  for (const int time : {1, 10, 100, 1000}) {
    line(time, 1, time, 1000, "stroke='#E4E9F0'");
    line(1, time, 1000, time, "stroke='#E4E9F0'");
    text(x(time), 520, "middle", std::to_string(time));
    text(62, y(time) + 5, "end", std::to_string(time));
  }
  line(1, 1, 1000, 1000, "stroke='#111822'");
  line(1, 2, 500, 1000, "stroke='#7C899B' stroke-dasharray='5'");
  line(2, 1, 1000, 500, "stroke='#7C899B' stroke-dasharray='5'");
  text(310, 546, "middle", "Measured on an H100, µs");
  std::printf(
      "<text transform='translate(20 260) rotate(-90)' text-anchor='middle'>Modelled, µs</text>\n");
  text(540, 486, "end", "dashed: a factor of two");
  double top = 20;
  for (const char* part : {"fitting", "validation", "unseen"}) {
    dot(90, top += 22, part);
    text(102, top + 5, "start", part);
    for (const Case& each : cases) {
      if (each.part == part) dot(x(each.microseconds), y(each.modelled(kH100)), part);
    }
  }
  std::printf("</svg>\n");
}

}  // namespace
}  // namespace warpwatch::analysis

int main(int argc, char** argv) {
  using namespace warpwatch::analysis;
  const std::map<std::string_view, void (*)(const std::vector<Case>&)> jobs = {
      {"errors", print_errors}, {"fit", fit}, {"chart", print_chart}};
  if (argc < 4 || !jobs.contains(argv[1])) {
    std::fprintf(stderr, "usage: warpwatch-fit-times errors|fit|chart TIMES TRACE...\n");
    return 2;
  }
  jobs.at(argv[1])(read_cases(argv[2], {argv + 3, argv + argc}));
}
