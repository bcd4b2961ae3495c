// The screen's cells for the program's global memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "capture/gpu/screen/board.hpp"
#include "trace/trace.hpp"

namespace warpwatch::gpu {

/// Memory on the GPU. It goes with the context unless it is released.
class DeviceBuffer {
 public:
  /// If it is smaller, it is made anew and filled with this byte. Gives false if there is no room.
  bool hold(std::uint64_t bytes, int fill = 0);
  void release();

  std::byte* data() const { return data_; }
  std::uint64_t address() const { return reinterpret_cast<std::uint64_t>(data_); }

 private:
  std::byte* data_ = nullptr;
  std::uint64_t bytes_ = 0;
};

class Shadows {
 public:
  explicit Shadows(std::uint32_t cell_shift) : cell_shift_(cell_shift) {}

  /// Follows the regions that exist, and the copies, memsets and libraries' calls since last time.
  /// Gives false if there is no room.
  bool update(const std::vector<trace::Region>& regions,
              const std::vector<trace::Operation>& operations);
  /// Of the regions of the last update.
  const std::vector<screen::Range>& ranges() const { return ranges_; }
  std::uint64_t cells_for(std::uint64_t bytes) const { return (bytes >> cell_shift_) + 1; }

 private:
  void mark_written(const trace::Operation& operation, std::uint64_t region_bytes);

  std::uint32_t cell_shift_;
  std::map<trace::RegionId, DeviceBuffer> cells_;
  std::vector<screen::Range> ranges_;
};

}  // namespace warpwatch::gpu
