#include "capture/emulator/runtime/device_module.hpp"

#include <algorithm>

namespace warpwatch::emulator {

DeviceModule::DeviceModule(Recorder& recorder, DeviceMemory& memory)
    : recorder_(recorder),
      memory_(memory),
      module_(load_module(recorder.trace().modules.front().ptx, memory)) {
  for (const auto& [variable, id] : module_.layout.module_regions) {
    trace::Region region = recorder.trace().regions[id];
    region.base = module_.addresses[variable];
    recorder.put_region(id, region);
    const Extent& extent = memory.find(region.base)->extent;
    if (module_.ptx.variables[variable].is_managed) continue;
    for (trace::DeviceId device = 1; device < recorder.trace().options.gpus; ++device) {
      put_aside_[{device, extent.base}].assign(extent.data, extent.data + extent.bytes);
    }
  }
}

void DeviceModule::select_device(trace::DeviceId device) {
  if (device == selected_) return;
  for (const auto& [variable, address] : module_.addresses) {
    auto values = put_aside_.extract({device, address});
    if (!values) continue;
    std::swap_ranges(values.mapped().begin(), values.mapped().end(),
                     memory_.find(address)->extent.data);
    values.key().first = selected_;
    put_aside_.insert(std::move(values));
  }
  selected_ = device;
}

std::uint64_t DeviceModule::constant_bytes() const {
  std::uint64_t bytes = 0;
  for (const ptx::Variable& variable : module_.ptx.variables) {
    if (variable.space == ptx::StateSpace::kConst) bytes += variable.bytes;
  }
  return bytes;
}

trace::KernelId DeviceModule::kernel_named(std::string_view symbol) const {
  const std::vector<trace::Kernel>& kernels = module_.layout.kernels;
  const auto found = std::ranges::find(kernels, symbol, &trace::Kernel::mangled_name);
  return found == kernels.end() ? kNone : found - kernels.begin();
}

trace::KernelId DeviceModule::kernel_at(std::uint32_t function) const {
  const std::vector<ptx::KernelLayout>& layouts = module_.layout.kernel_layouts;
  const auto found = std::ranges::find(layouts, function, &ptx::KernelLayout::function);
  return found == layouts.end() ? kNone : found - layouts.begin();
}

std::uint64_t DeviceModule::variable_named(std::string_view symbol) const {
  for (const auto& [id, address] : module_.addresses) {
    if (module_.ptx.variables[id].name == symbol) return address;
  }
  return 0;
}

bool DeviceModule::is_variable(const Allocation& allocation) const {
  return allocation.extent.region < module_.layout.regions.size();
}

const DecodedKernel& DeviceModule::program(trace::KernelId kernel) {
  if (const auto found = programs_.find(kernel); found != programs_.end()) return found->second;
  const DecodedKernel& program = programs_[kernel] = decode(module_, kernel);
  for (const SharedArray& array : program.shared) {
    trace::Region region = recorder_.trace().regions[array.region];
    region.base = hardware::kLimits.reserved_shared_bytes + array.offset;
    recorder_.put_region(array.region, region);
  }
  return program;
}

std::uint32_t DeviceModule::launch_bound(trace::KernelId kernel) const {
  return module_.ptx.functions[module_.layout.kernel_layouts[kernel].function].max_threads;
}

std::vector<std::uint64_t> DeviceModule::managed_variables(trace::KernelId kernel) const {
  std::vector<std::uint64_t> addresses;
  for (const auto& [id, region] : module_.layout.kernel_layouts[kernel].regions) {
    if (module_.ptx.variables[id].is_managed) addresses.push_back(module_.addresses.at(id));
  }
  return addresses;
}

}  // namespace warpwatch::emulator
