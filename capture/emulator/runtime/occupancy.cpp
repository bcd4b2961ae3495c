#include "capture/emulator/runtime/occupancy.hpp"

#include <algorithm>

#include "capture/emulator/hardware.hpp"

namespace warpwatch::emulator {
namespace {

using hardware::kLimits;

constexpr std::uint64_t kRegisterUnit = 8, kSharedUnit = 128;

std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

/// Each scheduler has its own quarter of the registers.
std::uint64_t warps_by_registers(const trace::Kernel& kernel) {
  const std::uint64_t per_warp =
      round_up(std::max(kernel.registers, 1U), kRegisterUnit) * trace::kWarpSize;
  return kLimits.registers_per_sm / hardware::kSchedulersPerSm / per_warp *
         hardware::kSchedulersPerSm;
}

}  // namespace

std::uint32_t blocks_per_sm(const trace::Kernel& kernel, std::uint64_t threads,
                            std::uint64_t dynamic_shared_bytes) {
  if (threads == 0 || threads > kLimits.threads_per_block) return 0;
  if (dynamic_shared_bytes > kLimits.shared_bytes_per_sm) return 0;
  const std::uint64_t lanes = round_up(threads, trace::kWarpSize);
  const std::uint64_t shared =
      round_up(kernel.static_shared_bytes + dynamic_shared_bytes + kLimits.reserved_shared_bytes,
               kSharedUnit);
  return std::min<std::uint64_t>({kLimits.blocks_per_sm, kLimits.threads_per_sm / lanes,
                                  warps_by_registers(kernel) * trace::kWarpSize / lanes,
                                  kLimits.shared_bytes_per_sm / shared});
}

std::uint32_t most_threads(const trace::Kernel& kernel) {
  return std::min<std::uint64_t>(kLimits.threads_per_block,
                                 warps_by_registers(kernel) * trace::kWarpSize);
}

}  // namespace warpwatch::emulator
