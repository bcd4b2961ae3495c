#include "capture/emulator/runtime/kernel_work.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "capture/emulator/follow/investigator.hpp"
#include "capture/emulator/runtime/family.hpp"
#include "capture/emulator/runtime/occupancy.hpp"
#include "trace/clusters.hpp"

namespace warpwatch::emulator {
namespace {

/// As `timeout` exits.
constexpr int kHungExitCode = 124;

/// Memory that the driver has for the device's own use.
std::uint64_t driver_memory(Runtime& runtime, const char* name, std::uint64_t bytes) {
  const Allocation* allocation =
      runtime.allocate(bytes, {.kind = trace::RegionKind::kVariable, .name = name});
  if (!allocation) {
    runtime.recorder.journal().refuse(std::string("the emulator has no room for the ") + name);
  }
  return allocation->extent.base;
}

void provide_driver_memory(Runtime& runtime, const trace::Launch& described,
                           LaunchContext& launch) {
  Runtime::DeviceSettings& settings = runtime.devices[described.device].settings;
  settings.has_printed |= launch.program->prints;
  if (launch.program->uses_heap && !settings.heap) {
    const std::uint64_t bytes = settings.limits[cudaLimitMallocHeapSize];
    settings.heap.emplace(driver_memory(runtime, "heap", bytes), bytes);
  }
  if (!described.cooperative) return;
  constexpr std::uint64_t kWorkspaceBytes = 8;
  if (settings.grid_workspace == 0) {
    settings.grid_workspace = driver_memory(runtime, "grid barrier", kWorkspaceBytes);
    const Allocation& workspace = *runtime.memory.find(settings.grid_workspace);
    workspace.skip_junk();
    std::memset(workspace.extent.data, 0, kWorkspaceBytes);
  }
  launch.grid_workspace = settings.grid_workspace;
}

void provide_peer_regions(Recorder& recorder, LaunchContext& launch) {
  for (std::uint32_t rank = 0; launch.cluster.count() > 1 && rank < launch.cluster.count();
       ++rank) {
    for (const SharedArray& array : launch.program->shared) {
      const trace::RegionId id =
          trace::find_peer_region(recorder.trace().regions, array.region, rank);
      if (id == recorder.next_region()) {
        recorder.put_region(id, trace::peer_region(recorder.trace().regions, array.region, rank));
      }
      launch.peer_regions.push_back(id);
    }
  }
}

void append_pointers(std::span<const std::uint8_t> bytes, std::vector<std::uint64_t>& pointers) {
  for (std::size_t at = 0; at + sizeof(void*) <= bytes.size(); at += sizeof(void*)) {
    std::memcpy(&pointers.emplace_back(), &bytes[at], sizeof(void*));
  }
}

/// The pinned and managed memory that a kernel is given, directly or inside a small struct there.
std::vector<Claim> find_claims(Runtime& runtime, trace::KernelId kernel,
                               const LaunchContext& launch) {
  constexpr std::uint64_t kLargestStruct = 256;
  constexpr std::size_t kMostClaims = 64;
  std::vector<std::uint64_t> pointers = runtime.module.managed_variables(kernel);
  append_pointers(launch.arguments, pointers);
  std::vector<Claim> claims;
  for (std::size_t at = 0; at < pointers.size() && claims.size() < kMostClaims; ++at) {
    const Allocation* allocation = runtime.memory.find(pointers[at]);
    if (!allocation || !allocation->is_host_visible()) continue;
    if (std::ranges::count(claims, allocation, &Claim::allocation) > 0) continue;
    const Extent& extent = allocation->extent;
    claims.push_back({allocation, extent.base, extent.bytes, true});
    if (extent.bytes <= kLargestStruct && !runtime.guard.is_claimed(*allocation)) {
      append_pointers({extent.data, extent.bytes}, pointers);
    }
  }
  return claims;
}

/// Sorts out the host's touches that clash with what the kernel really does.
class ClashFinder {
 public:
  ClashFinder(const trace::Trace& trace, std::vector<Touch> touches)
      : trace_(trace), touches_(std::move(touches)), uses_(touches_.size()) {
    std::ranges::stable_sort(touches_, {}, place_of_touch);
  }

  bool has_touches() const { return !touches_.empty(); }

  void inspect(const trace::BlockLog& log) {
    for (const trace::WarpEvent& event : log.events) {
      const trace::Site& site = trace_.site(event);
      if (!site.is_access() || site.order != trace::Order::kWeak) continue;
      for (const int lane : Lanes{event.mask}) {
        const Place first = place_of(log.address(event, lane));
        const Place end = {first.first, first.second + site.width};
        for (auto touch = std::ranges::lower_bound(touches_, first, {}, place_of_touch);
             touch != touches_.end() && place_of_touch(*touch) < end; ++touch) {
          uses_[touch - touches_.begin()] |= site.kind == trace::SiteKind::kLoad ? kRead : kWritten;
        }
      }
    }
  }

