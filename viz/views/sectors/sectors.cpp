// Chooses between the dearest accesses to global and to constant memory.
#include "viz/views/sectors/sectors.hpp"

#include <algorithm>
#include <utility>

#include "viz/views/aspects.hpp"
#include "viz/views/choices.hpp"
#include "viz/views/sectors/request.hpp"

namespace warpwatch::viz {

std::unique_ptr<View> make_sectors_view(const Subject& subject) {
  const auto blocks = selected_blocks(subject);
  if (blocks.empty()) return no_events_view(subject);
  const auto global = dearest_access(subject, blocks, trace::Space::kGlobal);
  const auto constant = dearest_access(subject, blocks, trace::Space::kConstant);
  std::vector<Aspect> aspects;
  if (global) {
    aspects.push_back(
        {"sectors/global", [&] { return make_global_request_view(subject, global->access); }});
  }
  if (constant) {
    const auto rank = [](const AccessChoice& each) {
      return std::pair(each.on_selected_line, each.waste);
    };
    aspects.insert(global && rank(*global) > rank(*constant) ? aspects.end() : aspects.begin(),
                   {"sectors/constant",
                    [&] { return make_constant_request_view(subject, constant->access); }});
  }
  if (aspects.empty()) {
    return empty_view(rich(subject.words, "sectors.none"), subject.words("sectors.none_reason"));
  }
  return make_aspect(subject, aspects);
}

}  // namespace warpwatch::viz
