#include "analysis/names.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/rounding.hpp"
#include "source/tokens.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Scalar;

/// The `x` of `cudaMalloc((void**)&x, n)`, if the line reads so.
std::string allocated_pointer(const trace::Trace& trace, const trace::Region& region) {
  if (region.allocated_by == trace::kNone) return {};
  const Line line = trace.calls[region.allocated_by].line;
  if (line == 0) return {};
  // A line that allocates several buffers names them in the order of its calls.
  int earlier = 0;
  for (trace::CallId id = region.allocated_by; id > 0 && trace.calls[id - 1].line == line; --id) {
    earlier += trace.calls[id - 1].kind == trace::CallKind::kAllocate ? 1 : 0;
  }
  std::vector<std::string> names;
  bool in_first_argument = false, in_name = false;
  for (const source::Token& token : source::tokenise(trace.source.text_of(line))) {
    if (token.text.starts_with("cudaMalloc") || token.text == "cudaHostAlloc") {
      in_first_argument = true;
    } else if (token.text == "," || (in_name && (token.text == ")" || token.text == "["))) {
      in_first_argument = in_name = false;
    } else if (in_name) {
      if (token.text != "(") names.back() += token.text;
    } else if (in_first_argument && token.text == "&") {
      in_name = true;
      names.emplace_back();
    }
  }
  return names.empty() ? std::string() : names[earlier % names.size()];
}

/// Of the parameters that point into the region, the nearest at or before the address.
void name_after_parameter(const trace::Trace& trace, const trace::Launch& launch,
                          trace::Address address, Array& array) {
  const auto& parameters = trace.kernels[launch.kernel].parameters;
  const auto distance = [&](std::int64_t origin) {
    return std::pair(origin > address.offset(), std::abs(address.offset() - origin));
  };
  for (std::size_t i = 0; i < std::min(parameters.size(), launch.arguments.size()); ++i) {
    const trace::Address target = launch.arguments[i].target;
    if (target.region() != address.region() || parameters[i].name.empty()) continue;
    if (!array.name.empty() && distance(target.offset()) >= distance(array.origin)) continue;
    array.name = parameters[i].name;
    array.element = parameters[i].pointee;
    array.origin = target.offset();
  }
}

/// What kernels take an allocation for; `bytes` is 0 if none gets it.
trace::ElementType type_in_launches(const trace::Trace& trace, trace::RegionId region) {
  for (const trace::Launch& launch : trace.launches) {
    Array array;
    name_after_parameter(trace, launch, {region, 0}, array);
    if (array.element.bytes > 0) return array.element;
  }
  return trace.regions[region].element;
}

/// The host's types are not in the trace, so a buffer takes that of what it is copied to or from.
trace::ElementType type_for_host(const trace::Trace& trace, trace::RegionId region) {
  trace::ElementType type = type_in_launches(trace, region);
  for (const trace::Operation& copy : trace.operations) {
    if (type.bytes > 0) break;
    if (copy.source.region() == region) type = type_in_launches(trace, copy.destination.region());
    if (copy.destination.region() == region) type = type_in_launches(trace, copy.source.region());
  }
  return type;
}

std::string index_range(std::int64_t first, std::int64_t count) {
  const std::string last = count > 1 ? ".." + std::to_string(first + count - 1) : "";
  return "[" + std::to_string(first) + last + "]";
}

/// Only the outermost index can leave its range.
std::string subscripts(const std::vector<std::uint64_t>& shape, std::int64_t index,
                       std::int64_t count) {
  if (shape.empty() && index == 0) return {};
  std::string text;
  for (std::size_t axis = shape.size(); axis > 1; --axis, count = 1) {
    const auto extent = static_cast<std::int64_t>(shape[axis - 1]);
    const std::int64_t outer = floor_divide(index, extent);
    text.insert(0, index_range(index - outer * extent, count));
    index = outer;
  }
  return index_range(index, count) + text;
}

std::int64_t offset_in_element(const Array& array, std::int64_t offset) {
  const std::int64_t bytes = array.element.bytes;
  return offset - array.origin - floor_divide(offset - array.origin, bytes) * bytes;
}

const trace::Member* member_at(const Array& array, std::int64_t offset) {
  const std::int64_t within = offset_in_element(array, offset);
  for (const trace::Member& member : array.element.members) {
    const std::int64_t inside = within - member.offset;
    if (inside >= 0 && inside / member.bytes < member.count) return &member;
  }
  return nullptr;
}

/// nvcc describes a base class as a member with a mangled name, which no source has.
std::string without_base_classes(std::string path) {
  for (auto at = path.find("__b_"); at != std::string::npos; at = path.find("__b_")) {
    const std::size_t dot = path.find('.', at);
    if (dot == std::string::npos) break;
    path.erase(at, dot + 1 - at);
  }
  return path;
}

