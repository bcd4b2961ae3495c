// The names and texts that programs print, for the errors that they can meet here or test for.
#include "capture/emulator/runtime/errors.hpp"

#include <algorithm>

namespace warpwatch::emulator {
namespace {

struct Wording {
  cudaError_t error;
  const char* name;
  const char* text;
};

#define WARPWATCH_NAMED(error) error, #error
constexpr Wording kWordings[] = {
    {WARPWATCH_NAMED(cudaSuccess), "no error"},
    {WARPWATCH_NAMED(cudaErrorInvalidValue), "invalid argument"},
    {WARPWATCH_NAMED(cudaErrorMemoryAllocation), "out of memory"},
    {WARPWATCH_NAMED(cudaErrorInitializationError), "initialization error"},
    {WARPWATCH_NAMED(cudaErrorCudartUnloading), "driver shutting down"},
    {WARPWATCH_NAMED(cudaErrorProfilerAlreadyStopped), "profiler already stopped"},
    {WARPWATCH_NAMED(cudaErrorInvalidConfiguration), "invalid configuration argument"},
    {WARPWATCH_NAMED(cudaErrorInvalidPitchValue), "invalid pitch argument"},
    {WARPWATCH_NAMED(cudaErrorInvalidSymbol), "invalid device symbol"},
    {WARPWATCH_NAMED(cudaErrorInvalidHostPointer), "invalid host pointer"},
    {WARPWATCH_NAMED(cudaErrorInvalidDevicePointer), "invalid device pointer"},
    {WARPWATCH_NAMED(cudaErrorInvalidMemcpyDirection), "invalid copy direction for memcpy"},
    {WARPWATCH_NAMED(cudaErrorInsufficientDriver),
     "CUDA driver version is insufficient for CUDA runtime version"},
    {WARPWATCH_NAMED(cudaErrorDevicesUnavailable),
     "CUDA-capable device(s) is/are busy or unavailable"},
    {WARPWATCH_NAMED(cudaErrorMissingConfiguration), "__global__ function call is not configured"},
    {WARPWATCH_NAMED(cudaErrorInvalidDeviceFunction), "invalid device function"},
    {WARPWATCH_NAMED(cudaErrorNoDevice), "no CUDA-capable device is detected"},
    {WARPWATCH_NAMED(cudaErrorInvalidDevice), "invalid device ordinal"},
    {WARPWATCH_NAMED(cudaErrorInvalidKernelImage), "device kernel image is invalid"},
    {WARPWATCH_NAMED(cudaErrorDeviceUninitialized), "invalid device context"},
    {WARPWATCH_NAMED(cudaErrorNoKernelImageForDevice),
     "no kernel image is available for execution on the device"},
    {WARPWATCH_NAMED(cudaErrorUnsupportedLimit), "limit is not supported on this architecture"},
    {WARPWATCH_NAMED(cudaErrorPeerAccessUnsupported),
     "peer access is not supported between these two devices"},
    {WARPWATCH_NAMED(cudaErrorInvalidResourceHandle), "invalid resource handle"},
    {WARPWATCH_NAMED(cudaErrorIllegalState),
     "the operation cannot be performed in the present state"},
    {WARPWATCH_NAMED(cudaErrorSymbolNotFound), "named symbol not found"},
    {WARPWATCH_NAMED(cudaErrorNotReady), "device not ready"},
    {WARPWATCH_NAMED(cudaErrorIllegalAddress), "an illegal memory access was encountered"},
    {WARPWATCH_NAMED(cudaErrorLaunchOutOfResources), "too many resources requested for launch"},
    {WARPWATCH_NAMED(cudaErrorLaunchTimeout), "the launch timed out and was terminated"},
    {WARPWATCH_NAMED(cudaErrorPeerAccessAlreadyEnabled), "peer access is already enabled"},
    {WARPWATCH_NAMED(cudaErrorPeerAccessNotEnabled), "peer access has not been enabled"},
    {WARPWATCH_NAMED(cudaErrorSetOnActiveProcess),
     "cannot set while device is active in this process"},
    {WARPWATCH_NAMED(cudaErrorAssert), "device-side assert triggered"},
    {WARPWATCH_NAMED(cudaErrorHostMemoryAlreadyRegistered),
     "part or all of the requested memory range is already mapped"},
    {WARPWATCH_NAMED(cudaErrorHostMemoryNotRegistered),
     "pointer does not correspond to a registered memory region"},
    {WARPWATCH_NAMED(cudaErrorHardwareStackError), "hardware stack error"},
    {WARPWATCH_NAMED(cudaErrorIllegalInstruction), "an illegal instruction was encountered"},
    {WARPWATCH_NAMED(cudaErrorMisalignedAddress), "misaligned address"},
    {WARPWATCH_NAMED(cudaErrorInvalidAddressSpace),
     "operation not supported on global/shared address space"},
    {WARPWATCH_NAMED(cudaErrorInvalidPc), "invalid program counter"},
    {WARPWATCH_NAMED(cudaErrorLaunchFailure), "unspecified launch failure"},
    {WARPWATCH_NAMED(cudaErrorCooperativeLaunchTooLarge), "too many blocks in cooperative launch"},
    {WARPWATCH_NAMED(cudaErrorNotPermitted), "operation not permitted"},
    {WARPWATCH_NAMED(cudaErrorNotSupported), "operation not supported"},
    {WARPWATCH_NAMED(cudaErrorUnknown), "unknown error"},
};

const Wording& wording_of(cudaError_t error) {
  static constexpr Wording kUnknown = {{}, "unrecognized error code", "unrecognized error code"};
  const Wording* const found = std::ranges::find(kWordings, error, &Wording::error);
  return found == std::end(kWordings) ? kUnknown : *found;
}

}  // namespace

const char* error_name(cudaError_t error) { return wording_of(error).name; }
const char* error_text(cudaError_t error) { return wording_of(error).text; }

}  // namespace warpwatch::emulator
