// Every kind of probed instruction: widths, vectors, guards, atomics and warp functions.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include <cstdio>

struct Totals {
  int sum, lowest, swapped;
  unsigned wrapped, bits;
  float real;
  double precise;
  unsigned long long wide;
  __half small;
};

__global__ void widths(const unsigned char* bytes, const float4* quads, double2* out) {
  __shared__ short shorts[64];
  __shared__ float4 staged[64];
  const int t = threadIdx.x;
  shorts[t] = static_cast<short>(-bytes[t]);
  staged[t] = quads[t];
  int guarded = -1;
  asm volatile("{ .reg .pred p; setp.lt.s32 p, %2, 8; @p ld.global.u8 %0, [%1+1]; }"
               : "+r"(guarded)
               : "l"(bytes + t), "r"(t));
  const int odd = __syncthreads_count(t % 2);
  const float4 quad = staged[63 - t];
  out[t] = {quad.x + quad.y + quad.z + quad.w, 1.0 * (shorts[63 - t] + guarded + odd)};
}

__global__ void atomics(Totals* totals) {
  __shared__ unsigned highest;
  const int t = threadIdx.x;
  if (t == 0) highest = 0;
  __syncthreads();
  atomicMax(&highest, t);
  atomicAdd(&totals->sum, t);
  atomicMin(&totals->lowest, -t);
  atomicCAS(&totals->swapped, 0, 7);
  atomicInc(&totals->wrapped, 9);
  atomicAdd(&totals->real, 0.5F);
  atomicAdd(&totals->precise, 0.25);
  atomicAdd(&totals->wide, 1ULL << 33);
  atomicAdd(&totals->small, __float2half(1));
  __threadfence();
  __syncthreads();
  asm volatile("red.global.or.b32 [%0], %1;" : : "l"(&totals->bits), "r"(highest << 8));
}

__global__ void warp_functions(int* out) {
  const int t = threadIdx.x;
  int value = t + __shfl_down_sync(0xffffffff, t, 3);
  value += __shfl_xor_sync(0xffffffff, value, 1) + __shfl_up_sync(0xffffffff, t, 2, 8);
  __syncwarp();
  value += __popc(__ballot_sync(0xffffffff, t < 5)) + __any_sync(0xffffffff, t == 40);
  value += __popc(__match_any_sync(0xffffffff, t / 4));
  const auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
  out[t] = value + tile.shfl(t, 2);
}

template <typename T>
T* to_device(const T* values, int count) {
  T* copy;
  cudaMalloc(&copy, count * sizeof(T));
  cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

int main() {
  unsigned char bytes[64];
  float4 quads[64];
  double2 pairs[64] = {};
  int values[64] = {};
  Totals totals = {};
  for (int i = 0; i < 64; ++i) {
    bytes[i] = 100 + i;
    quads[i] = {1.0F * i, 2, 3, 4};
  }
  double2* device_pairs = to_device(pairs, 64);
  Totals* device_totals = to_device(&totals, 1);
  int* device_values = to_device(values, 64);
  widths<<<1, 64>>>(to_device(bytes, 64), to_device(quads, 64), device_pairs);
  atomics<<<2, 64>>>(device_totals);
  void* arguments[] = {&device_values};
  cudaLaunchKernel(warp_functions, 1, 64, arguments);
  cudaMemcpy(pairs, device_pairs, sizeof pairs, cudaMemcpyDeviceToHost);
  cudaMemcpy(&totals, device_totals, sizeof totals, cudaMemcpyDeviceToHost);
  cudaMemcpy(values, device_values, sizeof values, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 64; i += 7) std::printf("%g %g %d\n", pairs[i].x, pairs[i].y, values[i]);
  std::printf("%d %d %d %u %u %g %g %llu %g\n", totals.sum, totals.lowest, totals.swapped,
              totals.wrapped, totals.bits, totals.real, totals.precise, totals.wide,
              __half2float(totals.small));
}
