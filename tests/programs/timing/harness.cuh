// Runs the cases that the arguments name, and prints the time between two events around each.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#ifdef ON_HARDWARE
#include "kernel_times.cuh"
constexpr int kRepeats = 50;
#else
constexpr int kRepeats = 1;
#endif

inline std::vector<std::string> wanted;
inline std::string family;
inline std::vector<void*> buffers;

/// Zeros, or `value(i)`.
template <typename T = float> T* buffer(size_t count) {
  void* data;
  cudaMalloc(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  buffers.push_back(data);
  return static_cast<T*>(data);
}
template <typename T = float, typename Value> T* buffer(size_t count, Value value) {
  std::vector<T> host(count);
  for (size_t i = 0; i < count; ++i) host[i] = value(i);
  T* data = buffer<T>(count);
  cudaMemcpy(data, host.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return data;
}
__host__ __device__ inline unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x45d9f3b;
  x = (x ^ x >> 16) * 0x45d9f3b;
  return x ^ x >> 16;
}
inline float fraction(unsigned i) { return scramble(i) % 1000 / 1000.0f; }
__device__ inline int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

inline bool is_wanted(const std::string& name) {
  return wanted.empty() || std::any_of(wanted.begin(), wanted.end(), [&](const std::string& word) {
    return word == name || word == family || (name == family && word.rfind(family + "/", 0) == 0);
  });
}

/// `launch` makes one launch.
template <typename Launch> void measure(const char* way, Launch launch) {
  if (!is_wanted(family + "/" + way)) return;
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaDeviceSynchronize();
  float least = 1e9f;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    float milliseconds;
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    least = std::min(least, milliseconds);
  }
  if (const cudaError_t error = cudaGetLastError()) {
    std::fprintf(stderr, "%s/%s: %s\n", family.c_str(), way, cudaGetErrorName(error));
    std::exit(1);
  }
  std::printf("%s/%s %.2f\n", family.c_str(), way, 1000 * least);
#ifdef ON_HARDWARE
  print_kernel_time();
#endif
}
#define CASE(way, ...) measure(way, [&] { __VA_ARGS__; })

inline void run_family(const char* name, void (*cases)()) {
  family = name;
  if (is_wanted(name)) cases();
  for (void* data : buffers) cudaFree(data);
  buffers.clear();
}
