// By "CUDA Dynamic Parallelism" in the CUDA Programming Guide.
#include "capture/emulator/machine/child_launches.hpp"

#include <utility>

namespace warpwatch::emulator {
namespace {

enum NamedStream : std::uint8_t { kBlocksOwn, kLegacy, kThreadsOwn, kTail, kFireAndForget };

}  // namespace

std::vector<std::uint32_t>& ChildLaunches::mark_of(Caller caller, std::uint64_t handle) {
  if (handle <= kLegacy) return marks_[{kBlocksOwn, {caller.block}}];
  return marks_[{handle, handle == kThreadsOwn ? caller : Caller{}}];
}

int ChildLaunches::launch(Caller caller, std::uint64_t stream, ChildLaunch child) {
  if (const int error = check_(child)) return last_error(caller) = error;
  child.origin.is_tail = stream == kTail;
  if (stream != kTail && stream != kFireAndForget) {
    child.origin.after =
        std::exchange(mark_of(caller, stream), {static_cast<std::uint32_t>(launches_.size())});
  }
  launches_.push_back(std::move(child));
  return 0;
}

void ChildLaunches::record(Caller caller, std::uint64_t event, std::uint64_t stream) {
  mark_of(caller, event) = mark_of(caller, stream);
}

void ChildLaunches::wait(Caller caller, std::uint64_t stream, std::uint64_t event) {
  for (const std::uint32_t launch : std::vector(mark_of(caller, event))) {
    mark_of(caller, stream).push_back(launch);
  }
}

}  // namespace warpwatch::emulator
