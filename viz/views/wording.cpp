#include "viz/views/wording.hpp"

#include <algorithm>
#include <array>

namespace warpwatch::viz {

std::string spelled(const Catalog& words, std::size_t number) {
  const auto word = words.entries().find("view.number." + std::to_string(number));
  return word == words.entries().end() ? decimal(static_cast<double>(number)) : word->second;
}

std::string number_list(const Catalog& words, const std::vector<int>& numbers) {
  constexpr std::size_t kMostItems = 4;
  std::vector<std::string> items;
  for (std::size_t i = 0; i < numbers.size();) {
    if (items.size() == kMostItems - 1 && numbers.size() - i > 1) {
      items.push_back(words("view.list.more", {{"number", numbers.size() - i}}));
      break;
    }
    std::size_t last = i;
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    if (last - i < 2) last = i;
    items.push_back(std::to_string(numbers[i]) +
                    (last > i ? "–" + std::to_string(numbers[last]) : ""));
    i = last + 1;
  }
  std::string text = items.empty() ? "" : items.front();
  for (std::size_t i = 1; i < items.size(); ++i) {
    text = words(i + 1 == items.size() ? "view.list.last" : "view.list.next",
                 {{"list", text}, {"item", items[i]}});
  }
  return text;
}

std::vector<int> lanes_of(trace::LaneMask mask) {
  std::vector<int> lanes;
  for (const int lane : trace::Lanes{mask}) lanes.push_back(lane);
  return lanes;
}

std::string action_name(const Catalog& words, trace::SiteKind kind) {
  using enum trace::SiteKind;
  constexpr auto kNames = std::to_array<std::pair<trace::SiteKind, const char*>>(
      {{kBranch, "branch"},         {kCall, "call"},
       {kBarrierArrive, "barrier"}, {kLoad, "load"},
       {kStore, "store"},           {kAtomic, "atomic"},
       {kFence, "fence"},           {kWarpSync, "sync"},
       {kShuffle, "shuffle"},       {kVote, "vote"},
       {kMatrixProduct, "product"}, {kCopyCommit, "commit"},
       {kCopyWait, "wait"},         {kBulkRead, "copy"},
       {kBulkWrite, "copy"},        {kPhaseArrive, "arrive"},
       {kPhaseWait, "wait"},        {kClusterArrive, "arrive"},
       {kClusterWait, "wait"},      {kFetch, "fetch"},
       {kLaunch, "launch"}});
  for (const auto& [named, name] : kNames) {
    if (named == kind) return words(std::string("view.action.") + name);
  }
  return {};
}

std::string coordinates(trace::Dim3 shape, std::uint64_t linear) {
  const trace::Dim3 at = shape.coordinates(linear);
  if (shape.y == 1 && shape.z == 1) return std::to_string(at.x);
  return "(" + std::to_string(at.x) + ", " + std::to_string(at.y) +
         (shape.z > 1 ? ", " + std::to_string(at.z) : "") + ")";
}

}  // namespace warpwatch::viz
