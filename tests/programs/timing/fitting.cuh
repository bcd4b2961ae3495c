// The other families to which the model is fitted.
#pragma once
#include "harness.cuh"

template <bool kReadsRows> __global__ void transpose_direct(const float* in, float* out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  if (kReadsRows) out[x * n + y] = in[y * n + x];
  else out[y * n + x] = in[x * n + y];
}
template <int kPad> __global__ void transpose_tiled(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + kPad];
  int x = threadIdx.x, y = threadIdx.y;
  for (int j = 0; j < 32; j += 8) tile[y + j][x] = in[(blockIdx.y * 32 + y + j) * n + blockIdx.x * 32 + x];
  __syncthreads();
  for (int j = 0; j < 32; j += 8) out[(blockIdx.x * 32 + y + j) * n + blockIdx.y * 32 + x] = tile[x][y + j];
}
void transposes() {
  const int n = 1536;
  float *in = buffer(n * n), *out = buffer(n * n);
  CASE("scattered-writes", transpose_direct<true><<<dim3(n / 32, n / 8), dim3(32, 8)>>>(in, out, n));
  CASE("scattered-reads", transpose_direct<false><<<dim3(n / 32, n / 8), dim3(32, 8)>>>(in, out, n));
  CASE("tiled", transpose_tiled<0><<<dim3(n / 32, n / 32), dim3(32, 8)>>>(in, out, n));
  CASE("padded", transpose_tiled<1><<<dim3(n / 32, n / 32), dim3(32, 8)>>>(in, out, n));
}

enum Tree { kModulo, kStrided, kSequential };
template <Tree kTree> __global__ void reduce_tree(const float* in, float* out) {
  __shared__ float part[256];
  unsigned t = threadIdx.x;
  part[t] = in[thread_number()];
  __syncthreads();
  if (kTree == kSequential) {
    for (unsigned s = blockDim.x / 2; s > 0; s /= 2) {
      if (t < s) part[t] += part[t + s];
      __syncthreads();
    }
  } else {
    for (unsigned s = 1; s < blockDim.x; s *= 2) {
      if (kTree == kModulo && t % (2 * s) == 0) part[t] += part[t + s];
      if (kTree == kStrided && 2 * s * t < blockDim.x) part[2 * s * t] += part[2 * s * t + s];
      __syncthreads();
    }
  }
  if (t == 0) out[blockIdx.x] = part[0];
}
__global__ void reduce_shuffled(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = thread_number(); i < n; i += gridDim.x * blockDim.x) sum += in[i];
  for (int s = 16; s > 0; s /= 2) sum += __shfl_down_sync(~0u, sum, s);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}
void reductions() {
  const int n = 1 << 20;
  float *in = buffer(n), *out = buffer(n / 256);
  CASE("modulo", reduce_tree<kModulo><<<n / 256, 256>>>(in, out));
  CASE("strided", reduce_tree<kStrided><<<n / 256, 256>>>(in, out));
  CASE("sequential", reduce_tree<kSequential><<<n / 256, 256>>>(in, out));
  CASE("atomic-per-warp", reduce_shuffled<<<n / 256, 256>>>(in, out, n));
  CASE("grid-stride", reduce_shuffled<<<128, 256>>>(in, out, n));
  CASE("four-blocks", reduce_shuffled<<<4, 256>>>(in, out, n));
}

__global__ void histogram_global(const unsigned* in, unsigned* bins, unsigned mask) {
  atomicAdd(&bins[in[thread_number()] & mask], 1);
}
__global__ void histogram_shared(const unsigned* in, unsigned* bins, unsigned mask, int n) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_number(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[in[i] & mask], 1);
  __syncthreads();
  if (threadIdx.x <= mask) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
void histograms() {
  const int n = 1 << 19;
  unsigned *in = buffer<unsigned>(n, scramble), *bins = buffer<unsigned>(4096);
  CASE("global-8", histogram_global<<<n / 256, 256>>>(in, bins, 7));
  CASE("global-64", histogram_global<<<n / 256, 256>>>(in, bins, 63));
  CASE("global-256", histogram_global<<<n / 256, 256>>>(in, bins, 255));
  CASE("global-4096", histogram_global<<<n / 256, 256>>>(in, bins, 4095));
  CASE("shared", histogram_shared<<<n / 256, 256>>>(in, bins, 255, n));
  CASE("shared-grid-stride", histogram_shared<<<128, 256>>>(in, bins, 63, n));
}

__global__ void four_ways(float* data, int lanes_alike, int trips) {
  float x = data[thread_number()];
  switch (threadIdx.x / lanes_alike % 4) {
    case 0: for (int i = 0; i < trips; ++i) x = x * 0.5f + 1; break;
    case 1: for (int i = 0; i < trips; ++i) x = x * x * 0.25f; break;
    case 2: for (int i = 0; i < trips; ++i) x = fmaxf(x * 0.75f, 0.1f); break;
    default: for (int i = 0; i < trips; ++i) x = __sinf(x);
  }
  data[thread_number()] = x;
}
void branches() {
  float* data = buffer(16 * 1024, fraction);
  CASE("by-lane", four_ways<<<16, 1024>>>(data, 1, 400));
  CASE("by-half-warp", four_ways<<<16, 1024>>>(data, 16, 400));
  CASE("by-warp", four_ways<<<16, 1024>>>(data, 128, 400));
}
