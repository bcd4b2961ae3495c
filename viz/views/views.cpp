#include "viz/views/views.hpp"

#include "trace/error.hpp"
#include "viz/views/banks.hpp"
#include "viz/views/barrier/barrier.hpp"
#include "viz/views/divergence.hpp"
#include "viz/views/grid/grid.hpp"
#include "viz/views/memory/memory.hpp"
#include "viz/views/sectors/sectors.hpp"
#include "viz/views/streams/streams.hpp"
#include "viz/views/thread.hpp"

namespace warpwatch::viz {
namespace {

struct ViewEntry {
  std::string_view name;
  std::unique_ptr<View> (*make)(const Subject&);
  std::vector<std::string_view> aspects;
};

const std::vector<ViewEntry> kViews = {
    {"barrier", make_barrier_view},
    {"divergence", make_divergence_view},
    {"banks", make_banks_view},
    {"streams", make_streams_view},
    {"memory", make_memory_view, {"cells", "queue", "shuffles", "tile", "tree"}},
    {"sectors", make_sectors_view, {"constant", "global"}},
    {"grid", make_grid_view, {"limits", "sms", "warps"}},
    {"thread", make_thread_view},
};

}  // namespace

std::vector<std::string> view_names() {
  std::vector<std::string> names;
  names.reserve(kViews.size());
  for (const ViewEntry& entry : kViews) names.emplace_back(entry.name);
  return names;
}

std::unique_ptr<View> make_view(std::string_view name, const Subject& subject) {
  Subject named = subject;
  named.view_name = name;
  std::string known;
  for (const ViewEntry& entry : kViews) {
    if (entry.name == name) return entry.make(named);
    known.append(known.empty() ? "" : ", ").append(entry.name);
    for (const std::string_view aspect : entry.aspects) {
      const std::string full = std::string(entry.name).append("/").append(aspect);
      if (full == name) return entry.make(named);
      if (tab_of(name) == entry.name) known.append(", ").append(full);
    }
  }
  throw Error("there is no view '" + std::string(name) + "'; the views are " + known);
}

}  // namespace warpwatch::viz
