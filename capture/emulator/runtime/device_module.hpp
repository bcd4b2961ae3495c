// The program's PTX, loaded: its variables in device memory and its kernels ready to run.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "capture/emulator/decode/decode.hpp"
#include "capture/emulator/runtime/recorder.hpp"

namespace warpwatch::emulator {

class DeviceModule {
 public:
  DeviceModule(Recorder& recorder, DeviceMemory& memory);

  /// Each device has its own values of the variables, at the same addresses. This puts them there.
  void select_device(trace::DeviceId device);
  /// Those of the selected device.
  void reset_variables() { initialise_variables(module_, memory_); }

  /// kNone or 0 for a name that the PTX lacks.
  trace::KernelId kernel_named(std::string_view symbol) const;
  std::uint64_t variable_named(std::string_view symbol) const;
  /// By its place among the module's functions; kNone for one that is no kernel.
  trace::KernelId kernel_at(std::uint32_t function) const;
  bool is_variable(const Allocation& allocation) const;

  std::uint32_t target() const { return module_.ptx.target; }
  std::uint64_t constant_bytes() const;
  const DecodedKernel& program(trace::KernelId kernel);
  /// From `__launch_bounds__`; 0 without.
  std::uint32_t launch_bound(trace::KernelId kernel) const;
  /// The `__managed__` variables that a kernel can reach.
  std::vector<std::uint64_t> managed_variables(trace::KernelId kernel) const;

 private:
  Recorder& recorder_;
  DeviceMemory& memory_;
  LoadedModule module_;
  std::map<trace::KernelId, DecodedKernel> programs_;
  trace::DeviceId selected_ = 0;
  /// By device and address: the values of the others.
  std::map<std::pair<trace::DeviceId, std::uint64_t>, std::vector<std::uint8_t>> put_aside_;
};

}  // namespace warpwatch::emulator
