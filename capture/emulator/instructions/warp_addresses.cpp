#include "capture/emulator/instructions/warp_addresses.hpp"

#include "analysis/checks/costs/banks.hpp"
#include "analysis/checks/costs/sectors.hpp"

namespace warpwatch::emulator {
namespace {

/// The runs of neighbouring lanes within one unit: the number of units, if addresses only rise.
std::uint32_t count_runs(const WarpAddresses& warp_addresses, LaneMask mask,
                         std::uint64_t unit_mask) {
  std::uint32_t runs = 0;
  std::uint64_t previous = ~std::uint64_t{0};
  for (const int lane : Lanes{mask}) {
    const std::uint64_t unit = warp_addresses.offsets[lane] & unit_mask;
    runs += unit != previous;
    previous = unit;
  }
  return runs;
}

bool is_within_one_row_of_banks(const WarpAddresses& warp_addresses, LaneMask mask,
                                std::uint32_t bytes) {
  const std::uint64_t first = warp_addresses.offsets[trace::first_lane(mask)] & ~std::uint64_t{3};
  std::uint64_t spread = 0;
  for (const std::uint64_t offset : warp_addresses.offsets) spread |= offset - first;
  return bytes <= analysis::kBankBytes && spread < analysis::kBanks * analysis::kBankBytes;
}

}  // namespace

std::uint32_t count_transfers(const WarpAddresses& warp_addresses, LaneMask mask,
                              std::uint32_t bytes, bool is_store) {
  constexpr std::uint32_t kSector = analysis::kSectorBytes;
  if (warp_addresses.extent.space == trace::Space::kConstant) {
    return count_runs(warp_addresses, mask, ~0ULL);
  }
  if (warp_addresses.extent.space == trace::Space::kGlobal) {
    if (!warp_addresses.is_one_row()) {
      return count_runs(warp_addresses, mask, ~std::uint64_t{kSector - 1});
    }
    return kWarpSize * bytes / kSector + (warp_addresses.offsets[0] % kSector != 0);
  }
  if (is_within_one_row_of_banks(warp_addresses, mask, bytes)) return 1;
  analysis::WarpAccess access{.is_load = !is_store, .width = bytes, .mask = mask};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    access.addresses[lane] = warp_addresses.extent.base + warp_addresses.offsets[lane];
  }
  return analysis::count_passes(access).actual;
}

}  // namespace warpwatch::emulator
