#include "capture/emulator/runtime/transfers.hpp"

#include <cstring>

namespace warpwatch::emulator {
namespace {

using trace::OperationKind;

// Bytes a nanosecond, which is GB/s.
constexpr std::uint64_t kPinnedSpeed = 45, kPageableSpeed = 10, kDeviceSpeed = 1300;
constexpr Nanoseconds kTransferLatency = 1500;
/// An asynchronous copy from pageable memory up to this size is staged without waiting.
constexpr std::uint64_t kStagingBytes = 64 << 10;

/// One end of a transfer.
struct Side {
  std::uint64_t address = 0, pitch = 0;
  /// Null for pageable memory.
  const Allocation* allocation = nullptr;

  bool is_on_device() const { return allocation && allocation->kind != trace::RegionKind::kPinned; }
  bool is_allocated_on_device() const {
    return allocation && allocation->kind == trace::RegionKind::kDevice;
  }
  bool is_host_visible() const { return !allocation || allocation->is_host_visible(); }
  trace::Address name() const {
    return allocation ? allocation->extent.name(address) : trace::Address{};
  }
  std::uint8_t* row(std::uint64_t nth) const {
    const std::uint64_t start = address + nth * pitch;
    return allocation ? allocation->extent.at(start) : reinterpret_cast<std::uint8_t*>(start);
  }
};

/// Empty if the bytes are not all there, or not where the call says that they are.
std::optional<Side> find_side(Runtime& runtime, const Transfer& transfer, std::uint64_t address,
                              std::uint64_t pitch, bool must_be_on_device) {
  const Side side{address, pitch, runtime.memory.find(address)};
  if (!side.allocation) {
    const bool is_pageable = address != 0 && !must_be_on_device && !runtime.memory.nearest(address);
    return is_pageable ? std::optional(side) : std::nullopt;
  }
  std::uint64_t bytes = 0;
  const bool fits = !__builtin_mul_overflow(transfer.rows - 1, pitch, &bytes) &&
                    !__builtin_add_overflow(bytes, transfer.width, &bytes) &&
                    side.allocation->extent.holds(address, bytes);
  return fits ? std::optional(side) : std::nullopt;
}

struct Job {
  Transfer transfer;
  Side to, from;
  std::uint32_t operation = 0;
  std::vector<std::uint8_t> staged;

  std::uint64_t bytes() const { return transfer.width * transfer.rows; }
  bool is_pageable() const { return !to.allocation || (!transfer.fill && !from.allocation); }

  bool is_between_devices() const {
    return to.is_allocated_on_device() && from.is_allocated_on_device() &&
           to.allocation->device != from.allocation->device;
  }

  OperationKind kind() const {
    if (transfer.fill) return OperationKind::kMemset;
    const bool to_device = to.is_on_device(), from_device = from.is_on_device();
    if (to_device == from_device) {
      return to_device ? OperationKind::kCopyOnDevice : OperationKind::kCopyOnHost;
    }
    return to_device ? OperationKind::kCopyToDevice : OperationKind::kCopyToHost;
  }

  void stage() {
    for (std::uint64_t row = 0; row < transfer.rows; ++row) {
      staged.insert(staged.end(), from.row(row), from.row(row) + transfer.width);
    }
  }

  void fill_row(std::uint8_t* row) const {
    if (transfer.fill_bytes == 1) {
      std::memset(row, static_cast<int>(*transfer.fill), transfer.width);
      return;
    }
    for (std::uint64_t at = 0; at < transfer.width; at += transfer.fill_bytes) {
      std::memcpy(row + at, &*transfer.fill, transfer.fill_bytes);
    }
  }

  void move_bytes() const {
    if (from.allocation) from.allocation->prepare();
    if (to.allocation) {
      bytes() == to.allocation->extent.bytes ? to.allocation->skip_junk()
                                             : to.allocation->prepare();
    }
    for (std::uint64_t row = 0; row < transfer.rows; ++row) {
      if (transfer.fill) {
        fill_row(to.row(row));
      } else {
        std::memmove(to.row(row), staged.empty() ? from.row(row) : &staged[row * transfer.width],
                     transfer.width);
      }
    }
  }

