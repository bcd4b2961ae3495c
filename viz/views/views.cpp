#include "viz/views/views.hpp"

#include "trace/error.hpp"
#include "viz/views/banks.hpp"
#include "viz/views/barrier/barrier.hpp"
#include "viz/views/divergence.hpp"
#include "viz/views/streams/streams.hpp"

namespace warpwatch::viz {
namespace {

struct Entry {
  std::string_view name;
  std::unique_ptr<View> (*make)(const Subject&);
};

const std::vector<Entry> kViews = {
    {"barrier", make_barrier_view},
    {"divergence", make_divergence_view},
    {"banks", make_banks_view},
    {"streams", make_streams_view},
};

}  // namespace

std::vector<std::string> view_names() {
  std::vector<std::string> names;
  names.reserve(kViews.size());
  for (const Entry& entry : kViews) names.emplace_back(entry.name);
  return names;
}

std::unique_ptr<View> make_view(std::string_view name, const Subject& subject) {
  std::string known;
  for (const Entry& entry : kViews) {
    if (entry.name == name) return entry.make(subject);
    known.append(known.empty() ? "" : ", ").append(entry.name);
  }
  throw Error("there is no view '" + std::string(name) + "'; the views are " + known);
}

}  // namespace warpwatch::viz
