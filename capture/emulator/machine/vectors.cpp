#include "capture/emulator/machine/vectors.hpp"

#include <cstdlib>

namespace warpwatch::emulator {

Vectors widest_vectors() {
  static const Vectors widest = [] {
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                          __builtin_cpu_supports("bmi2");
    if (!has_avx2 || std::getenv("WARPWATCH_NO_AVX2")) return Vectors::kSse2;
    const bool has_avx512 = __builtin_cpu_supports("avx512dq") &&
                            __builtin_cpu_supports("avx512bw") &&
                            __builtin_cpu_supports("avx512vl");
    return has_avx512 && !std::getenv("WARPWATCH_NO_AVX512") ? Vectors::kAvx512 : Vectors::kAvx2;
  }();
  return widest;
}

}  // namespace warpwatch::emulator
