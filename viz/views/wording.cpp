#include "viz/views/wording.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace warpwatch::viz {

std::string decimal(double value, int decimals) {
  std::array<char, 64> digits{};
  std::snprintf(digits.data(), digits.size(), "%.*f", decimals, value);
  std::string text = digits.data();
  const int first_digit = text.starts_with('-') ? 1 : 0;
  for (int at = static_cast<int>(std::min(text.find('.'), text.size())) - 3; at > first_digit;
       at -= 3) {
    text.insert(at, ",");
  }
  return text;
}

std::string spelled(const Catalog& words, std::size_t number) {
  const auto word = words.entries().find("view.number." + std::to_string(number));
  return word == words.entries().end() ? decimal(static_cast<double>(number)) : word->second;
}

std::string brief(double value) {
  if (value < 1e5) return decimal(value);
  return value < 1e6 ? decimal(value / 1e3) + "k" : decimal(value / 1e6, 1) + "M";
}

TimeUnit time_unit(const Catalog& words, double nanoseconds) {
  if (nanoseconds >= 1e9) return {1e9, words("view.unit.s")};
  if (nanoseconds >= 1e6) return {1e6, words("view.unit.ms")};
  if (nanoseconds >= 1e3) return {1e3, words("view.unit.us")};
  return {1, words("view.unit.ns")};
}

std::string duration_text(const Catalog& words, double nanoseconds) {
  const TimeUnit unit = time_unit(words, nanoseconds);
  const double value = nanoseconds / unit.nanoseconds;
  const int decimals = value >= 100 || unit.nanoseconds == 1 ? 0 : value >= 10 ? 1 : 2;
  return decimal(value, decimals) + " " + unit.name;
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
  constexpr auto kNames =
      std::to_array<std::pair<trace::SiteKind, const char*>>({{kBranch, "branch"},
                                                              {kCall, "call"},
                                                              {kBarrierArrive, "barrier"},
                                                              {kLoad, "load"},
                                                              {kStore, "store"},
                                                              {kAtomic, "atomic"},
                                                              {kFence, "fence"},
                                                              {kWarpSync, "sync"},
                                                              {kShuffle, "shuffle"},
                                                              {kVote, "vote"}});
  for (const auto& [named, name] : kNames) {
    if (named == kind) return words(std::string("view.action.") + name);
  }
  return {};
}

std::string shape_text(trace::Dim3 shape) {
  std::string text = std::to_string(shape.x);
  if (shape.y > 1 || shape.z > 1) text += "×" + std::to_string(shape.y);
  if (shape.z > 1) text += "×" + std::to_string(shape.z);
  return text;
}

std::string coordinates(trace::Dim3 shape, std::uint64_t linear) {
  const trace::Dim3 at = shape.coordinates(linear);
  if (shape.y == 1 && shape.z == 1) return std::to_string(at.x);
  return "(" + std::to_string(at.x) + ", " + std::to_string(at.y) +
         (shape.z > 1 ? ", " + std::to_string(at.z) : "") + ")";
}

}  // namespace warpwatch::viz
