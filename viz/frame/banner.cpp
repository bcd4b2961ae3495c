#include "viz/frame/banner.hpp"

namespace warpwatch::viz {
namespace {

std::string last_line(std::string_view output) {
  output = output.substr(0, output.find_last_not_of(" \r\n") + 1);
  return std::string(output.substr(output.rfind('\n') + 1));
}

}  // namespace

Banner make_banner(const trace::Trace& trace, const Catalog& words) {
  const trace::Outcome& outcome = trace.outcome;
  const std::string line = last_line(outcome.standard_output);
  const std::string detail = words(line.empty() ? "frame.verdict.silent" : "frame.verdict.printed",
                                   {{"line", line}, {"status", outcome.exit_code}});
  if (outcome.succeeded()) return {Role::kMasked, words("frame.verdict.unchecked"), detail};
  return {Role::kWrong, words("frame.verdict.failed"), detail};
}

}  // namespace warpwatch::viz
