#include "capture/emulator/runtime/family.hpp"

#include <algorithm>

#include "capture/emulator/runtime/launch_rules.hpp"

namespace warpwatch::emulator {

trace::Launch Family::describe(const ChildLaunch& child, trace::KernelId kernel) const {
  trace::Launch launch{.kernel = kernel,
                       .grid = child.grid,
                       .block = child.block,
                       .dynamic_shared_bytes = child.shared_bytes,
                       .origin = child.origin};
  std::vector<std::uint8_t> bytes = child.arguments;
  bytes.resize(runtime_.module.program(kernel).argument_bytes);
  std::vector<void*> values;
  for (const StackRange& range : runtime_.module.program(kernel).arguments) {
    values.push_back(&bytes[range.offset]);
  }
  launch.arguments = read_arguments(runtime_, kernel, values.data());
  return launch;
}

ChildLaunches Family::make_room() const {
  return ChildLaunches([&runtime = runtime_](const ChildLaunch& child) {
    const trace::KernelId kernel = runtime.module.kernel_at(child.function);
    if (kernel == kNone) return cudaErrorInvalidDeviceFunction;
    const cudaError_t error = check_limits(runtime, {.kernel = kernel,
                                                     .grid = child.grid,
                                                     .block = child.block,
                                                     .dynamic_shared_bytes = child.shared_bytes});
    return error == cudaErrorInvalidValue ? cudaErrorInvalidConfiguration : error;
  });
}

void Family::adopt(trace::LaunchId parent, const ChildLaunches& children, Nanoseconds parent_end) {
  end_ = std::max(end_, parent_end);
  const std::vector<trace::Launch>& launches = runtime_.recorder.trace().launches;
  const trace::LaunchId first = launches.size();
  std::vector<Member> members;
  for (const ChildLaunch& child : children.all()) {
    trace::Launch launch = describe(child, runtime_.module.kernel_at(child.function));
    launch.call = launches[parent].call;
    launch.device = launches[parent].device;
    launch.peers = launches[parent].peers;
    launch.origin.parent = parent;
    for (trace::LaunchId& sibling : launch.origin.after) sibling += first;
    members.push_back({runtime_.recorder.add_launch(launch), parent_end});
  }
  std::ranges::stable_partition(
      members, [&](Member member) { return !launches[member.launch].origin.is_tail; });
  waiting_.insert(waiting_.end(), members.rbegin(), members.rend());
}

std::optional<Family::Member> Family::next() {
  if (waiting_.empty()) return {};
  Member member = waiting_.back();
  waiting_.pop_back();
  const trace::LaunchOrigin& origin = runtime_.recorder.trace().launches[member.launch].origin;
  if (origin.is_tail || !origin.after.empty()) member.earliest = end_;
  return member;
}

}  // namespace warpwatch::emulator
