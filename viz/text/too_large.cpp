#include "viz/text/too_large.hpp"

#include <algorithm>

#include "source/constants.hpp"

namespace warpwatch::viz {

FindingText describe_too_large(const Catalog& words, const trace::Trace& trace) {
  const auto has_ended = [](const trace::Operation& work) {
    return work.kind == trace::OperationKind::kKernel && work.time.duration() > 0;
  };
  const std::size_t launches = std::min<std::size_t>(
      std::ranges::count_if(trace.operations, has_ended) + 1, trace.launches.size());
  FindingText text{
      words("findings.too_large.title"),
      words("findings.too_large.message",
            {{"percent", trace.outcome.percent_of_last_launch}, {"launches", launches}}),
      words("findings.too_large.fix")};
  // Above a block's largest size, the largest constant is most likely that of the problem.
  std::int64_t largest = 1024;
  for (const source::Constant& constant : source::knob_constants(trace.source)) {
    const std::int64_t value = source::evaluate(constant.value, {}).value_or(0);
    if (value <= largest) continue;
    largest = value;
    text.fix =
        words("findings.too_large.fix_constant", {{"name", constant.name}, {"value", value / 16}});
  }
  return text;
}

}  // namespace warpwatch::viz
