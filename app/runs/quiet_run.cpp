#include "app/runs/quiet_run.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "capture/machine.hpp"
#include "source/pauses.hpp"

namespace warpwatch::app {
namespace {

bool start_alike(const auto& one, const auto& other, const auto& key) {
  const auto [in_one, in_other] = std::ranges::mismatch(one, other, {}, key, key);
  return in_one == one.end() || in_other == other.end();
}

}  // namespace

std::optional<trace::Trace> rerun_quietly(capture::Request request, const Observer& observer) {
  if (std::exchange(request.inherit_input, false) &&
      std::ranges::any_of(request.source.files, source::reads_input, &SourceFile::text)) {
    return {};
  }
  try {
    return capture::run(request, {.progress = observer.progress, .stop = observer.stop});
  } catch (const Error&) {
    return {};
  }
}

std::optional<trace::Trace> repeat_quietly(const trace::Trace& first,
                                           const capture::Request& request,
                                           const Observer& observer) {
  const auto launch = [](const trace::Launch& it) {
    return std::tie(it.kernel, it.grid, it.block);
  };
  const auto region = [](const trace::Region& it) { return std::tie(it.kind, it.bytes); };
  std::optional<trace::Trace> again = rerun_quietly(request, observer);
  if (again && start_alike(again->launches, first.launches, launch) &&
      start_alike(again->regions, first.regions, region)) {
    return again;
  }
  return {};
}

}  // namespace warpwatch::app
