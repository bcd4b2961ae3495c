// Compiles a function for several kinds of CPU, and picks the version that suits this one.
#pragma once

namespace warpwatch::emulator {

enum class Vectors { kSse2, kAvx2, kAvx512 };

/// The widest that the CPU has, unless the environment forbids them.
Vectors widest_vectors();

template <auto kBody>
struct Versions;

template <typename Result, typename... Parameters, Result (*kBody)(Parameters...)>
struct Versions<kBody> {
  [[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] static Result avx2(Parameters... all) {
    return kBody(all...);
  }
  [[gnu::target("avx512f,avx512dq,avx512bw,avx512vl,fma,bmi,bmi2,popcnt"),
    gnu::flatten]] static Result
  avx512(Parameters... all) {
    return kBody(all...);
  }
};

template <auto kBody>
auto vectorised() {
  return widest_vectors() == Vectors::kSse2 ? kBody : Versions<kBody>::avx2;
}

/// A third version pays only where a function has more to do than one step of a warp.
template <auto kBody>
auto widely_vectorised() {
  return widest_vectors() == Vectors::kAvx512 ? Versions<kBody>::avx512 : vectorised<kBody>();
}

}  // namespace warpwatch::emulator
