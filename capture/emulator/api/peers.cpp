// Access of one device to another's memory. All of the emulator's devices can be peers.
#include "capture/emulator/api/call.hpp"

using namespace warpwatch;
using namespace warpwatch::emulator;

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return serve(__func__, [&](Runtime& runtime) {
    return runtime.has_device(device) && runtime.has_device(peer) ? answer(can, device != peer)
                                                                  : cudaErrorInvalidDevice;
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr which, int device, int peer) {
  return serve(__func__, [&](Runtime& runtime) {
    if (!runtime.has_device(device) || !runtime.has_device(peer) || device == peer) {
      return cudaErrorInvalidDevice;
    }
    return answer(value, which == cudaDevP2PAttrAccessSupported ||
                             which == cudaDevP2PAttrNativeAtomicSupported);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return serve(__func__, [&](Runtime& runtime) {
    if (!runtime.has_device(peer)) return cudaErrorInvalidDevice;
    if (flags != 0) return cudaErrorInvalidValue;
    if (peer == static_cast<int>(Runtime::current_device())) return cudaErrorPeerAccessUnsupported;
    std::uint64_t& peers = runtime.settings().peers;
    if ((peers >> peer & 1) != 0) return cudaErrorPeerAccessAlreadyEnabled;
    peers |= std::uint64_t{1} << peer;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return serve(__func__, [&](Runtime& runtime) {
    if (!runtime.has_device(peer)) return cudaErrorInvalidDevice;
    std::uint64_t& peers = runtime.settings().peers;
    if ((peers >> peer & 1) == 0) return cudaErrorPeerAccessNotEnabled;
    peers ^= std::uint64_t{1} << peer;
    return cudaSuccess;
  });
}
