// What was run, how, and on which device.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "trace/ids.hpp"
#include "trace/warp.hpp"

namespace warpwatch::trace {

/// The device code of one compiled file.
struct Module {
  FileId file = 0;
  /// Without probes. See ptx_places.hpp for how it names the user's files.
  std::string ptx;

  bool operator==(const Module&) const = default;
};

/// kScreen is for our own second runs: see screening.hpp.
enum class Probes : std::uint8_t { kAll, kBlocks, kOff, kScreen };
enum class Schedule : std::uint8_t { kMixed, kInOrder, kReversed };

struct Options {
  Probes probes = Probes::kAll;
  /// The blocks to log in full, in rising order; empty leaves the choice to the budget.
  std::vector<BlockIndex> blocks;
  bool as_written = false;
  std::vector<std::string> defines;
  std::vector<std::string> arguments;
  std::uint64_t seed = 0;
  Schedule schedule = Schedule::kMixed;
  /// What `--arch` says to build for, such as "75" or "90a"; empty for the device's own.
  std::string architecture;
  /// How many devices the emulator offers.
  std::uint32_t gpus = 1;
  /// The emulator then takes no launch for a mere repeat.
  bool runs_every_launch = false;
  /// For a second run on a GPU: the launch that will fault or hang. It alone is logged, into the
  /// host's memory, and the run ends with it.
  LaunchId doomed_launch = kNone;
  /// Whether that launch runs only `blocks`, since another block might fault before them.
  bool runs_named_blocks_only = false;

  bool operator==(const Options&) const = default;
};

enum class DeviceKind : std::uint8_t { kGpu, kEmulator };

struct DeviceLimits {
  std::uint32_t threads_per_block = 0;
  Dim3 block, grid;
  std::uint32_t shared_bytes_per_block = 0;
  std::uint32_t threads_per_sm = 0;
  std::uint32_t blocks_per_sm = 0;
  std::uint32_t registers_per_sm = 0;
  std::uint32_t shared_bytes_per_sm = 0;
  /// Shared memory that the system takes from each block.
  std::uint32_t reserved_shared_bytes = 0;

  bool operator==(const DeviceLimits&) const = default;
};

struct Device {
  DeviceKind kind = DeviceKind::kGpu;
  std::string name;
  /// A shipped trace of a real GPU, as opposed to a run that its viewer made.
  bool recorded = false;
  /// Such as 90 for sm_90.
  std::uint32_t architecture = 0;
  std::uint32_t sm_count = 0;
  std::uint32_t clock_khz = 0;
  std::uint32_t copy_engines = 0;
  DeviceLimits limits;
  /// The machine that `--host` named, if it ran there.
  std::string host;

  bool operator==(const Device&) const = default;
};

}  // namespace warpwatch::trace
