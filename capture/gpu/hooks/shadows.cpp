#include "capture/gpu/hooks/shadows.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>

#include "base/rounding.hpp"

namespace warpwatch::gpu {

bool DeviceBuffer::hold(std::uint64_t bytes, int fill) {
  if (bytes <= bytes_) return true;
  release();
  void* made = nullptr;
  if (cudaMalloc(&made, bytes) != cudaSuccess) {
    // The program must not find an error of ours.
    cudaGetLastError();
    return false;
  }
  data_ = static_cast<std::byte*>(made);
  bytes_ = bytes;
  return cudaMemset(made, fill, bytes) == cudaSuccess;
}

void DeviceBuffer::release() {
  if (data_) cudaFree(data_);
  *this = {};
}

bool Shadows::update(const std::vector<trace::Region>& regions,
                     const std::vector<trace::Operation>& operations) {
  constexpr int kUnwritten = 0xff;
  ranges_.clear();
  for (trace::RegionId id = 0; id < regions.size(); ++id) {
    const trace::Region& region = regions[id];
    if (region.space != trace::Space::kGlobal || region.base == 0 || region.is_cuda_array) continue;
    DeviceBuffer& cells = cells_[id];
    if (region.freed_by != trace::kNone) {
      cells.release();
      continue;
    }
    // Variables start with a value, and the host writes pinned and managed memory unseen.
    const int fill = region.kind == trace::RegionKind::kDevice ? kUnwritten : 0;
    if (!cells.hold(cells_for(region.bytes) * sizeof(screen::Cell), fill)) return false;
    ranges_.push_back({region.base, region.base + region.bytes, cells.address()});
  }
  for (const trace::Operation& operation : operations) {
    mark_written(operation, regions[operation.destination.region()].bytes);
  }
  return true;
}

void Shadows::mark_written(const trace::Operation& operation, std::uint64_t region_bytes) {
  std::byte* const cells = cells_[operation.destination.region()].data();
  const auto begin = static_cast<std::uint64_t>(operation.destination.offset());
  if (!cells || begin >= region_bytes) return;
  const auto place = [&](std::uint64_t byte) {
    return (byte >> cell_shift_) * sizeof(screen::Cell);
  };
  const std::uint64_t length = operation.bytes / operation.rows;
  const std::uint64_t cell = std::uint64_t{1} << cell_shift_, pitch = operation.destination_pitch;
  const std::uint64_t rows_at_once = pitch % cell == 0 ? operation.rows : 1;
  for (std::uint64_t row = 0; row < operation.rows; row += rows_at_once) {
    // A cell counts only if all of it was written.
    const std::uint64_t first = place(round_up(begin + row * pitch, cell));
    const std::uint64_t last = place(std::min(begin + row * pitch + length, region_bytes));
    if (last <= first) continue;
    if (rows_at_once == 1) {
      cudaMemset(cells + first, 0, last - first);
    } else {
      cudaMemset2D(cells + first, place(pitch), 0, last - first, rows_at_once);
    }
  }
}

}  // namespace warpwatch::gpu