  std::vector<Claim> claims() const {
    std::vector<Claim> claims;
    for (const Side* side : {&to, &from}) {
      if (!side->allocation || !side->allocation->is_host_visible()) continue;
      claims.push_back({side->allocation, side->address, transfer.width, side == &to, transfer.rows,
                        side->pitch});
    }
    return claims;
  }
};

void perform(Runtime& runtime, const Job& job, const Work& work) {
  const auto is_gone = [](const Side& side) { return side.allocation && side.allocation->freed; };
  if (runtime.sticky_error != cudaSuccess) return;
  if (is_gone(job.to) || is_gone(job.from)) return runtime.fail(cudaErrorIllegalAddress);
  Recorder& recorder = runtime.recorder;
  runtime.module.select_device(work.device);
  recorder.begin_operation(job.operation);
  job.move_bytes();
  recorder.end_operation(job.operation, work.time);
}

Work describe(const Job& job, trace::StreamId stream) {
  const OperationKind kind = job.kind();
  const Engine engine = kind == OperationKind::kCopyToDevice                 ? Engine::kCopyIn
                        : job.to.is_on_device() && !job.is_between_devices() ? Engine::kCopyOnDevice
                                                                             : Engine::kCopyOut;
  const std::uint64_t speed = engine == Engine::kCopyOnDevice ? kDeviceSpeed
                              : job.is_pageable()             ? kPageableSpeed
                                                              : kPinnedSpeed;
  return {.engine = engine,
          .stream = stream,
          .duration = kTransferLatency + static_cast<Nanoseconds>(job.bytes() / speed),
          .is_visible = job.to.is_host_visible()};
}

bool must_wait(const Job& job, bool is_async) {
  if (!job.staged.empty()) return false;
  if (job.is_pageable() || job.kind() == OperationKind::kCopyOnHost) return true;
  return !is_async &&
         (job.to.is_host_visible() || (job.from.allocation && job.from.is_host_visible()));
}

/// Leaves `job` empty if there is nothing to do.
cudaError_t plan(Runtime& runtime, const Transfer& transfer, std::shared_ptr<Job>& job) {
  const cudaMemcpyKind kind = transfer.kind;
  if (transfer.width == 0 || transfer.rows == 0) return cudaSuccess;
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
  const auto to = find_side(
      runtime, transfer, transfer.destination, transfer.destination_pitch,
      transfer.fill || kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
  const auto from =
      transfer.fill ? Side{}
                    : find_side(runtime, transfer, transfer.source, transfer.source_pitch,
                                kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
  if (!to || !from) return cudaErrorInvalidValue;
  job = std::make_shared<Job>(Job{transfer, *to, *from});
  return cudaSuccess;
}

}  // namespace

cudaError_t check_transfer(Runtime& runtime, const Transfer& transfer) {
  std::shared_ptr<Job> job;
  return plan(runtime, transfer, job);
}

cudaError_t enqueue_transfer(Runtime& runtime, const Transfer& transfer, trace::CallId call,
                             trace::StreamId stream) {
  std::shared_ptr<Job> job;
  if (const cudaError_t error = plan(runtime, transfer, job); !job) return error;
  const trace::Trace& trace = runtime.recorder.trace();
  const bool is_async = trace.calls[call].async, is_node = trace.calls[call].graph != kNone;
  if (is_async && !is_node && job->is_pageable() && job->to.is_on_device() &&
      job->bytes() <= kStagingBytes) {
    job->stage();
  }
  job->operation =
      runtime.recorder.add_operation({.kind = job->kind(),
                                      .call = call,
                                      .stream = stream,
                                      .source = job->from.name(),
                                      .destination = job->to.name(),
                                      .bytes = job->bytes(),
                                      .rows = transfer.rows,
                                      .source_pitch = transfer.source_pitch,
                                      .destination_pitch = transfer.destination_pitch,
                                      .pinned = !job->is_pageable() && !transfer.fill &&
                                                job->kind() != OperationKind::kCopyOnDevice});

  Work work = describe(*job, stream);
  work.is_barrier = job->is_between_devices() && trace.is_default_stream(stream);
  work.perform = [&runtime, job](Work& self) { perform(runtime, *job, self); };
  if (!is_node && must_wait(*job, is_async)) {
    return runtime.finish(runtime.enqueue(std::move(work)));
  }
  runtime.enqueue(std::move(work), job->claims(), call);
  return cudaSuccess;
}

}  // namespace warpwatch::emulator
