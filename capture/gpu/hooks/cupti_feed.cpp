#include "capture/gpu/hooks/cupti_feed.hpp"

#include <cupti.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "capture/gpu/hooks/graphs.hpp"
#include "capture/gpu/hooks/libraries.hpp"

namespace warpwatch::gpu {
namespace {

const FeedTargets* feed = nullptr;
thread_local OpenCall* launch_in_progress = nullptr;
/// How many of this thread's runtime calls have not returned. Their driver calls are their own.
thread_local int runtime_depth = 0;

struct CallInProgress {
  OpenCall open;
  CallContext context{feed->journal, feed->log, feed->symbols, open};
};

bool is_bookkeeping(std::string_view name) {
  return name.starts_with("__") || name.starts_with("cudaGetError") ||
         name == "cudaCreateChannelDesc";
}

std::unique_ptr<CallInProgress> enter(const CUpti_CallbackData& data) {
  const std::string_view name = data.functionName;
  if (is_bookkeeping(name)) return nullptr;

  auto call = std::make_unique<CallInProgress>();
  call->open.call.name = name.substr(0, name.find('_'));
  call->open.stack = capture::current_call_stack();
  call->open.correlation = data.correlationId;
  call->context.per_thread_default = name.find("_pt") != std::string_view::npos;
  describe_call(call->context, data.functionParams);
  describe_foreign_launch(data, feed->log, call->open);
  feed->log.begin(call->open);
  feed->log.expect_activity(call->open);
  return call;
}

void leave(CallInProgress& call, const CUpti_CallbackData& data) {
  const cudaError_t status = *static_cast<const cudaError_t*>(data.functionReturnValue);
  if (status == cudaSuccess) take_as_captured(call.open, call.context.used_stream);
  if (status == cudaSuccess && call.context.on_success) call.context.on_success();
  if (status == cudaErrorInvalidValue && call.context.on_failure) call.context.on_failure();
  feed->log.end(call.open, status);
  if (status == cudaSuccess) feed->after_call();
}

void on_runtime_call(const CUpti_CallbackData& data) {
  runtime_depth += data.callbackSite == CUPTI_API_ENTER ? 1 : -1;
  if (launch_in_progress) {
    if (data.callbackSite != CUPTI_API_ENTER) return;
    launch_in_progress->correlation = data.correlationId;
    feed->log.expect_activity(*launch_in_progress);
  } else if (data.callbackSite == CUPTI_API_ENTER) {
    *data.correlationData = reinterpret_cast<std::uint64_t>(enter(data).release());
  } else if (const std::unique_ptr<CallInProgress> call{
                 reinterpret_cast<CallInProgress*>(*data.correlationData)}) {
    leave(*call, data);
  }
}

/// Whether a function of the driver moves data, runs code, gives out memory or orders work.
bool does_work(std::string_view name) {
  constexpr auto kStarts = std::to_array<std::string_view>(
      {"cuLaunch",          "cuGraphLaunch",      "cuMemcpy",
       "cuMemset",          "cuMemAlloc",         "cuMemHostAlloc",
       "cuMemHostRegister", "cuMemMap",           "cuMemFree",
       "cuIpcOpen",         "cuStreamCreate",     "cuStreamWait",
       "cuStreamWrite",     "cuStreamBatch",      "cuStreamSynchronize",
       "cuStreamQuery",     "cuCtxSynchronize",   "cuCtxWait",
       "cuEventRecord",     "cuEventSynchronize", "cuEventQuery"});
  return std::ranges::any_of(kStarts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

/// The trace gets only the name and the line of such a call, which the checks take as a gap.
void on_driver_call(const CUpti_CallbackData& data) {
  if (runtime_depth > 0 || launch_in_progress || data.callbackSite != CUPTI_API_ENTER) return;
  const std::string_view name = data.functionName;
  OpenCall open{.call = {.name = std::string(name.substr(0, name.find('_')))},
                .stack = capture::current_call_stack()};
  describe_foreign_launch(data, feed->log, open);
  feed->log.begin(open);
  feed->log.expect_activity(open);
  feed->log.end(open, cudaSuccess);
}

void on_call(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId /*id*/,
             const void* payload) {
  const auto& data = *static_cast<const CUpti_CallbackData*>(payload);
  if (OwnCalls::active() || take_as_part_of_library_call(data)) return;
  return domain == CUPTI_CB_DOMAIN_DRIVER_API ? on_driver_call(data) : on_runtime_call(data);
}

HostLog::Activity copy_activity(const CUpti_ActivityMemcpy6& record) {
  const auto is_host = [](std::uint8_t kind) {
    return kind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE || kind == CUPTI_ACTIVITY_MEMORY_KIND_PINNED;
  };
  using enum trace::OperationKind;
  const bool from_host = is_host(record.srcKind), to_host = is_host(record.dstKind);
  return {.correlation = record.correlationId,
          .start = record.start,
          .end = record.end,
          .copy = from_host ? (to_host ? kCopyOnHost : kCopyToDevice)
                            : (to_host ? kCopyToHost : kCopyOnDevice),
          .pinned = record.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PINNED ||
                    record.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PINNED,
          .bytes = record.bytes};
}

// Later versions of these records only add fields at their ends.
void take_record(const CUpti_Activity* record) {
  if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    feed->log.add_activity({kernel.correlationId, kernel.start, kernel.end});
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    feed->log.add_activity(copy_activity(*reinterpret_cast<const CUpti_ActivityMemcpy6*>(record)));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const auto& set = *reinterpret_cast<const CUpti_ActivityMemset4*>(record);
    feed->log.add_activity(
        {.correlation = set.correlationId, .start = set.start, .end = set.end, .bytes = set.bytes});
  }
}

void give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 256 << 10;
  *buffer = static_cast<std::uint8_t*>(std::calloc(*size, 1));
  *most_records = 0;
}

void take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                 std::size_t /*size*/, std::size_t used) {
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) take_record(record);
  std::free(buffer);
}

void require(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  const char* reason = "unknown error";
  cuptiGetResultString(result, &reason);
  feed->journal.refuse("CUPTI cannot follow the program (" + std::string(reason) +
                       "); close any profiler, or run it with --device emulator");
}

}  // namespace

void start_cupti_feed(const FeedTargets& targets) {
  feed = new FeedTargets(targets);
  CUpti_SubscriberHandle subscriber = nullptr;
  require(cuptiSubscribe(&subscriber, on_call, nullptr));
  require(cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API));
  for (CUpti_CallbackId id = 1; id < CUPTI_DRIVER_TRACE_CBID_SIZE; ++id) {
    const char* name = nullptr;
    if (cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS && name &&
        does_work(name)) {
      // This fails for a function that is newer than the driver, which no program can call.
      cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
  }
  require(cuptiActivityRegisterCallbacks(give_buffer, take_buffer));
  // The plain KERNEL kind would run launches one after another.
  for (const CUpti_ActivityKind kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                        CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET}) {
    require(cuptiActivityEnable(kind));
  }
}

void warm_cupti_feed(const void* device_memory) {
  const OwnCalls own;
  cudaStream_t stream = nullptr;
  if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) return;
  char byte = 0;
  cudaMemcpyAsync(&byte, device_memory, 1, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
}

void flush_cupti_feed() { cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED); }

LaunchInProgress::LaunchInProgress(OpenCall& launch) { launch_in_progress = &launch; }
LaunchInProgress::~LaunchInProgress() { launch_in_progress = nullptr; }

}  // namespace warpwatch::gpu
