// From parsed PTX to the program that the interpreter runs.
#pragma once

#include <functional>

#include "capture/emulator/decode/loaded_module.hpp"
#include "capture/emulator/machine/program.hpp"

namespace warpwatch::emulator {

class Decoder;

/// Called around each instruction, to emit operations that watch it.
struct DecodeHooks {
  std::function<void(Decoder&)> before, after;
};

/// An instruction that cannot be emulated decodes to an operation that says so when it is reached.
DecodedKernel decode(const LoadedModule& module, trace::KernelId kernel,
                     const DecodeHooks* hooks = nullptr);

}  // namespace warpwatch::emulator
