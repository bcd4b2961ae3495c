#include "capture/emulator/runtime/launch_rules.hpp"

#include <cstring>

#include "capture/emulator/runtime/occupancy.hpp"
#include "trace/clusters.hpp"

namespace warpwatch::emulator {
namespace {

using hardware::kLimits;

bool is_within(trace::Dim3 shape, trace::Dim3 limit) {
  return shape.count() > 0 && shape.x <= limit.x && shape.y <= limit.y && shape.z <= limit.z;
}

bool fits_its_clusters(Runtime& runtime, const trace::Launch& launch) {
  const trace::Dim3 grid = launch.grid, cluster = launch.cluster,
                    declared = runtime.recorder.trace().kernels[launch.kernel].cluster;
  const std::uint32_t most = runtime.settings().with_large_clusters.contains(launch.kernel)
                                 ? trace::kLargestCluster
                                 : trace::kLargestPortableCluster;
  return cluster.count() > 0 && cluster.count() <= most &&
         (declared.count() == 1 || declared == cluster) && grid.x % cluster.x == 0 &&
         grid.y % cluster.y == 0 && grid.z % cluster.z == 0;
}

}  // namespace

std::uint32_t dynamic_shared_limit(Runtime& runtime, trace::KernelId kernel) {
  const auto raised = runtime.settings().dynamic_shared_limits.find(kernel);
  if (raised != runtime.settings().dynamic_shared_limits.end()) return raised->second;
  return kLimits.shared_bytes_per_block -
         runtime.recorder.trace().kernels[kernel].static_shared_bytes;
}

cudaError_t check_limits(Runtime& runtime, const trace::Launch& launch) {
  const std::uint64_t threads = launch.block.count();
  const std::uint32_t bound = runtime.module.launch_bound(launch.kernel);
  if (!is_within(launch.grid, kLimits.grid) || !is_within(launch.block, kLimits.block) ||
      threads > kLimits.threads_per_block || (bound != 0 && threads > bound) ||
      launch.dynamic_shared_bytes > dynamic_shared_limit(runtime, launch.kernel)) {
    return cudaErrorInvalidValue;
  }
  if (!fits_its_clusters(runtime, launch)) return cudaErrorInvalidClusterSize;
  const std::uint64_t resident =
      blocks_per_sm(runtime.recorder.trace(), launch.kernel, threads, launch.dynamic_shared_bytes) *
      hardware::kSmCount;
  if (resident == 0) return cudaErrorLaunchOutOfResources;
  return launch.cooperative && launch.grid.count() > resident ? cudaErrorCooperativeLaunchTooLarge
                                                              : cudaSuccess;
}

std::vector<trace::Argument> read_arguments(Runtime& runtime, trace::KernelId kernel,
                                            void** values) {
  std::vector<trace::Argument> arguments;
  for (const StackRange& range : runtime.module.program(kernel).arguments) {
    const auto* bytes = static_cast<const std::uint8_t*>(values[arguments.size()]);
    trace::Argument& argument = arguments.emplace_back();
    argument.bytes.assign(bytes, bytes + range.bytes);
    if (std::uint64_t pointer = 0; range.bytes == sizeof pointer) {
      std::memcpy(&pointer, bytes, sizeof pointer);
      argument.target = runtime.name_of(pointer);
    }
  }
  return arguments;
}

}  // namespace warpwatch::emulator
