// See stubs.cmake. This file must not include CUDA's headers, whose signatures it ignores.
namespace warpwatch::emulator {
[[noreturn]] void refuse_function(const char* name);
void use_per_thread_default_stream(bool on);
}  // namespace warpwatch::emulator

/// More than any function takes on the stack.
struct StackArguments {
  long words[8];
};

#define ARGUMENTS long a, long b, long c, long d, long e, long f, StackArguments rest

#define REFUSED(name)                                                                            \
  extern "C" __attribute__((weak, visibility("default"))) int name(long, long, long, long, long, \
                                                                   long, StackArguments) {       \
    warpwatch::emulator::refuse_function(#name);                                                 \
  }

#define PER_THREAD(name, plain)                                           \
  extern "C" __attribute__((visibility("default"))) int name(ARGUMENTS) { \
    warpwatch::emulator::use_per_thread_default_stream(true);             \
    const int result = plain(a, b, c, d, e, f, rest);                     \
    warpwatch::emulator::use_per_thread_default_stream(false);            \
    return result;                                                        \
  }

#define RENAMED(old, now)                                                \
  extern "C" __attribute__((visibility("default"))) int old(ARGUMENTS) { \
    return now(a, b, c, d, e, f, rest);                                  \
  }

#include "stubs.inc"
