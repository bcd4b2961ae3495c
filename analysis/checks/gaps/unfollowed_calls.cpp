#include "analysis/checks/gaps/unfollowed_calls.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

namespace warpwatch::analysis {
namespace {

/// How the names start of the calls that queue no work, wait for none and give a kernel no
/// pointer: queries, settings, and the making of arrays, texture objects and graphs.
// clang-format off
constexpr auto kHarmlessCalls = std::to_array<std::string_view>({
  "cudaGet", "cudaSet", "cudaPeek", "cudaDevice", "cudaChooseDevice", "cudaInitDevice",
  "cudaDriverGet", "cudaRuntimeGet", "cudaProfiler", "cudaLogs", "cudaCtxReset", "cudaThreadExchange",
  "cudaFunc", "cudaKernel", "cudaOccupancy", "cudaPointer", "cudaHostGet",
  "cudaEventCreate", "cudaEventDestroy", "cudaEventElapsedTime",
  "cudaStreamGet", "cudaStreamSet", "cudaStreamCopyAttributes", "cudaStreamIsCapturing",
  "cudaStreamAttach", "cudaStreamEndCapture",
  "cudaMemGet", "cudaMemSet", "cudaMemAdvise", "cudaMemPrefetch", "cudaMemRange",
  "cudaMemPoolCreate", "cudaMemPoolDestroy", "cudaMemPoolGet", "cudaMemPoolSet", "cudaMemPoolTrim",
  "cudaMallocArray", "cudaMalloc3DArray", "cudaMallocMipmappedArray", "cudaFree", "cudaArrayGet",
  "cudaMipmappedArrayGet", "cudaCreate", "cudaDestroy", "cudaUserObject", "cudaGraph",
  "cublasCreate", "cublasSet", "cublasGet", "curandCreateGenerator", "curandGenerateSeeds"});
// clang-format on

/// A library that lets its own kernel start early also makes it wait before its first access.
bool has_unknown_order(const trace::Trace& trace, const trace::Launch& launch) {
  return launch.has_own_order && trace.kernels[launch.kernel].line != 0;
}

bool is_harmless(std::string_view name) {
  if (name == "cudaGraphLaunch" || name.starts_with("cudaGraphics")) return false;
  // A program that was killed may leave a call with no name.
  return name.empty() || std::ranges::any_of(kHarmlessCalls, [&](std::string_view start) {
           return name.starts_with(start);
         });
}

}  // namespace

std::vector<UnfollowedCall> find_unfollowed_calls(const trace::Trace& trace) {
  const bool is_on_gpu = trace.device().kind == trace::DeviceKind::kGpu;
  std::set<trace::CallId> with_unknown_work;
  for (const trace::Operation& work : trace.operations) {
    // The hooks give no addresses to a batched copy, or to a 3D one whose slices lie apart.
    const bool is_unknown =
        work.kind == trace::OperationKind::kKernel
            ? has_unknown_order(trace, trace.launches[work.launch])
            : is_on_gpu && work.source == trace::Address{} && work.destination == work.source;
    if (is_unknown) with_unknown_work.insert(work.call);
  }
  std::vector<UnfollowedCall> found;
  for (trace::CallId id = 0; id < trace.calls.size(); ++id) {
    const trace::HostCall& call = trace.calls[id];
    const bool is_unknown =
        is_on_gpu && call.kind == trace::CallKind::kOther && !is_harmless(call.name);
    if (call.error.empty() && (is_unknown || with_unknown_work.contains(id))) {
      found.push_back({id, is_unknown});
    }
  }
  return found;
}

}  // namespace warpwatch::analysis
