#include "analysis/flow/cell_names.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>
#include <vector>

#include "analysis/models/row_width.hpp"
#include "analysis/names.hpp"
#include "base/error.hpp"
#include "base/rounding.hpp"
#include "base/text.hpp"

namespace warpwatch::analysis {
namespace {

using trace::kNone;

/// `bodies[2].pos[1]`, taken apart.
struct CellPath {
  std::string array, member;
  std::vector<std::int64_t> subscripts, member_subscripts;
};

std::optional<CellPath> parse_cell(std::string_view written) {
  std::string text(written);
  std::erase(text, ' ');
  std::string_view rest = text;
  const auto take_name = [&](std::string_view ends) {
    const std::string name(rest.substr(0, rest.find_first_of(ends)));
    rest.remove_prefix(name.size());
    return name;
  };
  const auto take_subscripts = [&](std::vector<std::int64_t>& subscripts) {
    while (rest.starts_with('[')) {
      const auto [end, error] =
          std::from_chars(rest.data() + 1, rest.data() + rest.size(), subscripts.emplace_back());
      if (error != std::errc() || end == rest.data() + rest.size() || *end != ']') return;
      rest.remove_prefix(end + 1 - rest.data());
    }
  };
  CellPath path{take_name("[.")};
  take_subscripts(path.subscripts);
  if (rest.starts_with('.')) {
    path.member = take_name("[").substr(1);
    take_subscripts(path.member_subscripts);
  }
  return rest.empty() && !path.array.empty() ? std::optional(path) : std::nullopt;
}

/// Throws Error for a path that names no scalar of the array.
trace::Cell cell_of_path(const CellPath& path, trace::RegionId region, const Array& array,
                         std::string_view written) {
  const auto refuse = [&](const std::string& why) {
    return Error(Failure::kUsage, "there is no cell " + std::string(written) + ": " + why);
  };
  std::vector<std::int64_t> subscripts = path.subscripts;
  if (subscripts.empty() && array.shape == std::vector<std::uint64_t>{1}) subscripts = {0};
  if (subscripts.size() != array.shape.size()) {
    throw refuse(array.name + " takes " + std::to_string(array.shape.size()) +
                 (array.shape.size() == 1 ? " subscript" : " subscripts"));
  }
  std::int64_t offset = 0;
  for (std::size_t axis = 0; axis < subscripts.size(); ++axis) {
    if (static_cast<std::uint64_t>(subscripts[axis]) >= array.shape[axis]) {
      throw refuse("the subscript goes from 0 to " +
                   std::to_string(static_cast<std::int64_t>(array.shape[axis]) - 1));
    }
    offset = offset * static_cast<std::int64_t>(array.shape[axis]) + subscripts[axis];
  }
  offset = array.origin + offset * array.element.bytes;
  const std::vector<trace::Member>& members = array.element.members;
  if (path.member.empty() && members.size() < 2 && array.element.bytes <= 8) {
    return {{region, offset}, array.element.bytes};
  }
  const auto member = std::ranges::find(members, path.member, &trace::Member::name);
  const std::int64_t nth = path.member_subscripts.empty() ? 0 : path.member_subscripts[0];
  if (member == members.end() || member->bytes > 8 || nth < 0 || nth >= member->count ||
      path.member_subscripts.size() != (member->count > 1 ? 1U : 0U)) {
    throw refuse(members.empty()
                     ? array.name + " has no members"
                     : "name one member, such as " +
                           cell_name(array, offset + members[0].offset, members[0].bytes));
  }
  return {{region, offset + member->offset + nth * member->bytes}, member->bytes};
}

/// Where the arrays begin that a launch has names for, or else the host.
std::vector<trace::Address> arrays_of(const trace::Trace& trace, trace::LaunchId launch,
                                      bool with_shared) {
  std::vector<trace::Address> arrays;
  if (launch != kNone) {
    for (const trace::Argument& argument : trace.launches[launch].arguments) {
      arrays.push_back(argument.target);
    }
    for (const trace::RegionId id : trace.kernels[trace.launches[launch].kernel].shared) {
      if (with_shared) arrays.emplace_back(id, 0);
    }
  }
  for (trace::RegionId id = trace.regions.size(); id-- > 0;) {
    const trace::Region& region = trace.regions[id];
    if (region.space != trace::Space::kShared &&
        (launch == kNone || region.kind == trace::RegionKind::kVariable)) {
      arrays.emplace_back(id, 0);
    }
  }
  return arrays;
}

/// Two parameters may point at one array, which then has both names.
std::optional<std::pair<trace::RegionId, Array>> array_named(const trace::Trace& trace,
                                                             trace::LaunchId launch,
                                                             const std::string& name,
                                                             bool with_shared) {
  const std::vector<trace::Address> arrays = arrays_of(trace, launch, with_shared);
  for (std::size_t nth = 0; nth < arrays.size(); ++nth) {
    if (trace.region(arrays[nth]).kind == trace::RegionKind::kUnmapped) continue;
    Array array = array_at(trace, launch, arrays[nth]);
    if (launch != kNone && nth < trace.launches[launch].arguments.size()) {
      const std::vector<trace::Parameter>& parameters =
          trace.kernels[trace.launches[launch].kernel].parameters;
      if (nth < parameters.size() && parameters[nth].name == name) array.name = name;
    }
    if (array.name == name) return {{arrays[nth].region(), std::move(array)}};
  }
  return {};
}

}  // namespace

std::optional<trace::Cell> cell_in_launch(const trace::Trace& trace, trace::LaunchId launch,
                                          std::string_view name) try {
  const std::optional<CellPath> path = parse_cell(name);
  const auto named = path ? array_named(trace, launch, path->array, false) : std::nullopt;
  return named ? std::optional(cell_of_path(*path, named->first, named->second, name))
               : std::nullopt;
} catch (const Error&) {
  return {};
}

NamedCell find_cell(const trace::Trace& trace, std::string_view name, trace::LaunchId last) {
  const std::optional<CellPath> path = parse_cell(name);
  if (!path) {
    throw Error(Failure::kUsage, "'" + std::string(name) + "' is no cell, such as out[447]");
  }
  std::optional<Error> refusal;
  // After launch 0 comes kNone, which is the host.
  for (trace::LaunchId launch = std::min<std::size_t>(last + std::size_t{1}, trace.launches.size());
       launch != kNone;) {
    auto named = array_named(trace, --launch, path->array, true);
    if (!named) continue;
    auto& [region, array] = *named;
    if (path->subscripts.size() == 2 && array.shape.size() == 1) {
      if (const std::uint64_t width = row_width(trace, launch, region, array)) {
        array.shape = {array.shape[0] / width, width};
      }
    }
    try {
      return {cell_of_path(*path, region, array, name), launch};
    } catch (const Error& error) {
      if (!refusal) refusal = error;  // An earlier launch may have had a longer one.
    }
  }
  if (refusal) throw Error(*refusal);
  std::vector<std::string> known;
  for (const trace::Address address : arrays_of(
           trace,
           trace.launches.empty() ? kNone : std::min<std::size_t>(last, trace.launches.size() - 1),
           true)) {
    if (trace.region(address).kind == trace::RegionKind::kUnmapped || trace.launches.empty()) {
      continue;
    }
    known.push_back(
        array_at(trace, std::min<std::size_t>(last, trace.launches.size() - 1), address).name);
  }
  throw Error(Failure::kUsage, "no kernel has an array named '" + path->array + "'" +
                                   (known.empty() ? "" : "; the last has " + join_items(known)));
}

std::set<std::string> flat_arrays(const trace::Trace& trace, trace::LaunchId launch) {
  std::set<std::string> names;
  for (const trace::Address address : arrays_of(trace, launch, true)) {
    if (trace.region(address).kind == trace::RegionKind::kUnmapped) continue;
    if (const Array array = array_at(trace, launch, address); array.shape.size() == 1) {
      names.insert(array.name);
    }
  }
  return names;
}

TypedCell scalar_holding(const trace::Trace& trace, trace::LaunchId launch, trace::Address address,
                         std::uint32_t bytes) {
  const Array array = array_at(trace, launch, address, bytes);
  const std::int64_t size = array.element.bytes;
  std::int64_t first = array.origin + floor_divide(address.offset() - array.origin, size) * size;
  TypedCell found{{{address.region(), first}, array.element.bytes}, array.element.scalar};
  for (const trace::Member& member : array.element.members) {
    const std::int64_t inside = address.offset() - first - member.offset;
    if (inside < 0 || inside / member.bytes >= member.count) continue;
    found = {{{address.region(), address.offset() - inside % member.bytes}, member.bytes},
             member.scalar};
    break;
  }
  return found.bytes <= 8 ? found : TypedCell{{address, std::min(bytes, 8U)}};
}

std::string exact_value(std::uint64_t bits, trace::Scalar scalar, std::uint32_t bytes) {
  if (scalar != trace::Scalar::kFloat || bytes < 4) return format_value(bits, scalar, bytes);
  char text[32];
  if (bytes == 8) {
    return {text, std::to_chars(text, std::end(text), std::bit_cast<double>(bits)).ptr};
  }
  return {text, std::to_chars(text, std::end(text),
                              std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
                    .ptr};
}

std::uint32_t launch_number(const trace::Trace& trace, trace::LaunchId launch) {
  while (trace.launches[launch].origin.parent != kNone) {
    launch = trace.launches[launch].origin.parent;
  }
  return std::count_if(trace.launches.begin(), trace.launches.begin() + launch + 1,
                       [](const trace::Launch& each) { return each.origin.parent == kNone; });
}

trace::LaunchId launch_numbered(const trace::Trace& trace, std::uint32_t number) {
  std::uint32_t count = 0;
  for (trace::LaunchId id = 0; id < trace.launches.size(); ++id) {
    if (trace.launches[id].origin.parent == kNone && ++count == number) return id;
  }
  throw Error(Failure::kUsage, "there is no launch " + std::to_string(number) +
                                   "; the program made " + std::to_string(count));
}

std::uint64_t flat_index(std::string_view text, trace::Dim3 shape, const std::string& what) {
  const bool is_flat = text.find(',') == std::string_view::npos;
  const std::array<std::uint64_t, 3> extents = {is_flat ? shape.count() : shape.x, shape.y,
                                                shape.z};
  std::string_view rest = text;
  std::uint64_t flat = 0, stride = 1;
  for (std::size_t axis = 0; axis == 0 || !rest.empty(); stride *= extents[axis++]) {
    const std::string_view digits = take_until(rest, ',');
    std::uint64_t index = 0;
    if (!read_number(digits, index) || axis == extents.size() || index >= extents[axis]) {
      throw Error(Failure::kUsage, "there is no " + what + " '" + std::string(text) +
                                       "'; there are " + std::to_string(shape.count()) + ", as " +
                                       std::to_string(shape.x) + "," + std::to_string(shape.y) +
                                       "," + std::to_string(shape.z) + ", counted from 0");
    }
    flat += index * stride;
  }
  return flat;
}

}  // namespace warpwatch::analysis