float half_to_float(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  float size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

std::string format_float(std::uint64_t bits, std::uint32_t bytes) {
  constexpr int kDigits = 6;
  double value = std::bit_cast<double>(bits);
  if (bytes == 4) value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (bytes < 4) value = half_to_float(static_cast<std::uint16_t>(bits));
  char text[32];
  return {text,
          std::to_chars(text, std::end(text), value, std::chars_format::general, kDigits).ptr};
}

std::string hexadecimal(std::uint64_t bits) {
  char text[16];
  return "0x" + std::string(text, std::to_chars(text, std::end(text), bits, 16).ptr);
}

}  // namespace

Array array_at(const trace::Trace& trace, trace::LaunchId launch, trace::Address address,
               std::uint32_t width) {
  const trace::Region& region = trace.region(address);
  Array array{.name = region.name, .element = region.element};
  if (region.kind == trace::RegionKind::kUnmapped) {
    array.name = "*" + hexadecimal(address.offset() & ((std::uint64_t{1} << 40) - 1));
    array.element.bytes = std::max(width, 1U);
    array.origin = address.offset();
    return array;
  }
  if (array.name.empty() && launch != trace::kNone) {
    name_after_parameter(trace, trace.launches[launch], address, array);
  }
  if (array.name.empty()) array.name = allocated_pointer(trace, region);
  if (array.name.empty()) array.name = "#" + std::to_string(address.region());
  if (array.element.bytes == 0 && launch == trace::kNone) {
    array.element = type_for_host(trace, address.region());
    if (array.element.bytes == 0 && width == 1) array.name = "((char*)" + array.name + ")";
  }
  if (array.element.bytes == 0) array.element.bytes = std::max(width, 1U);

  array.shape.assign(region.shape.begin(), region.shape.end());
  const auto bytes = static_cast<std::int64_t>(trace.region_bytes(address.region(), launch));
  const bool is_scalar =
      region.kind == trace::RegionKind::kVariable && bytes <= array.element.bytes;
  if (array.shape.empty() && !is_scalar) {
    array.shape = {std::max<std::int64_t>(bytes - array.origin, 0) /
                   std::uint64_t{array.element.bytes}};
  }
  return array;
}

bool line_has(const Source& source, Line line, std::string_view token) {
  return std::ranges::count(source::tokenise(source.text_of(line)), token, &source::Token::text) >
         0;
}

std::uint32_t element_bytes(const trace::Trace& trace, trace::RegionId region) {
  return type_in_launches(trace, region).bytes;
}

std::string cell_name(const Array& array, std::int64_t offset, std::uint32_t width) {
  const std::int64_t index = floor_divide(offset - array.origin, array.element.bytes);
  std::string name = array.name + subscripts(array.shape, index, width / array.element.bytes);
  const trace::Member* member = member_at(array, offset);
  if (!member || (width >= array.element.bytes && array.element.members.size() > 1)) return name;
  const std::string path = without_base_classes(member->name);
  // Such a name belongs to a library's insides.
  if (path.starts_with("__")) return name;
  name += "." + path;

  if (member->count == 1) return name;
  const std::int64_t inside = offset_in_element(array, offset) - member->offset;
  return name + index_range(inside / member->bytes, width / member->bytes);
}

std::string cell_name(const trace::Trace& trace, trace::LaunchId launch, trace::Address address,
                      std::uint32_t width) {
  return cell_name(array_at(trace, launch, address, width), address.offset(), width);
}

Scalar scalar_at(const Array& array, std::int64_t offset) {
  const trace::Member* member = member_at(array, offset);
  return member ? member->scalar : array.element.scalar;
}

bool is_padding(const Array& array, std::int64_t offset) {
  return !array.element.members.empty() && !member_at(array, offset);
}

std::string format_value(std::uint64_t bits, Scalar scalar, std::uint32_t bytes) {
  const int unused = 64 - 8 * static_cast<int>(std::clamp(bytes, 1U, 8U));
  bits = bits << unused >> unused;
  switch (scalar) {
    case Scalar::kFloat:
      return format_float(bits, bytes);
    case Scalar::kBool:
      return bits != 0 ? "true" : "false";
    case Scalar::kPointer:
      return hexadecimal(bits);
    case Scalar::kUnsigned:
      return std::to_string(bits);
    default:
      return std::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
  }
}

std::string format_value(const trace::Trace& trace, const trace::BlockLog& block,
                         const trace::WarpEvent& event, int lane) {
  const trace::Site& site = trace.site(event);
  const trace::Address address = block.address(event, lane);
  const Array array = array_at(trace, block.launch, address, site.width);
  const trace::Member* member = member_at(array, address.offset());
  const Scalar declared = scalar_at(array, address.offset());
  const std::uint32_t bytes = member ? member->bytes : array.element.bytes;
  const std::uint64_t bits = block.value(site, event, lane);
  // A byte array that is read in wider pieces is only a store for something else.
  const bool fits =
      declared != Scalar::kBytes && bytes <= site.width && (bytes > 1 || site.width == 1 || member);
  const std::string first =
      fits ? format_value(bits, declared, bytes) : format_value(bits, site.scalar, site.width);
  return site.width > (fits ? bytes : sizeof bits) ? first + ",…" : first;
}

}  // namespace warpwatch::analysis
