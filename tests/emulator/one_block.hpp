#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "capture/emulator/decode/decode.hpp"
#include "capture/emulator/machine/block.hpp"
#include "capture/gpu/log_format.hpp"

namespace warpwatch::testing {

inline constexpr std::uint64_t kOutputBytes = 32768, kHeapBytes = 65536;
inline constexpr std::uint32_t kDynamicSharedBytes = 1024;
/// Beyond the regions of either module.
inline constexpr trace::RegionId kOutputRegion = 5000, kHeapRegion = 5001, kLogRegion = 5002;

/// Runs one block of a kernel whose first parameter is a buffer of zeros.
class OneBlock {
 public:
  explicit OneBlock(const std::string& ptx)
      : output(zeros(kOutputBytes, kOutputRegion)),
        heap(zeros(kHeapBytes, kHeapRegion)),
        module(load_module(ptx, memory_)) {}

  emulator::Extent zeros(std::uint64_t bytes, trace::RegionId region) {
    const emulator::Allocation& allocation =
        *memory_.allocate(bytes, trace::RegionKind::kDevice, region);
    allocation.skip_junk();
    std::memset(allocation.extent.data, 0, bytes);
    return allocation.extent;
  }

  trace::BlockLog run(trace::KernelId kernel, trace::Dim3 shape, const gpu::ProbeArgument* probes,
                      trace::BlockIndex index = 0) {
    const emulator::DecodedKernel program = decode(module, kernel);
    emulator::Heap allocator(heap.base, heap.bytes);
    emulator::LaunchContext launch{.program = &program,
                                   .grid = {static_cast<std::uint32_t>(index + 1)},
                                   .block = shape,
                                   .dynamic_shared_bytes = kDynamicSharedBytes,
                                   .arguments = std::vector<std::uint8_t>(program.argument_bytes),
                                   .memory = &memory_,
                                   .heap = &allocator};
    launch.complete();
    std::memcpy(launch.arguments.data(), &output.base, sizeof output.base);
    if (probes) {
      std::memcpy(&launch.arguments[program.arguments.back().offset], probes, sizeof *probes);
    }
    emulator::Block block;
    emulator::SharedCounters counters;
    block.start(launch, {.index = index}, {}, &counters);
    while (block.state() == emulator::Block::State::kRunning) block.run(10'000);
    EXPECT_EQ(block.state(), emulator::Block::State::kFinished);
    EXPECT_EQ(block.side_effects().fault, emulator::Fault::kNothing);
    EXPECT_EQ(block.side_effects().unsupported, nullptr);
    return block.log();
  }

 private:
  emulator::DeviceMemory memory_;

 public:
  const emulator::Extent output, heap;
  const emulator::LoadedModule module;
};

}  // namespace warpwatch::testing
