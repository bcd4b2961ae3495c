// The arguments and the result of a call of a function that the driver supplies.
#pragma once

#include <algorithm>
#include <string>

#include "capture/emulator/instructions/lane_memory.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {

/// One lane's view of a call.
class LaneCall {
 public:
  LaneCall(Warp& warp, const Op& op, int lane)
      : memory(warp, lane),
        site_(warp.block().program().calls[op.immediate]),
        frame_(kLocalWindow + warp.frame().stack_base) {}

  std::uint64_t argument(std::size_t nth) const {
    if (nth >= site_.arguments.size()) return 0;
    return memory.number(frame_ + site_.arguments[nth].offset,
                         std::min(site_.arguments[nth].bytes, 8U));
  }

  /// The first three words of one.
  trace::Dim3 shape(std::size_t nth) const {
    if (nth >= site_.arguments.size()) return {};
    const auto word = [&](int at) {
      return static_cast<std::uint32_t>(
          memory.number(frame_ + site_.arguments[nth].offset + 4 * at, 4));
    };
    return {word(0), word(1), word(2)};
  }

  /// Bytes of the caller's frame that belong to this call, and that no log shows.
  std::uint64_t buffer() const { return frame_ + site_.buffer.offset; }
  std::uint32_t buffer_bytes() const { return site_.buffer.bytes; }

  void give(std::uint64_t result) const {
    if (site_.results.empty()) return;
    memory.write(frame_ + site_.results[0].offset, &result, std::min(site_.results[0].bytes, 8U));
  }

  std::string text_at(std::uint64_t address) const {
    std::string text;
    while (const std::uint64_t byte = memory.number(address++, 1)) text += static_cast<char>(byte);
    return text;
  }

  const LaneMemory memory;

 private:
  const CallSite& site_;
  std::uint64_t frame_;
};

}  // namespace warpwatch::emulator
