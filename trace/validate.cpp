#include "trace/validate.hpp"

#include <algorithm>
#include <tuple>

#include "base/error.hpp"
#include "trace/counts.hpp"
#include "trace/flow.hpp"

namespace warpwatch::trace {
namespace {

constexpr std::uint64_t kMostThreadsPerBlock = 1024;
constexpr std::uint32_t kWidestAccess = 32;

void require(bool holds, const char* part) {
  if (!holds) throw Error(std::string(part) + " is out of range");
}

template <typename Table>
bool none_or_in(std::uint32_t id, const Table& table) {
  return id == kNone || id < table.size();
}

bool is_known(const Trace& trace, Line line) { return line.file() < trace.source.files.size(); }

bool is_ordered(TimeSpan time) {
  constexpr std::int64_t kLongest = std::int64_t{1} << 56;
  return -kLongest < time.start && time.start <= time.end && time.end < kLongest;
}

bool is_valid(const ElementType& type) {
  return type.scalar <= Scalar::kPointer && std::ranges::all_of(type.members, [](const Member& m) {
           return m.scalar <= Scalar::kPointer && m.bytes > 0;
         });
}

void validate_setup(const Trace& trace) {
  require(trace.options.probes <= Probes::kScreen &&
              trace.options.schedule <= Schedule::kReversed && trace.options.gpus >= 1 &&
              trace.options.gpus <= 16,
          "an option");
  require(!trace.devices.empty() && !trace.source.files.empty(), "the number of devices or files");
  for (const Device& device : trace.devices) {
    require(device.kind <= DeviceKind::kEmulator, "the device");
  }
  for (const Module& module : trace.modules) {
    require(module.file < trace.source.files.size(), "a module");
  }
  for (const CompiledFile& file : trace.source.build.files) {
    require(file.language <= Language::kC &&
                std::ranges::count(trace.source.files, file.path, &SourceFile::path) > 0,
            "a compiled file");
  }
  require(trace.outcome.ending <= Ending::kDiskFull, "the outcome");
  for (const Switch& control : trace.source.switches) {
    require(is_known(trace, control.line) && std::uint64_t{control.offset} + control.length <=
                                                 trace.source.file_of(control.line).text.size(),
            "a switch");
  }
}

void validate_program(const Trace& trace) {
  for (PlaceId id = 0; id < trace.places.size(); ++id) {
    const auto [line, inlined_at] = trace.places[id];
    require(is_known(trace, line) && (inlined_at == kNone || inlined_at < id), "a place");
  }
  for (const Site& site : trace.sites) {
    require(is_known(trace, site.line) && none_or_in(site.inlined_at, trace.places) &&
                site.module < trace.modules.size(),
            "a site's place");
    for (const Line line : site.lines) require(is_known(trace, line), "a site's place");
    require(site.kind <= kLastSiteKind && site.geometry <= Geometry::kLayeredCube &&
                site.lookup <= Lookup::kZero && site.barrier <= BarrierForm::kCounted &&
                site.copy <= Copy::kBulk && site.arrival <= Arrival::kAfterCopies &&
                site.matrix.role <= MatrixRole::kProduct && site.scalar <= Scalar::kPointer &&
                site.order <= Order::kAcquireRelease && site.scope <= Scope::kSystem &&
                site.atomic <= AtomicOp::kCompareAndSwap && site.shuffle <= ShuffleMode::kButterfly,
            "a site's kind");
    require(site.width <= kWidestAccess && (site.width > 0 || !site.is_access()), "a site's width");
    for (const SiteId step : {site.taken, site.not_taken, site.rejoin}) {
      require(none_or_in(step, trace.sites), "a branch's target");
    }
  }
  require(trace.regions.size() >= unmapped_regions().size(), "the number of regions");
  for (const Region& region : trace.regions) {
    require(region.kind <= RegionKind::kManaged && region.space <= Space::kConstant &&
                is_valid(region.element) && std::ranges::count(region.shape, 0U) == 0 &&
                none_or_in(region.allocated_by, trace.calls) &&
                none_or_in(region.freed_by, trace.calls) && region.device < trace.devices.size() &&
                none_or_in(region.original, trace.regions),
            "a region");
  }
  for (const Kernel& kernel : trace.kernels) {
    require(is_known(trace, kernel.line) && kernel.module < trace.modules.size(), "a kernel");
    for (const RegionId id : kernel.shared) require(id < trace.regions.size(), "a shared array");
    for (const Unlogged& code : kernel.unlogged) {
      require(code.kind <= UnloggedKind::kOwnArray && is_known(trace, code.line) &&
                  code.effects.orders <= Reach::kDevice,
              "unlogged code");
    }
    for (const Parameter& parameter : kernel.parameters) {
      require(is_valid(parameter.type) && is_valid(parameter.pointee), "a parameter");
    }
  }
}

void validate_host(const Trace& trace) {
  const auto is_mapped = [&](Address address) { return address.region() < trace.regions.size(); };
  require(!trace.streams.empty(), "the number of streams");
  for (const Stream& stream : trace.streams) {
    require(none_or_in(stream.created_by, trace.calls) && stream.device < trace.devices.size(),
            "a stream");
  }
  for (const HostCall& call : trace.calls) {
    require(call.kind <= CallKind::kLaunchGraph && none_or_in(call.stream, trace.streams) &&
                is_ordered(call.time) && is_known(trace, call.line),
            "a host call");
    require(call.direction <= Direction::kAny && call.pointers.size() <= 2, "a host call");
    for (const Pointer& pointer : call.pointers) {
      require(pointer.kind <= PointerKind::kToPointer && is_mapped(pointer.address), "a pointer");
    }
  }
  for (const NamedRange& range : trace.ranges) {
    require(is_ordered(range.time) && is_known(trace, range.line), "a range");
  }
  for (const Operation& operation : trace.operations) {
    const bool is_kernel = operation.kind == OperationKind::kKernel;
    require(
        operation.kind <= OperationKind::kLibrary && operation.call < trace.calls.size() &&
            operation.stream < trace.streams.size() && is_ordered(operation.time) &&
            (is_kernel ? operation.launch < trace.launches.size() : operation.launch == kNone) &&
            is_mapped(operation.source) && is_mapped(operation.destination) && operation.rows > 0 &&
            operation.device < trace.devices.size(),
        "an operation");
  }
  for (const Launch& launch : trace.launches) {
    require(launch.kernel < trace.kernels.size() && launch.call < trace.calls.size() &&
                launch.spans.size() <= launch.grid.count() && launch.device < trace.devices.size(),
            "a launch");
    require(std::ranges::all_of(launch.arguments, is_mapped, &Argument::target), "an argument");
    require(std::ranges::all_of(launch.spans, is_ordered, &BlockSpan::time), "a block's span");
    for (const Counted& count : launch.counts) {
      require(static_cast<std::size_t>(count.what) < kCountKinds && is_known(trace, count.line) &&
                  count.region < trace.regions.size(),
              "a launch's count");
    }
  }
}

/// Whatever a node or a child grid follows comes before it, so there is no circle.
void validate_dependencies(const Trace& trace) {
  const auto all_below = [](const std::vector<std::uint32_t>& ids, std::uint32_t limit) {
    return std::ranges::all_of(ids, [&](std::uint32_t id) { return id < limit; });
  };
  for (CallId id = 0; id < trace.calls.size(); ++id) {
    const HostCall& call = trace.calls[id];
    require((call.graph == kNone || call.graph < id) && all_below(call.after, id) &&
                call.device < trace.devices.size(),
            "a host call");
  }
  for (LaunchId id = 0; id < trace.launches.size(); ++id) {
    const LaunchOrigin& origin = trace.launches[id].origin;
    require((origin.parent == kNone || origin.parent < id) && all_below(origin.after, id) &&
                is_known(trace, origin.line),
            "a launch's parent");
  }
  for (const ClockReading& reading : trace.clock_readings) {
    require(is_known(trace, reading.line), "a reading of the clock");
  }
}

void validate_textures(const Trace& trace) {
  constexpr std::uint64_t kMostTexels = 1 << 30, kWidestPitch = 1ULL << 34;
  const auto is_small_power = [](std::uint8_t count) {
    return count == 1 || count == 2 || count == 4;
  };
  for (const Texture& texture : trace.textures) {
    const auto [x, y, z] = texture.size;
    require(none_or_in(texture.created_by, trace.calls) &&
                none_or_in(texture.destroyed_by, trace.calls) &&
                texture.start.region() < trace.regions.size() &&
                texture.device < trace.devices.size() && std::min({x, y, z}) > 0 &&
                x <= kMostTexels && std::uint64_t{y} * z <= kMostTexels &&
                texture.pitch <= kWidestPitch && is_small_power(texture.channels) &&
                is_small_power(texture.channel_bytes) && texture.scalar <= Scalar::kFloat &&
                texture.dimensions <= 3 &&
                std::ranges::max(texture.address_modes) <= AddressMode::kBorder,
            "a texture");
  }
}

void validate_finding(const Trace& trace, const Finding& finding) {
  require(static_cast<std::size_t>(finding.kind) < kFindingKinds.size() &&
              finding.cause <= kLastCause && !finding.witnesses.empty(),
          "a finding");
  for (const Witness& witness : finding.witnesses) {
    require(witness.action <= Action::kCallWarpFunction && is_known(trace, witness.line) &&
                none_or_in(witness.launch, trace.launches) &&
                none_or_in(witness.call, trace.calls) &&
                witness.address.region() < trace.regions.size(),
            "a finding's evidence");
    if (!witness.is_thread()) continue;
    const Launch& launch = trace.launches[witness.launch];
    require(witness.block < launch.grid.count() && witness.thread < launch.block.count(),
            "a finding's thread");
  }
}

void validate_findings(const Trace& trace) {
  for (const Finding& finding : trace.checked.findings) validate_finding(trace, finding);
  for (const Finding& finding : trace.observed) validate_finding(trace, finding);
  for (const Gap& gap : trace.checked.gaps) {
    require(gap.kind <= GapKind::kSuspect && is_known(trace, gap.line), "a gap");
  }
  for (const LineCounters& counters : trace.checked.lines) {
    require(is_known(trace, counters.line), "a counter");
  }
  for (const Rerun rerun : trace.reruns) require(rerun <= Rerun::kDoomedLaunch, "a rerun");
  require(trace.screening.launches <= trace.launches.size(), "the number of screened launches");
  for (const Suspect& suspect : trace.screening.suspects) {
    require(suspect.suspicion <= Suspicion::kUnclear && suspect.launch < trace.launches.size() &&
                is_known(trace, suspect.line) && suspect.address.region() < trace.regions.size(),
            "a suspect");
  }
}

void validate_block(const Trace& trace, const BlockLog& block) {
  require(block.launch < trace.launches.size(), "a block's launch");
  const Launch& launch = trace.launches[block.launch];
  require(block.block < launch.grid.count() && launch.cluster.count() > 0 &&
              launch.block.count() > 0 && launch.block.count() <= kMostThreadsPerBlock,
          "a block");
  require(std::ranges::is_sorted(block.events, {}, &WarpEvent::clock), "an event's clock");
  for (const WarpEvent& event : block.events) {
    require(event.site < trace.sites.size() && is_known(trace, event.line) &&
                event.warp < warps_in(launch.block) && event.mask != 0 &&
                (event.mask & ~lanes_in(launch.block, event.warp)) == 0,
            "an event");
    const Site& site = trace.site(event);
    require(site.plane_count() == 0 ||
                std::uint64_t{event.planes} + site.plane_count() <= block.planes.size(),
            "an event's value");
    require(!site.has_address() || event.addresses < block.addresses.size(), "an event's address");
  }
  for (const PerLane<Address>& addresses : block.addresses) {
    RegionId highest = 0;
    for (const Address address : addresses) highest = std::max(highest, address.region());
    require(highest < trace.regions.size(), "an address");
  }
}

}  // namespace

void validate(const Trace& trace) {
  validate_setup(trace);
  validate_program(trace);
  validate_host(trace);
  validate_dependencies(trace);
  validate_textures(trace);
  validate_findings(trace);
  require(std::ranges::is_sorted(
              trace.blocks, {},
              [](const BlockLog& block) { return std::tie(block.launch, block.block); }),
          "the order of blocks");
  for (const BlockLog& block : trace.blocks) validate_block(trace, block);
  for (const auto& flow : trace.flows) validate(trace, *flow);
}

}  // namespace warpwatch::trace
