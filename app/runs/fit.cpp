#include "app/runs/fit.hpp"

#include <algorithm>
#include <map>

#include "base/rounding.hpp"
#include "source/constants.hpp"

namespace warpwatch::app {
namespace {

/// An index beyond these is garbage, which no size would mend.
constexpr std::int64_t kLongestArray = 64 << 20, kMostSharedBytes = 48 << 10;

/// How many bytes a launch went beyond each end of a region.
struct Overrun {
  std::int64_t bytes = 0, below = 0, above = 0;
  std::int64_t width = 1;
  Line line = 0;

  std::int64_t needed() const { return below + bytes + above; }
};

std::map<trace::RegionId, Overrun> find_overruns(const trace::Trace& trace,
                                                 trace::LaunchId launch) {
  std::map<trace::RegionId, Overrun> overruns;
  const auto add = [&](trace::Address address, std::int64_t width, Line line) {
    const auto bytes = static_cast<std::int64_t>(trace.region_bytes(address.region(), launch));
    const std::int64_t below = -address.offset(), above = address.offset() + width - bytes;
    if (bytes == 0 || (below <= 0 && above <= 0)) return;
    Overrun& overrun =
        overruns.try_emplace(address.region(), bytes, 0, 0, width, line).first->second;
    overrun.below = std::max(overrun.below, below);
    overrun.above = std::max(overrun.above, above);
  };
  for (const trace::BlockLog& block : trace.logs_of(launch)) {
    for (const trace::WarpEvent& event : block.events) {
      if (!trace.site(event).is_access()) continue;
      for (const int lane : trace::Lanes{event.mask}) {
        add(block.address(event, lane), trace.site(event).width, event.line);
      }
    }
  }
  return overruns;
}

std::string multiplied(const std::string& size, const Overrun& overrun) {
  const bool is_sum = size.find_first_of("+-") != std::string::npos;
  return std::to_string(divide_up(overrun.needed(), overrun.bytes)) + " * " +
         (is_sum ? "(" + size + ")" : size);
}

/// 0 if the array is no parameter of its own.
std::int64_t element_bytes(const trace::Trace& trace, const trace::Launch& launch,
                           trace::RegionId array) {
  const std::vector<trace::Parameter>& parameters = trace.kernels[launch.kernel].parameters;
  for (std::size_t at = 0; at < std::min(parameters.size(), launch.arguments.size()); ++at) {
    if (launch.arguments[at].target.region() == array) return parameters[at].pointee.bytes;
  }
  return 0;
}

std::string fit_array(source::ArgumentForm& array, const Overrun& overrun, std::int64_t element) {
  if (element == 0) element = overrun.width;
  const std::int64_t below = divide_up(overrun.below, element),
                     above = divide_up(overrun.above, element);
  const bool has_rows = !array.declared.row_extents.empty();
  const bool is_off_by_one = array.is_sized && below <= 1 && above <= 1;
  if (is_off_by_one || overrun.needed() > kLongestArray || (has_rows && below > 0)) return "";
  array.value = has_rows || 2 * overrun.needed() >= 3 * overrun.bytes
                    ? multiplied(array.value, overrun)
                    : array.value + " + " + std::to_string(below + above);
  array.is_sized = false;
  const std::string& name = array.declared.name;
  std::string reach = name + " is used beyond the length that was guessed";
  if (below > 0) {
    array.start = std::to_string(source::evaluate(array.start, {}).value_or(0) + below);
    reach = name + " is used from " + name + "[-" + array.start + "] on";
  }
  return reach + ", so the generated main gives it " + array.value +
         " elements; make sure that yours has room too";
}

std::string fit_dynamic_shared(source::LaunchForm& form, const Overrun& overrun) {
  if (overrun.above <= 0 || overrun.below > 0 || overrun.needed() > kMostSharedBytes) return "";
  form.shared_bytes = overrun.needed() >= 2 * overrun.bytes
                          ? multiplied(form.shared_bytes, overrun)
                          : form.shared_bytes + " + " + std::to_string(overrun.above);
  return "more shared memory is used than was guessed, so the launch gets " + form.shared_bytes +
         " bytes";
}

/// A declared array cannot grow, but one that is far too short tells of a smaller block.
std::string fit_block(source::LaunchForm& form, trace::Dim3 block, const Overrun& overrun) {
  if (form.is_block_stated || overrun.below > 0 || 2 * overrun.above < overrun.bytes) return "";
  std::int64_t by = 2;
  while (block.y == 1 && by * overrun.bytes < overrun.needed()) by *= 2;
  if (block.x < 4 * by) return "";
  form.block = std::to_string(block.x / by);
  for (const std::uint32_t edge : {block.y, block.z}) {
    if (edge > 1) form.block += ", " + std::to_string(edge / by);
  }
  return "this shared array is too short for the block that was guessed, so the block is (" +
         form.block + ")";
}

/// The generated `main` allocates them in the order of its launches and their arguments.
std::map<trace::RegionId, source::ArgumentForm*> find_arrays(
    const std::vector<source::LaunchForm*>& launches, const trace::Trace& trace) {
  std::map<trace::RegionId, source::ArgumentForm*> arrays;
  auto region = trace.regions.begin();
  for (source::LaunchForm* launch : launches) {
    for (source::ArgumentForm& argument : launch->arguments) {
      if (!argument.is_array()) continue;
      region = std::ranges::find(region, trace.regions.end(), trace::RegionKind::kDevice,
                                 &trace::Region::kind);
      if (region == trace.regions.end()) return arrays;
      arrays[region++ - trace.regions.begin()] = &argument;
    }
    // The tables of pointers to its arrays come after them.
    for (auto tables = std::ranges::count_if(launch->arguments, &source::ArgumentForm::is_table);
         tables > 0 && region != trace.regions.end(); ++region) {
      tables -= region->kind == trace::RegionKind::kDevice ? 1 : 0;
    }
  }
  return arrays;
}

}  // namespace

std::vector<Refit> fit_launches(std::vector<source::LaunchForm>& launches,
                                const trace::Trace& trial) {
  std::vector<source::LaunchForm*> made;
  for (source::LaunchForm& launch : launches) {
    if (launch.enabled && made.size() < trial.launches.size()) made.push_back(&launch);
  }
  const auto arrays = find_arrays(made, trial);
  std::vector<Refit> refits;
  for (trace::LaunchId id = 0; id < made.size(); ++id) {
    const trace::Launch& launch = trial.launches[id];
    const std::string block = made[id]->block;
    for (const auto& [region_id, overrun] : find_overruns(trial, id)) {
      const trace::Region& region = trial.regions[region_id];
      std::string message;
      if (const auto array = arrays.find(region_id); array != arrays.end()) {
        message = fit_array(*array->second, overrun, element_bytes(trial, launch, region_id));
      } else if (region.kind == trace::RegionKind::kDynamicShared) {
        message = fit_dynamic_shared(*made[id], overrun);
      } else if (region.space == trace::Space::kShared) {
        message = fit_block(*made[id], launch.block, overrun);
      }
      if (!message.empty()) refits.push_back({overrun.line, message});
      // Any other overrun may be that of the larger block.
      if (made[id]->block != block) break;
    }
  }
  return refits;
}

}  // namespace warpwatch::app
