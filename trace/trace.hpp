// One run of a CUDA program, whole in itself. The GPU and the emulator both produce this.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "trace/block_log.hpp"
#include "trace/finding.hpp"
#include "trace/host.hpp"
#include "trace/ids.hpp"
#include "trace/memory.hpp"
#include "trace/place.hpp"
#include "trace/screening.hpp"
#include "trace/setup.hpp"
#include "trace/site.hpp"
#include "trace/texture.hpp"

namespace warpwatch::trace {

struct Flow;

enum class Ending : std::uint8_t {
  kExited,
  kSignalled,
  kTimedOut,
  kCancelled,
  // Stopped at a limit.
  kOutputLimit,
  kMemoryLimit,
  kTraceLimit,
  kDiskFull,
};

struct Outcome {
  Ending ending = Ending::kExited;
  /// As a shell gives it: 128 plus the signal for a program that was killed.
  std::int32_t exit_code = 0;
  std::string standard_output, standard_error;
  /// The sticky error of a kernel that faulted, such as "cudaErrorIllegalAddress".
  std::string device_fault;
  /// How far that had got, if the time ran out while blocks were still ending; else negative.
  std::int32_t percent_of_last_launch = -1;

  bool succeeded() const {
    return ending == Ending::kExited && exit_code == 0 && device_fault.empty();
  }
  /// Stopped by the user or at a limit, which says nothing of whether the program is right.
  bool was_cut_short() const { return ending >= Ending::kCancelled; }
  bool operator==(const Outcome&) const = default;
};

/// What happened but is not in the trace, besides the blocks that have no log.
struct LeftOut {
  std::uint64_t host_calls = 0;
  std::uint64_t output_bytes = 0;
  /// Lane records of a GPU's log that fitted no warp event. Anything but 0 is a fault of ours.
  std::uint64_t stray_records = 0;

  bool operator==(const LeftOut&) const = default;
};

struct Trace {
  Source source;
  Options options;
  /// Never empty.
  std::vector<Device> devices = {{}};
  /// The compiler's version, such as "nvcc 13.0.88".
  std::string toolkit;
  std::vector<Module> modules = {{}};
  Outcome outcome;

  /// The calls at which sites were inlined.
  std::vector<Place> places;
  std::vector<Site> sites;
  std::vector<Kernel> kernels;
  std::vector<Region> regions = unmapped_regions();
  std::vector<Stream> streams = {Stream{}};
  std::vector<HostCall> calls;
  std::vector<Operation> operations;
  std::vector<Launch> launches;
  /// By launch, then by block.
  std::vector<BlockLog> blocks;
  LeftOut left_out;

  /// Stands in for checking `blocks` when the emulator checked more than it kept; else empty.
  Tally checked;
  /// What no log shows: a hang, the host's access to a buffer in use, what a rerun found.
  std::vector<Finding> observed;
  std::vector<Rerun> reruns;
  /// What later runs were asked about variables and values: see flow.hpp.
  std::vector<std::shared_ptr<const Flow>> flows;
  /// In the order that they began.
  std::vector<NamedRange> ranges;

  /// In the order of their making.
  std::vector<Texture> textures;
  std::vector<ClockReading> clock_readings;
  Screening screening;

  /// The first. All devices of a run are of one kind, and all or none are recorded.
  const Device& device() const { return devices.front(); }
  Device& device() { return devices.front(); }
  const Site& site(const WarpEvent& event) const { return sites[event.site]; }
  const Region& region(Address address) const { return regions[address.region()]; }
  /// The place of an address in its space.
  std::uint64_t absolute(Address address) const { return region(address).base + address.offset(); }
  /// A region's size, which for `extern __shared__` is the launch's choice.
  std::uint64_t region_bytes(RegionId region, LaunchId launch) const {
    const bool is_dynamic = regions[region].kind == RegionKind::kDynamicShared;
    return is_dynamic && launch != kNone ? launches[launch].dynamic_shared_bytes
                                         : regions[region].bytes;
  }

  bool is_default_stream(StreamId id) const {
    return id == kDefaultStream || streams[id].is_default;
  }
  bool has_started(const Launch& launch) const { return calls[launch.call].error.empty(); }
  /// Whether it broke a limit. One that only reports the fault of an earlier kernel did not.
  bool is_refused(const Launch& launch) const;
  /// Of the launches that started.
  std::uint64_t blocks_launched() const;
  std::span<const BlockLog> logs_of(LaunchId launch) const;
  /// When a block ran, or else when its launch did.
  std::optional<TimeSpan> span_of(const BlockLog& block) const;

  bool operator==(const Trace&) const = default;
};

}  // namespace warpwatch::trace
