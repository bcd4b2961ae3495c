#include "capture/emulator/follow/unoptimised.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "base/error.hpp"
#include "trace/ptx/parser.hpp"

namespace warpwatch::emulator {
namespace {

/// The names of what is private to a file hold hashes of the build, as eight hex digits after a
/// `_`.
std::string without_hashes(std::string symbol) {
  constexpr std::size_t kDigits = 8;
  const std::size_t first = std::min(symbol.find("_GLOBAL__N_"), symbol.find("_INTERNAL_"));
  for (std::size_t at = first; at < symbol.size(); at = symbol.find('_', at + 1)) {
    const std::string_view digits = std::string_view(symbol).substr(at + 1, kDigits);
    if (digits.size() == kDigits &&
        std::ranges::all_of(digits, [](char c) { return std::isxdigit(c) != 0; })) {
      symbol.erase(at + 1, kDigits);
    }
  }
  return symbol;
}

void share_global_variables(const trace::Trace& trace, const trace::Launch& launch,
                            LoadedModule& module, DeviceMemory& memory) {
  std::map<std::string, const trace::Region*> known;
  for (const trace::Region& region : trace.regions) {
    // Each build numbers its own literals.
    const bool is_literal =
        region.symbol.starts_with('$') || region.symbol.starts_with("__unnamed");
    if (region.space != trace::Space::kShared && region.device == launch.device && !is_literal) {
      known.emplace(without_hashes(region.symbol), &region);
    }
  }
  std::map<ptx::Index, std::uint64_t> shared;
  for (const auto& [id, region] : module.layout.module_regions) {
    const ptx::Variable& variable = module.ptx.variables[id];
    const auto own = known.find(without_hashes(variable.name));
    if (own != known.end() && own->second->bytes == variable.bytes) {
      shared[id] = own->second->base;
      continue;
    }
    const trace::Space space = module.layout.regions[region].space;
    const Allocation* allocation =
        memory.allocate(std::max<std::uint64_t>(variable.bytes, 1), trace::RegionKind::kVariable,
                        trace::unmapped_region(space), space);
    if (!allocation) throw Error("the emulator has no room for " + variable.name);
    module.addresses[id] = allocation->extent.base;
  }
  initialise_variables(module, memory);
  module.addresses.merge(shared);
}

void name_shared_arrays(const trace::Trace& trace, const trace::Kernel& kernel,
                        UnoptimisedKernel& twin) {
  for (auto& [id, region] : twin.module.layout.kernel_layouts[twin.kernel].regions) {
    const ptx::Variable& variable = twin.module.ptx.variables[id];
    if (variable.space != ptx::StateSpace::kShared) continue;
    const auto own = std::ranges::find_if(kernel.shared, [&](trace::RegionId each) {
      if (variable.is_extern) return trace.regions[each].kind == trace::RegionKind::kDynamicShared;
      return without_hashes(trace.regions[each].symbol) == without_hashes(variable.name);
    });
    region = own == kernel.shared.end() ? trace::unmapped_region(trace::Space::kShared) : *own;
  }
}

}  // namespace

UnoptimisedKernel load_unoptimised(const trace::Trace& trace, trace::LaunchId launch,
                                   std::span<const std::string> modules, DeviceMemory& memory) {
  const trace::Kernel& kernel = trace.kernels[trace.launches[launch].kernel];
  for (const std::string& text : modules) {
    UnoptimisedKernel twin{text, {ptx::parse(text)}};
    twin.module.layout = ptx::find_layout(twin.module.ptx);
    const std::vector<trace::Kernel>& kernels = twin.module.layout.kernels;
    const auto same = std::ranges::find_if(kernels, [&](const trace::Kernel& each) {
      return without_hashes(each.mangled_name) == without_hashes(kernel.mangled_name);
    });
    if (same == kernels.end()) continue;
    twin.kernel = same - kernels.begin();
    twin.module.sites = ptx::find_sites(twin.module.ptx);
    share_global_variables(trace, trace.launches[launch], twin.module, memory);
    name_shared_arrays(trace, kernel, twin);
    return twin;
  }
  throw Error("there is no unoptimised build of " + kernel.name + " to follow");
}

}  // namespace warpwatch::emulator
