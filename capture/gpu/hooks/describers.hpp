// The means to describe a call of the runtime from the parameters that CUPTI gives.
#pragma once

#include <cupti.h>

#include <functional>
#include <map>
#include <string_view>

#include "capture/gpu/hooks/runtime_calls.hpp"

namespace warpwatch::gpu {

using Describer = std::function<void(CallContext&, const void*)>;
/// By the function's name.
using Describers = std::map<std::string_view, Describer>;

template <typename Parameters>
Describer with(void (*describe)(CallContext&, const Parameters&)) {
  return [describe](CallContext& context, const void* parameters) {
    describe(context, *static_cast<const Parameters*>(parameters));
  };
}

// CUPTI names a call's parameters after the version that gave them their form.
#define WARPWATCH_CALL(name, version, ...) {#name, with<name##_v##version##_params>(__VA_ARGS__)}

template <typename Parameters>
cudaStream_t stream_of(const Parameters& p) {
  if constexpr (requires { p.stream; }) return p.stream;
  if constexpr (requires { p.hStream; }) return p.hStream;
  return nullptr;
}

/// Makes the call a copy or a memset, and gives its operation.
trace::Operation& queue(CallContext& context, trace::CallKind kind, cudaStream_t stream);
trace::OperationKind direction(cudaMemcpyKind kind);

/// For CUDA arrays, copies of boxes, and texture and surface objects.
Describers array_describers();
Describers graph_describers();

}  // namespace warpwatch::gpu
