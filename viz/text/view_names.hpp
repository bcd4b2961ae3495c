// What a view can be asked for by. It is here so that a lesson can be checked with no graphics.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace warpwatch::viz {

/// A slash is followed by one of the view's aspects.
inline constexpr auto kViewNames =
    std::to_array<std::string_view>({"barrier",          "barrier/gate",    "barrier/phases",
                                     "barrier/stages",   "divergence",      "banks",
                                     "streams",          "streams/graph",   "streams/host",
                                     "streams/overlap",  "memory",          "memory/cells",
                                     "memory/fragments", "memory/matrices", "memory/queue",
                                     "memory/shuffles",  "memory/texels",   "memory/tile",
                                     "memory/tree",      "memory/values",   "sectors",
                                     "sectors/constant", "sectors/global",  "grid",
                                     "grid/limits",      "grid/sms",        "grid/warps",
                                     "thread",           "thread/accesses", "thread/origin",
                                     "thread/variables", "profile"});

/// "grid" for "grid/limits".
constexpr std::string_view tab_of(std::string_view name) { return name.substr(0, name.find('/')); }

/// In the order of their tabs, each of which is worded by the text "view.name.NAME".
inline std::vector<std::string> view_names() {
  std::vector<std::string> names;
  for (const std::string_view name : kViewNames) {
    if (name == tab_of(name)) names.emplace_back(name);
  }
  return names;
}

/// Empty for a name that is a view's.
inline std::string view_name_fault(std::string_view name) {
  if (std::ranges::count(kViewNames, name) > 0) return "";
  std::string known;
  for (const std::string_view each : kViewNames) {
    if (each != tab_of(each) && tab_of(each) != tab_of(name)) continue;
    append_item(known, each);
  }
  return "there is no view '" + std::string(name) + "'; the views are " + known;
}

inline void check_view_name(std::string_view name) {
  if (const std::string fault = view_name_fault(name); !fault.empty()) {
    throw Error(Failure::kUsage, fault);
  }
}

}  // namespace warpwatch::viz
