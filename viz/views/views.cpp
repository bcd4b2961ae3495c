#include "viz/views/views.hpp"

#include "viz/views/banks.hpp"
#include "viz/views/barrier/barrier.hpp"
#include "viz/views/divergence.hpp"
#include "viz/views/grid/grid.hpp"
#include "viz/views/memory/memory.hpp"
#include "viz/views/profile/profile.hpp"
#include "viz/views/sectors/sectors.hpp"
#include "viz/views/streams/streams.hpp"
#include "viz/views/thread.hpp"

namespace warpwatch::viz {
namespace {

struct ViewEntry {
  std::string_view name;
  std::unique_ptr<View> (*make)(const Subject&);
};

const std::vector<ViewEntry> kViews = {
    {"barrier", make_barrier_view}, {"divergence", make_divergence_view},
    {"banks", make_banks_view},     {"streams", make_streams_view},
    {"memory", make_memory_view},   {"sectors", make_sectors_view},
    {"grid", make_grid_view},       {"thread", make_thread_view},
    {"profile", make_profile_view},
};

}  // namespace

std::unique_ptr<View> make_view(std::string_view name, const Subject& subject) {
  check_view_name(name);
  Subject named = subject;
  named.view_name = name;
  return std::ranges::find(kViews, tab_of(name), &ViewEntry::name)->make(named);
}

}  // namespace warpwatch::viz