  /// Those found since the last call.
  std::vector<Touch> take_clashes() {
    std::vector<Touch> clashes;
    for (std::size_t at = 0; at < touches_.size(); ++at) {
      Touch touch = touches_[at];
      const std::uint8_t uses = uses_[at].exchange(0);
      touch.work_may_write = (uses & kWritten) != 0;
      if (touch.work_may_write || (touch.is_write && uses != 0)) clashes.push_back(touch);
    }
    return clashes;
  }

 private:
  static constexpr std::uint8_t kRead = 1, kWritten = 2;
  using Place = std::pair<trace::RegionId, std::int64_t>;
  static Place place_of(trace::Address address) { return {address.region(), address.offset()}; }
  static Place place_of_touch(const Touch& touch) { return place_of(touch.name); }

  const trace::Trace& trace_;
  std::vector<Touch> touches_;
  std::vector<std::atomic<std::uint8_t>> uses_;
};

cudaError_t error_of(Fault fault) {
  constexpr cudaError_t kErrors[] = {cudaSuccess, cudaErrorIllegalAddress,
                                     cudaErrorMisalignedAddress, cudaErrorLaunchFailure,
                                     cudaErrorAssert};
  return kErrors[static_cast<int>(fault)];
}

void report(Runtime& runtime, const LaunchContext& launch, const GridResult& result) {
  const SideEffects& side_effects = result.side_effects;
  const capture::Journal& journal = runtime.recorder.journal();
  // As on a GPU, what a kernel prints is lost if the program ends without waiting for it.
  if (!runtime.is_exiting) {
    std::fwrite(side_effects.standard_output.data(), 1, side_effects.standard_output.size(),
                stdout);
    std::fwrite(side_effects.standard_error.data(), 1, side_effects.standard_error.size(), stderr);
  }
  if (side_effects.unsupported) {
    journal.refuse("cannot emulate '" +
                       launch.program->unsupported[side_effects.unsupported->immediate] +
                       "'; run it with --device gpu",
                   side_effects.unsupported_line);
  }
  for (const trace::Finding& overrun : side_effects.overruns) journal.write(overrun);
  if (side_effects.fault != Fault::kNothing) runtime.fail(error_of(side_effects.fault));
  if (!side_effects.aborted.empty()) {
    journal.write(trace::Finding{.kind = trace::FindingKind::kCrash,
                                 .cause = trace::Cause::kDeviceFault,
                                 .witnesses = side_effects.aborted});
  } else if (result.hang) {
    runtime.abandon(runtime.stop ? 128 + SIGTERM : kHungExitCode);
  }
  if (runtime.stop) runtime.abandon(128 + SIGTERM);
}

LaunchContext context_of(Runtime& runtime, trace::LaunchId id) {
  const trace::Trace& trace = runtime.recorder.trace();
  const trace::Launch& described = trace.launches[id];
  LaunchContext launch{
      .id = id,
      .program = &runtime.module.program(described.kernel),
      .grid = described.grid,
      .block = described.block,
      .dynamic_shared_bytes = static_cast<std::uint32_t>(described.dynamic_shared_bytes),
      .cluster = described.cluster,
      .memory = &runtime.memory,
      .devices = described.peers | std::uint64_t{1} << described.device,
      .textures = &runtime.textures,
      .call = described.call,
      .device = described.device,
      .seed = trace.options.seed,
      .schedule = trace.options.schedule,
      .stop = &runtime.stop,
      .occupancy = blocks_per_sm(trace, described.kernel, described.block.count(),
                                 described.dynamic_shared_bytes)};
  launch.arguments.resize(launch.program->argument_bytes);
  for (std::size_t nth = 0; nth < described.arguments.size(); ++nth) {
    std::ranges::copy(described.arguments[nth].bytes,
                      launch.arguments.begin() + launch.program->arguments[nth].offset);
  }
  launch.order = runtime.recorder.repeats().order_of(launch);
  provide_driver_memory(runtime, described, launch);
  provide_peer_regions(runtime.recorder, launch);
  return launch;
}

/// Runs it with no checks if an earlier launch's hold for it.
GridResult run_blocks(Runtime& runtime, LaunchContext& launch, Nanoseconds earliest,
                      const GridObserver& observer, LaunchCost& cost) {
  Grid& grid = runtime.grid_of(launch.device);
  const bool may_repeat = observer.checks && !observer.needs_every_log() && !observer.stand_in;
  const auto match = may_repeat ? runtime.recorder.repeats().find_same_paths(launch, runtime.memory)
                                : std::nullopt;
  if (match && runtime.recorder.checker().repeat(match->original.record, match->renaming)) {
    cost = match->cost();
    return grid.repeat(launch, earliest, cost, &observer);
  }
  GridResult result = grid.run(launch, earliest, observer);
  cost = grid.cost(result);
  return result;
}

GridResult run_grid(Runtime& runtime, LaunchContext& launch, Nanoseconds earliest,
                    const GridObserver& observer, LaunchCost& cost) try {
  const auto run = [&](const GridObserver& seen_by) {
    return run_blocks(runtime, launch, earliest, seen_by, cost);
  };
  Investigator* const investigator = Investigator::get();
  if (!investigator) return run(observer);
  GridResult result =
      investigator->run(runtime.recorder.trace(), runtime.memory, launch, observer, run);
  if (investigator->is_done()) runtime.abandon(0);
  return result;
} catch (const Error& error) {
  runtime.recorder.journal().refuse(error.what());
}

/// Nothing unless an earlier launch's results are this one's.
std::optional<GridResult> skip_grid(Runtime& runtime, LaunchContext& launch, Nanoseconds earliest) {
  Repeats& repeats = runtime.recorder.repeats();
  const auto match =
      Investigator::get() ? std::nullopt : repeats.find_same_results(launch, runtime.memory);
  auto writes = match ? repeats.redo_atomics(*match, runtime.memory) : std::nullopt;
  if (!writes || !runtime.recorder.checker().repeat(match->original.record, match->renaming)) {
    return {};
  }
  writes->apply();
  for (const trace::RegionId region : match->original.record.updated) {
    repeats.note_change(analysis::renamed(region, match->renaming));
  }
  return runtime.grid_of(launch.device).repeat(launch, earliest, match->cost());
}

/// Runs one grid of a family, and gives its time.
trace::TimeSpan run_member(Runtime& runtime, LaunchContext& launch, std::uint32_t operation,
                           Nanoseconds earliest, Family& family, ClashFinder& clashes) {
  Recorder& recorder = runtime.recorder;
  GridObserver observer{.progress = [&](double fraction) { recorder.write_progress(fraction); }};
  Repeats::OriginalLaunch done{launch.id, launch.arguments,
                               AtomicLog(!launch.program->has_ordered_atomics)};
  if (recorder.repeats().may_be_repeated(launch)) observer.atomics = &done.atomics;
  if (clashes.has_touches()) {
    observer.inspect = [&](const trace::BlockLog& log) { clashes.inspect(log); };
  }
  std::optional<Heap>& heap = runtime.devices[launch.device].settings.heap;
  launch.heap = heap ? &*heap : nullptr;
  ChildLaunches children = family.make_room();
  launch.children = &children;
  runtime.module.select_device(launch.device);

  recorder.begin_operation(operation);
  std::optional<GridResult> skipped = skip_grid(runtime, launch, earliest);
  GridResult result =
      skipped ? std::move(*skipped) : run_grid(runtime, launch, earliest, observer, done.cost);
  // First, since a program that was told to stop may be killed before its checks end.
  if (result.hang && result.side_effects.aborted.empty()) {
    recorder.journal().write(*result.hang);
    if (runtime.write_open_call) runtime.write_open_call();
  }
  recorder.end_operation(operation, result.hang ? trace::TimeSpan{} : result.time);
  if (!skipped) {
    done.record = recorder.checker().last_launch();
    done.record.is_complete &= result.side_effects.overruns.empty();
    recorder.repeats().note_launch(launch, std::move(done));
  }
  if (result.hang) {
    runtime.queue.spend(std::max<Nanoseconds>(result.time.end - runtime.queue.now(), 0));
  }
  recorder.put_spans(launch.id, std::move(result.spans), std::move(result.counts));
  recorder.report_touches(clashes.take_clashes(), recorder.trace().operations[operation].call);
  report(runtime, launch, result);
  family.adopt(launch.id, children, result.time.end);
  launch.children = nullptr;
  return result.time;
}

void run_kernel(Runtime& runtime, LaunchContext& launch, std::uint32_t operation, Work& work) {
  if (runtime.sticky_error != cudaSuccess) return;
  ClashFinder clashes(runtime.recorder.trace(), runtime.guard.take_touches(work));
  Family family(runtime);
  work.time = run_member(runtime, launch, operation, work.time.start, family, clashes);
  while (runtime.sticky_error == cudaSuccess) {
    const std::optional<Family::Member> member = family.next();
    if (!member) break;
    LaunchContext child = context_of(runtime, member->launch);
    const std::uint32_t own = runtime.recorder.add_operation(
        {.call = child.call,
         .stream = runtime.recorder.trace().operations[operation].stream,
         .launch = child.id});
    run_member(runtime, child, own, member->earliest, family, clashes);
  }
  work.time.end = family.end();
}

}  // namespace

void enqueue_kernel(Runtime& runtime, trace::LaunchId id, trace::StreamId stream) {
  const trace::Launch& described = runtime.recorder.trace().launches[id];
  LaunchContext launch = context_of(runtime, id);
  const std::vector<Claim> claims = find_claims(runtime, described.kernel, launch);
  const std::uint32_t operation =
      runtime.recorder.add_operation({.call = described.call, .stream = stream, .launch = id});
  runtime.enqueue(
      {.engine = Engine::kSms,
       .stream = stream,
       .is_visible = !claims.empty(),
       .may_wait_for_host = !claims.empty() && launch.program->shares_memory_between_blocks(),
       .perform = [&runtime, launch = std::move(launch), operation](
                      Work& work) mutable { run_kernel(runtime, launch, operation, work); }},
      claims);
}

}  // namespace warpwatch::emulator
