#include "capture/ptx/layout.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "capture/ptx/link.hpp"

namespace warpwatch::ptx {
namespace {

/// "void ns::scan<int, 4>(int*)" gives "scan<int, 4>", and "scan(int*)::tile" gives "tile".
std::string short_name(const std::string& symbol) {
  std::string name;
  int parentheses = 0, angles = 0;
  for (const char c : demangle(symbol)) {
    parentheses += c == '(';
    angles += c == '<';
    if (parentheses == 0) name += c;
    if (parentheses == 0 && angles == 0 && (c == ':' || c == ' ')) name.clear();
    parentheses -= c == ')';
    angles -= c == '>';
  }
  return name.empty() ? symbol : name;
}

trace::RegionId add_region(Layout& layout, const Variable& variable, trace::Space space) {
  const bool is_dynamic = variable.is_extern && space == trace::Space::kShared;
  layout.regions.push_back(
      {.kind = is_dynamic ? trace::RegionKind::kDynamicShared : trace::RegionKind::kVariable,
       .space = space,
       .name = variable.name == kGroupScratch ? "group_scratch" : short_name(variable.name),
       .bytes = variable.bytes,
       .symbol = variable.name});
  return layout.regions.size() - 1;
}

void add_kernel(Layout& layout, const Module& module, Index index) {
  const Function& function = module.functions[index];
  trace::Kernel kernel{.name = short_name(function.name),
                       .mangled_name = function.name,
                       .line = function.line,
                       .cluster = function.cluster};
  for (const Index parameter : function.parameters) {
    const auto bytes = static_cast<std::uint32_t>(module.variables[parameter].bytes);
    kernel.parameters.push_back({.type = {.bytes = bytes}});
  }

  KernelLayout kernel_layout{.function = index};
  trace::RegionId dynamic = trace::kNone;
  for (const Index id : reachable_variables(module, index)) {
    const Variable& variable = module.variables[id];
    if (layout.module_regions.contains(id)) kernel_layout.regions[id] = layout.module_regions[id];
    if (variable.space != StateSpace::kShared) continue;
    if (variable.is_extern && dynamic != trace::kNone) {
      kernel_layout.regions[id] = dynamic;
      continue;
    }
    const trace::RegionId region = add_region(layout, variable, trace::Space::kShared);
    if (variable.is_extern) dynamic = region;
    kernel_layout.regions[id] = region;
    kernel.shared.push_back(region);
    const std::uint32_t padding = (0 - kernel.static_shared_bytes) % variable.alignment;
    if (!variable.is_extern) kernel.static_shared_bytes += padding + variable.bytes;
  }
  layout.kernels.push_back(std::move(kernel));
  layout.kernel_layouts.push_back(std::move(kernel_layout));
}

}  // namespace

std::string demangle(const std::string& prefixed) {
  std::string symbol(without_file_prefix(prefixed));
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype([](char* text) { std::free(text); })> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr));
  return text ? text.get() : symbol;
}

Layout find_layout(const Module& module) {
  Layout layout{.regions = trace::unmapped_regions()};
  for (Index id = 0; id < module.variables.size(); ++id) {
    const Variable& variable = module.variables[id];
    if (variable.space == StateSpace::kGlobal) {
      layout.module_regions[id] = add_region(layout, variable, trace::Space::kGlobal);
    } else if (variable.space == StateSpace::kConst) {
      layout.module_regions[id] = add_region(layout, variable, trace::Space::kConstant);
    }
  }
  for (Index id = 0; id < module.functions.size(); ++id) {
    if (module.functions[id].is_kernel && module.functions[id].has_body) {
      add_kernel(layout, module, id);
    }
  }
  return layout;
}

}  // namespace warpwatch::ptx
