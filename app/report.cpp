#include "app/report.hpp"

#include <cstdio>

#include "trace/error.hpp"

namespace warpwatch::app {

int report(const trace::Trace& trace, const std::filesystem::path& json) {
  if (!json.empty()) throw Error("this build has no analyses to write as JSON");
  std::fprintf(stderr, "%s: %zu blocks were logged; races were not checked\n",
               trace.source.name.c_str(), trace.blocks.size());
  return trace.outcome.succeeded() ? 0 : 1;
}

}  // namespace warpwatch::app
