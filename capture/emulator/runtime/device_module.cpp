#include "capture/emulator/runtime/device_module.hpp"

#include <algorithm>
#include <cstring>

#include "capture/ptx/parser.hpp"

namespace warpwatch::emulator {

DeviceModule::DeviceModule(Recorder& recorder, DeviceMemory& memory)
    : recorder_(recorder), memory_(memory) {
  const trace::Trace& trace = recorder.trace();
  module_.ptx = ptx::parse(trace.ptx, trace.source.name);
  module_.sites = ptx::find_sites(module_.ptx);
  module_.layout = ptx::find_layout(module_.ptx);
  for (const auto& [id, region_id] : module_.layout.module_regions) {
    const ptx::Variable& variable = module_.ptx.variables[id];
    trace::Region region = trace.regions[region_id];
    const auto kind = variable.is_managed ? trace::RegionKind::kManaged : region.kind;
    const Allocation* allocation =
        memory.allocate(std::max<std::uint64_t>(variable.bytes, 1), kind, region_id, region.space);
    if (!allocation) recorder.journal().refuse("the emulator has no room for " + region.name);
    module_.addresses[id] = region.base = allocation->extent.base;
    recorder.put_region(region_id, region);
  }
  reset_variables();
}

std::uint64_t DeviceModule::address_of(const ptx::Relocation& relocation) const {
  const ptx::Operand& target = relocation.target;
  if (target.kind == ptx::OperandKind::kFunction) return kFunctionWindow + target.index;
  const auto found = module_.addresses.find(target.index);
  return found == module_.addresses.end() ? 0 : found->second + target.value;
}

void DeviceModule::reset_variables() {
  for (const auto& [id, address] : module_.addresses) {
    const ptx::Variable& variable = module_.ptx.variables[id];
    const Allocation& allocation = *memory_.find(address);
    std::uint8_t* const data = allocation.extent.data;
    allocation.skip_junk();
    std::memset(data, 0, variable.bytes);
    std::copy_n(variable.initial.begin(), std::min(variable.initial.size(), variable.bytes), data);
    for (const ptx::Relocation& relocation : variable.relocations) {
      const std::uint64_t value = address_of(relocation) >> 8 * relocation.byte.value_or(0);
      const std::uint64_t bytes = relocation.byte ? 1 : sizeof value;
      if (relocation.offset + bytes <= variable.bytes) {
        std::memcpy(data + relocation.offset, &value, bytes);
      }
    }
  }
}

trace::KernelId DeviceModule::kernel_named(std::string_view symbol) const {
  const std::vector<trace::Kernel>& kernels = module_.layout.kernels;
  const auto found = std::ranges::find(kernels, symbol, &trace::Kernel::mangled_name);
  return found == kernels.end() ? kNone : found - kernels.begin();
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

const Program& DeviceModule::program(trace::KernelId kernel) {
  if (const auto found = programs_.find(kernel); found != programs_.end()) return found->second;
  const Program& program = programs_[kernel] = decode(module_, kernel);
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
