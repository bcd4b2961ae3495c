#include "capture/gpu/hooks/runtime_calls.hpp"

#include <cupti.h>

#include "capture/gpu/hooks/describers.hpp"
#include "capture/gpu/hooks/graphs.hpp"
#include "capture/journal/pointers.hpp"

namespace warpwatch::gpu {
namespace {

using trace::CallKind;
using trace::OperationKind;
using trace::RegionKind;

// Families of calls name their parameters alike, so each template serves one family.

trace::Pointer pointer_of(CallContext& context, const void* pointer) {
  return capture::describe_pointer(reinterpret_cast<std::uint64_t>(pointer), [&](std::uint64_t at) {
    return context.log.address(reinterpret_cast<const void*>(at));
  });
}

/// Says what a failed copy or memset was given.
template <typename Parameters>
void keep_operands(CallContext& context, const Parameters& p) {
  trace::HostCall& call = context.open.call;
  if constexpr (requires { p.count; }) call.bytes = p.count;
  if constexpr (requires { p.devPtr; }) {
    call.pointers = {pointer_of(context, p.devPtr)};
    call.direction = trace::Direction::kToDevice;
  } else {
    // The end that has no pointer is a symbol.
    const trace::Operation& operation = *context.open.operation;
    call.pointers = {{trace::PointerKind::kKnown, operation.destination},
                     {trace::PointerKind::kKnown, operation.source}};
    if constexpr (requires { p.dst; }) call.pointers[0] = pointer_of(context, p.dst);
    if constexpr (requires { p.src; }) call.pointers[1] = pointer_of(context, p.src);
    call.direction = capture::direction_of(p.kind);
  }
}

template <typename Parameters>
void copy(CallContext& context, const Parameters& p) {
  trace::Operation& operation = queue(context, CallKind::kCopy, stream_of(p));
  operation.kind = direction(p.kind);
  context.on_failure = [&context, p] { keep_operands(context, p); };
  if constexpr (requires { p.symbol; }) {
    if (const auto region = context.symbols.find(p.symbol); region != context.symbols.end()) {
      operation.source = operation.destination = {region->second, std::int64_t(p.offset)};
    }
  }
  if constexpr (requires { p.src; }) operation.source = context.log.address(p.src);
  if constexpr (requires { p.dst; }) operation.destination = context.log.address(p.dst);
  if constexpr (requires { p.count; }) {
    operation.bytes = p.count;
  } else {
    operation.bytes = p.width * p.height;
    operation.rows = std::max<std::uint64_t>(p.height, 1);
    operation.source_pitch = p.spitch;
    operation.destination_pitch = p.dpitch;
  }
}

template <typename Parameters>
void copy_to_peer(CallContext& context, const Parameters& p) {
  trace::Operation& operation = queue(context, CallKind::kCopy, stream_of(p));
  operation.source = context.log.address(p.src);
  operation.destination = context.log.address(p.dst);
  operation.bytes = p.count;
}

template <typename Parameters>
void set(CallContext& context, const Parameters& p) {
  trace::Operation& operation = queue(context, CallKind::kMemset, stream_of(p));
  operation.destination = context.log.address(p.devPtr);
  context.on_failure = [&context, p] { keep_operands(context, p); };
  if constexpr (requires { p.count; }) {
    operation.bytes = p.count;
  } else {
    operation.bytes = p.width * p.height;
    operation.rows = std::max<std::uint64_t>(p.height, 1);
    operation.destination_pitch = p.pitch;
  }
}

/// `result` gives the new region's address and size, once the call has returned.
void allocate(CallContext& context, RegionKind kind,
              std::function<std::pair<const void*, std::uint64_t>()> result) {
  context.open.call.kind = CallKind::kAllocate;
  context.on_success = [&context, kind, result = std::move(result)] {
    const auto [base, bytes] = result();
    context.log.allocate(context.open.id, kind, base, bytes);
  };
}

template <RegionKind Kind, typename Parameters>
void allocate_bytes(CallContext& context, const Parameters& p) {
  void** result = nullptr;
  if constexpr (requires { p.devPtr; }) result = p.devPtr;
  if constexpr (requires { p.pHost; }) result = p.pHost;
  if constexpr (requires { p.ptr; }) result = p.ptr;
  allocate(context, Kind, [result, bytes = p.size] { return std::pair(*result, bytes); });
}

void allocate_pitched(CallContext& context, const cudaMallocPitch_v3020_params& p) {
  allocate(context, RegionKind::kDevice, [p] { return std::pair(*p.devPtr, *p.pitch * p.height); });
}

void allocate_3d(CallContext& context, const cudaMalloc3D_v3020_params& p) {
  allocate(context, RegionKind::kDevice, [p] {
    return std::pair(p.pitchedDevPtr->ptr,
                     p.pitchedDevPtr->pitch * p.extent.height * p.extent.depth);
  });
}

void pin(CallContext& context, const cudaHostRegister_v4000_params& p) {
  allocate(context, RegionKind::kPinned, [p] { return std::pair(p.ptr, p.size); });
}

template <typename Parameters>
void release(CallContext& context, const Parameters& p) {
  const void* base = nullptr;
  if constexpr (requires { p.devPtr; }) base = p.devPtr;
  if constexpr (requires { p.ptr; }) base = p.ptr;
  // Freeing nothing waits for nothing.
  if (!base) return;
  context.open.call.kind = CallKind::kFree;
  if constexpr (requires { p.hStream; }) {
    context.open.call.async = true;
    context.open.call.stream = context.stream(p.hStream);
  }
  context.on_success = [&context, base] { context.log.free(context.open.id, base); };
  context.on_failure = [&context, base] {
    context.open.call.pointers = {pointer_of(context, base)};
  };
}

template <typename Parameters>
void create_stream(CallContext& context, const Parameters& p) {
  trace::Stream stream;
  if constexpr (requires { p.flags; }) stream.non_blocking = (p.flags & cudaStreamNonBlocking) != 0;
  if constexpr (requires { p.priority; }) stream.priority = p.priority;
  context.open.call.kind = CallKind::kCreateStream;
  context.on_success = [&context, stream, handle = p.pStream]() mutable {
    stream.created_by = context.open.id;
    context.log.create_stream(*handle, stream);
    context.open.call.stream = context.log.stream(*handle);
  };
}

template <typename Parameters>
void create_event(CallContext& context, const Parameters& p) {
  context.on_success = [&context, handle = p.event] {
    context.log.create_event(*handle);
    context.open.call.event = context.log.event(*handle);
  };
}

/// A call on a stream, an event or both.
template <CallKind Kind, typename Parameters>
void use(CallContext& context, const Parameters& p) {
  context.open.call.kind = Kind;
  if constexpr (requires { p.stream; }) context.open.call.stream = context.stream(p.stream);
  if constexpr (requires { p.event; }) context.open.call.event = context.log.event(p.event);
}

void choose_device(CallContext& context, const cudaSetDevice_v3020_params& p) {
  context.on_success = [p] { current_device = p.device; };
}

template <bool kEnables, typename Parameters>
void set_peer_access(CallContext& context, const Parameters& p) {
  context.on_success = [&context, p] { context.log.set_peer_access(p.peerDevice, kEnables); };
}

Describers make_describers() {
  Describers all = {
      WARPWATCH_CALL(cudaMemcpy, 3020, copy),
      WARPWATCH_CALL(cudaMemcpyAsync, 3020, copy),
      WARPWATCH_CALL(cudaMemcpy2D, 3020, copy),
      WARPWATCH_CALL(cudaMemcpy2DAsync, 3020, copy),
      WARPWATCH_CALL(cudaMemcpyToSymbol, 3020, copy),
      WARPWATCH_CALL(cudaMemcpyToSymbolAsync, 3020, copy),
      WARPWATCH_CALL(cudaMemcpyFromSymbol, 3020, copy),
      WARPWATCH_CALL(cudaMemcpyFromSymbolAsync, 3020, copy),
      WARPWATCH_CALL(cudaMemcpyPeer, 4000, copy_to_peer),
      WARPWATCH_CALL(cudaMemcpyPeerAsync, 4000, copy_to_peer),
      WARPWATCH_CALL(cudaMemset, 3020, set),
      WARPWATCH_CALL(cudaMemsetAsync, 3020, set),
      WARPWATCH_CALL(cudaMemset2D, 3020, set),
      WARPWATCH_CALL(cudaMemset2DAsync, 3020, set),
      WARPWATCH_CALL(cudaMalloc, 3020, allocate_bytes<RegionKind::kDevice>),
      WARPWATCH_CALL(cudaMallocAsync, 11020, allocate_bytes<RegionKind::kDevice>),
      WARPWATCH_CALL(cudaMallocFromPoolAsync, 11020, allocate_bytes<RegionKind::kDevice>),
      WARPWATCH_CALL(cudaMallocManaged, 6000, allocate_bytes<RegionKind::kManaged>),
      WARPWATCH_CALL(cudaMallocHost, 3020, allocate_bytes<RegionKind::kPinned>),
      WARPWATCH_CALL(cudaHostAlloc, 3020, allocate_bytes<RegionKind::kPinned>),
      WARPWATCH_CALL(cudaMallocPitch, 3020, allocate_pitched),
      WARPWATCH_CALL(cudaMalloc3D, 3020, allocate_3d),
      WARPWATCH_CALL(cudaHostRegister, 4000, pin),
      WARPWATCH_CALL(cudaFree, 3020, release),
      WARPWATCH_CALL(cudaFreeAsync, 11020, release),
      WARPWATCH_CALL(cudaFreeHost, 3020, release),
      WARPWATCH_CALL(cudaHostUnregister, 4000, release),
      WARPWATCH_CALL(cudaSetDevice, 3020, choose_device),
      WARPWATCH_CALL(cudaDeviceEnablePeerAccess, 4000, set_peer_access<true>),
      WARPWATCH_CALL(cudaDeviceDisablePeerAccess, 4000, set_peer_access<false>),
      WARPWATCH_CALL(cudaStreamCreate, 3020, create_stream),
      WARPWATCH_CALL(cudaStreamCreateWithFlags, 5000, create_stream),
      WARPWATCH_CALL(cudaStreamCreateWithPriority, 5050, create_stream),
      WARPWATCH_CALL(cudaEventCreate, 3020, create_event),
      WARPWATCH_CALL(cudaEventCreateWithFlags, 3020, create_event),
      WARPWATCH_CALL(cudaStreamDestroy, 5050, use<CallKind::kDestroyStream>),
      WARPWATCH_CALL(cudaStreamSynchronize, 3020, use<CallKind::kSyncStream>),
      WARPWATCH_CALL(cudaStreamQuery, 3020, use<CallKind::kQueryStream>),
      WARPWATCH_CALL(cudaStreamWaitEvent, 3020, use<CallKind::kStreamWaitEvent>),
      WARPWATCH_CALL(cudaStreamAddCallback, 5000, use<CallKind::kHostFunction>),
      WARPWATCH_CALL(cudaLaunchHostFunc, 10000, use<CallKind::kHostFunction>),
      WARPWATCH_CALL(cudaEventRecord, 3020, use<CallKind::kRecordEvent>),
      WARPWATCH_CALL(cudaEventRecordWithFlags, 11010, use<CallKind::kRecordEvent>),
      WARPWATCH_CALL(cudaEventSynchronize, 3020, use<CallKind::kSyncEvent>),
      WARPWATCH_CALL(cudaEventQuery, 3020, use<CallKind::kQueryEvent>),
  };
  all.merge(array_describers());
  all.merge(graph_describers());
  return all;
}

}  // namespace

trace::Operation& queue(CallContext& context, CallKind kind, cudaStream_t stream) {
  trace::HostCall& call = context.open.call;
  call.kind = kind;
  call.async = call.name.ends_with("Async");
  call.stream = context.stream(stream);
  return context.open.operation.emplace(trace::Operation{
      .kind = kind == CallKind::kCopy ? OperationKind::kCopyOnDevice : OperationKind::kMemset,
      .stream = call.stream});
}

OperationKind direction(cudaMemcpyKind kind) {
  switch (kind) {
    case cudaMemcpyHostToHost:
      return OperationKind::kCopyOnHost;
    case cudaMemcpyHostToDevice:
      return OperationKind::kCopyToDevice;
    case cudaMemcpyDeviceToHost:
      return OperationKind::kCopyToHost;
    default:
      return OperationKind::kCopyOnDevice;
  }
}

void describe_call(CallContext& context, const void* parameters) {
  // Never destroyed, since the program's own destructors may still call CUDA.
  static const auto& describers = *new auto(make_describers());
  trace::HostCall& call = context.open.call;
  if (const auto describer = describers.find(call.name); describer != describers.end()) {
    describer->second(context, parameters);
  } else if (call.name.starts_with("cudaGraphExec") && call.name.find("Set") != std::string::npos) {
    // Each of these takes the executable graph first.
    forget_graph(*static_cast<const cudaGraphExec_t*>(parameters));
  } else if (call.name.starts_with("cudaStreamBeginCapture")) {
    call.kind = CallKind::kBuildGraph;
  } else if (call.name.starts_with("cudaGraphAdd") && call.name.ends_with("Node")) {
    // Each of these gives the new node through its first parameter.
    context.on_success = [&context, node = *static_cast<cudaGraphNode_t* const*>(parameters)] {
      note_maker(*node, context.open);
    };
  } else if (call.name == "cudaDeviceSynchronize" || call.name == "cudaThreadSynchronize") {
    call.kind = CallKind::kSyncDevice;
  } else if (call.name == "cudaDeviceReset") {
    call.kind = CallKind::kResetDevice;
    context.on_success = [&context] { context.log.free_all(context.open.id); };
  } else if (call.name.starts_with("cudaMemcpy") || call.name.starts_with("cudaMemset")) {
    // The other forms are timed. The checks take their lack of addresses as a gap.
    queue(context, call.name.starts_with("cudaMemcpy") ? CallKind::kCopy : CallKind::kMemset,
          nullptr);
  }
}

}  // namespace warpwatch::gpu
