#include "viz/views/wording.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>

namespace warpwatch::viz {
namespace {

std::string printed(const char* format, auto... values) {
  std::array<char, 64> buffer{};
  std::snprintf(buffer.data(), buffer.size(), format, values...);
  return buffer.data();
}

const trace::Parameter* parameter_for(const trace::Trace& trace, trace::LaunchId id,
                                      trace::RegionId region) {
  const trace::Launch& launch = trace.launches[id];
  const auto& parameters = trace.kernels[launch.kernel].parameters;
  for (std::size_t i = 0; i < std::min(launch.arguments.size(), parameters.size()); ++i) {
    if (launch.arguments[i].target.region() == region &&
        trace.regions[region].kind != trace::RegionKind::kUnmapped) {
      return &parameters[i];
    }
  }
  return nullptr;
}

}  // namespace

std::string decimal(double value, int decimals) {
  std::string text = printed("%.*f", decimals, value);
  const int first_digit = text.starts_with('-') ? 1 : 0;
  for (int at = static_cast<int>(std::min(text.find('.'), text.size())) - 3; at > first_digit;
       at -= 3) {
    text.insert(at, ",");
  }
  return text;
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

std::string shape_text(trace::Dim3 shape) {
  std::string text = std::to_string(shape.x);
  if (shape.y > 1 || shape.z > 1) text += "×" + std::to_string(shape.y);
  if (shape.z > 1) text += "×" + std::to_string(shape.z);
  return text;
}

const trace::ElementType& element_type(const trace::Trace& trace, trace::LaunchId launch,
                                       trace::RegionId region) {
  const trace::ElementType& declared = trace.regions[region].element;
  const trace::Parameter* parameter = parameter_for(trace, launch, region);
  return declared.bytes == 0 && parameter ? parameter->pointee : declared;
}

std::uint32_t element_bytes(const trace::Trace& trace, trace::LaunchId launch,
                            trace::RegionId region, std::uint32_t access_width) {
  const std::uint32_t bytes = element_type(trace, launch, region).bytes;
  return bytes > 0 ? bytes : access_width;
}

std::string array_name(const trace::Trace& trace, const Catalog& words, trace::LaunchId launch,
                       trace::RegionId region) {
  if (!trace.regions[region].name.empty()) return trace.regions[region].name;
  const trace::Parameter* parameter = parameter_for(trace, launch, region);
  return parameter && !parameter->name.empty() ? parameter->name : words("view.unnamed_array");
}

std::string element_name(const trace::Trace& trace, const Catalog& words, trace::LaunchId launch,
                         trace::Address address) {
  const trace::Region& region = trace.region(address);
  const std::string name = array_name(trace, words, launch, address.region());
  const std::int64_t bytes = element_bytes(trace, launch, address.region());
  std::int64_t index = address.offset() / bytes;
  if (region.kind == trace::RegionKind::kVariable && region.shape.empty() && index == 0 &&
      region.element.bytes > 0) {
    return name;
  }
  std::string subscripts;
  for (std::size_t axis = region.shape.size(); axis > 1; --axis) {
    subscripts.insert(0, "[" + std::to_string(index % region.shape[axis - 1]) + "]");
    index /= region.shape[axis - 1];
  }
  return name + "[" + std::to_string(index) + "]" + subscripts;
}

std::string value_text(std::uint64_t bits, trace::Scalar scalar, std::uint32_t bytes) {
  const int unused = 64 - 8 * static_cast<int>(std::clamp(bytes, 1U, 8U));
  bits = bits << unused >> unused;
  if (scalar == trace::Scalar::kFloat && bytes == 4) {
    return printed("%.5g", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  }
  if (scalar == trace::Scalar::kFloat && bytes == 8) {
    return printed("%.5g", std::bit_cast<double>(bits));
  }
  if (scalar == trace::Scalar::kSigned) {
    return std::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
  }
  if (scalar == trace::Scalar::kUnsigned || scalar == trace::Scalar::kBool) {
    return std::to_string(bits);
  }
  return printed("0x%llx", static_cast<unsigned long long>(bits));
}

}  // namespace warpwatch::viz
