// The work of cuBLAS and cuRAND as pieces of a stream's work.
#include <algorithm>
#include <cstring>

#include "capture/emulator/api/call.hpp"
#include "capture/emulator/runtime/transfers.hpp"
#include "capture/libraries/device.hpp"

namespace warpwatch::libraries {
namespace {

using emulator::Allocation;
using emulator::ApiCall;
using emulator::Runtime;

constexpr double kLibraryLatency = 3000, kLibraryBytesPerNanosecond = 2600;

bool is_used(const Buffer& buffer) {
  return buffer.bytes() > 0 && (buffer.is_read || buffer.is_written);
}

/// Calls `move(in the device's memory, among the packed bytes, count)` for each run, as far as that
/// lies in the allocation. The checks report what does not.
void for_each_run(const Buffer& buffer, const Allocation& allocation, std::uint8_t* packed,
                  const auto& move) {
  const emulator::Extent& extent = allocation.extent;
  for (std::uint64_t batch = 0; batch < buffer.batches; ++batch) {
    for (std::uint64_t row = 0; row < buffer.rows; ++row, packed += buffer.width) {
      const std::uint64_t start = buffer.run(batch, row);
      if (!extent.holds(start, 1)) continue;
      move(extent.at(start), packed, std::min(buffer.width, extent.base + extent.bytes - start));
    }
  }
}

bool holds_buffers(emulator::DeviceMemory& memory, const LibraryWork& work) {
  return std::ranges::all_of(work.buffers, [&](const Buffer& buffer) {
    return !is_used(buffer) || memory.find(buffer.start);
  });
}

void compute_on(emulator::DeviceMemory& memory, const LibraryWork& work) {
  Contents contents;
  for (const Buffer& buffer : work.buffers) {
    contents.emplace_back(buffer.bytes());
    if (!is_used(buffer)) continue;
    const Allocation* const allocation = memory.find(buffer.start);
    allocation->prepare();
    for_each_run(
        buffer, *allocation, contents.back().data(),
        [](auto* there, auto* packed, std::uint64_t count) { std::memcpy(packed, there, count); });
  }
  if (work.compute) work.compute(contents);
  for (std::size_t at = 0; at < contents.size(); ++at) {
    const Buffer& buffer = work.buffers[at];
    if (!is_used(buffer) || !buffer.is_written) continue;
    for_each_run(
        buffer, *memory.find(buffer.start), contents[at].data(),
        [](auto* there, auto* packed, std::uint64_t count) { std::memcpy(there, packed, count); });
  }
}

/// What the host must leave alone until it has waited.
std::vector<emulator::Claim> claims_of(emulator::DeviceMemory& memory, const LibraryWork& work) {
  std::vector<emulator::Claim> claims;
  for (const Buffer& buffer : work.buffers) {
    const Allocation* const allocation = memory.find(buffer.start);
    if (!is_used(buffer) || !allocation || !allocation->is_host_visible()) continue;
    for (std::uint64_t batch = 0; batch < buffer.batches; ++batch) {
      const emulator::Claim claim{allocation,
                                  buffer.run(batch, 0),
                                  buffer.width,
                                  buffer.is_written,
                                  buffer.pitch == 0 ? 1 : buffer.rows,
                                  buffer.pitch};
      if (allocation->extent.holds(claim.address, claim.end() - claim.address)) {
        claims.push_back(claim);
      }
    }
  }
  return claims;
}

emulator::Nanoseconds duration_of(const LibraryWork& work) {
  double bytes = 0;
  for (const Buffer& buffer : work.buffers) {
    bytes += buffer.bytes() * (int{buffer.is_read} + int{buffer.is_written});
  }
  return kLibraryLatency +
         std::max(work.arithmetic_nanoseconds, bytes / kLibraryBytesPerNanosecond);
}

void enqueue_library_work(Runtime& runtime, const LibraryWork& work, trace::CallId call,
                          trace::StreamId stream) {
  std::vector<std::uint32_t> ids;
  const auto name_of = [&](std::uint64_t address) { return runtime.name_of(address); };
  for (trace::Operation& operation : operations_of(work, name_of)) {
    operation.call = call;
    operation.stream = stream;
    ids.push_back(runtime.recorder.add_operation(operation));
  }
  const auto perform = [&runtime, work, ids](emulator::Work& self) {
    if (runtime.sticky_error != cudaSuccess) return;
    if (!holds_buffers(runtime.memory, work)) return runtime.fail(cudaErrorIllegalAddress);
    for (const std::uint32_t id : ids) {
      runtime.recorder.begin_operation(id);
      runtime.recorder.end_operation(id, id == ids.front() ? self.time : trace::TimeSpan{});
    }
    compute_on(runtime.memory, work);
  };
  const std::vector<emulator::Claim> claims = claims_of(runtime.memory, work);
  // Each is taken to fill the device, so they take turns on one engine.
  runtime.enqueue({.engine = emulator::Engine::kCopyOnDevice,
                   .stream = stream,
                   .duration = duration_of(work),
                   .is_visible = !claims.empty(),
                   .perform = perform},
                  claims, call);
}

/// Says whether the call goes on.
bool do_host_part(ApiCall& call, const HostPart& host_part) {
  std::string error = host_part();
  call.record().error = std::move(error);
  return call.record().error.empty();
}

}  // namespace

bool is_emulated() { return true; }

const capture::Journal& journal() { return Runtime::get().recorder.journal(); }

trace::NamedRange range_from_now() {
  Runtime& runtime = Runtime::get();
  const std::lock_guard lock(runtime.mutex);
  return {.thread = emulator::thread_number(), .time = {runtime.queue.now(), runtime.queue.now()}};
}

bool serve_call(const std::string& name, trace::CallKind kind, const HostPart& host_part) {
  ApiCall call(name.c_str(), kind);
  if (do_host_part(call, host_part) && kind == trace::CallKind::kSyncDevice) {
    call.runtime.finish_all();
  }
  return true;
}

bool serve_work(const std::string& name, cudaStream_t stream, const LibraryWork& work,
                const HostPart& host_part) {
  {
    ApiCall call(name.c_str(), trace::CallKind::kLibrary);
    call.record().async = true;
    const trace::StreamId id = call.use_stream(stream);
    if (call.returns(call.obstacle()) != cudaSuccess) return false;
    if (!do_host_part(call, host_part)) return true;
    enqueue_library_work(call.runtime, work, call.id(), id);
  }
  const auto wait = [](ApiCall& call, trace::StreamId id) {
    return call.runtime.finish(call.runtime.end_of(id));
  };
  return !work.waits ||
         emulator::serve(name.c_str(), trace::CallKind::kSyncStream, stream, wait) == cudaSuccess;
}

bool serve_copy(const std::string& name, cudaStream_t stream, const LibraryCopy& copy,
                const HostPart& /*host_part*/) {
  const emulator::Transfer what{emulator::address_of(copy.destination),
                                emulator::address_of(copy.source),
                                copy.width,
                                copy.is_to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
                                copy.rows,
                                copy.destination_pitch,
                                copy.source_pitch};
  return emulator::serve_transfer(name.c_str(), what, stream) == cudaSuccess;
}

}  // namespace warpwatch::libraries
