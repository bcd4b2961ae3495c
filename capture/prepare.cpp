#include "capture/prepare.hpp"

#include "capture/build/assembler.hpp"
#include "capture/build/source_names.hpp"
#include "capture/ptx/own_arrays.hpp"
#include "trace/ptx/kernel_code.hpp"
#include "trace/ptx/parser.hpp"

namespace warpwatch::capture {
namespace {

void add_resources(const Assembled& unprobed, std::vector<trace::Kernel>& kernels) {
  for (trace::Kernel& kernel : kernels) {
    const auto found = unprobed.kernels.find(kernel.mangled_name);
    if (found == unprobed.kernels.end()) continue;
    kernel.registers = found->second.registers;
    kernel.static_shared_bytes = found->second.shared_bytes;
    kernel.spill_bytes = found->second.spill_bytes;
  }
}

/// The emulator refuses an unlogged instruction when a thread reaches it, so there it is no gap.
void add_unlogged(const ptx::Module& module, ptx::Layout& layout) {
  for (trace::KernelId id = 0; id < layout.kernels.size(); ++id) {
    const ptx::Index function = layout.kernel_layouts[id].function;
    layout.kernels[id].uses_heap = ptx::uses_heap(module, function);
    std::vector<trace::Unlogged>& unlogged = layout.kernels[id].unlogged =
        ptx::find_unlogged(module, function);
    if (const Line line = ptx::first_own_array_index(module, function); line != 0) {
      unlogged.push_back({.kind = trace::UnloggedKind::kOwnArray, .line = line});
    }
  }
}

Prepared build_device_code(const Toolkit& toolkit, const Request& request, const Program& program,
                           std::uint32_t architecture, const std::stop_token& stop) {
  const Assembled unprobed = assemble(toolkit, program.ptx, architecture, program.folder, stop);
  const ptx::Module module = ptx::parse(program.ptx);
  const ptx::SiteTable sites = ptx::find_sites(module);
  ptx::Layout layout = ptx::find_layout(module);
  add_source_names(program.debug_cubins, module, layout);
  add_resources(unprobed, layout.kernels);
  if (request.device == trace::DeviceKind::kGpu) add_unlogged(module, layout);
  Prepared built{program, module.inlined_calls, sites.sites, layout.kernels, layout.regions};
  if (request.device == trace::DeviceKind::kGpu) {
    built.probed = gpu::probe_kernels(toolkit, request, program,
                                      {program.ptx, module, sites, layout}, architecture, stop);
  }
  return built;
}

}  // namespace

Prepared prepare(const Toolkit& toolkit, const Request& request, const Observer& observer,
                 std::uint32_t architecture) {
  // Leaves the assembler's work in the cache while the host code compiles.
  const auto assemble_ahead = [&](const Program& unfinished) {
    try {
      build_device_code(toolkit, request, unfinished, architecture, observer.stop);
    } catch (const Error&) {
      return;  // It comes again below, unless nvcc has something to say first.
    }
  };
  const Program program = compile(toolkit, request, observer, architecture, assemble_ahead);
  observer.progress({Phase::kProbing});
  return build_device_code(toolkit, request, program, architecture, observer.stop);
}

}  // namespace warpwatch::capture
