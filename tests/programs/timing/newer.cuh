// Families that need an sm_80: tensor cores, and copies that run beside the arithmetic.
#pragma once
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "harness.cuh"

namespace wmma = nvcuda::wmma;
using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void tensor_peak(const half* in, float* out, int trips) {
  Left a; Right b; Sum c, d;
  wmma::load_matrix_sync(a, in, 16);
  wmma::load_matrix_sync(b, in, 16);
  wmma::fill_fragment(c, 0);
  wmma::fill_fragment(d, 1);
  for (int i = 0; i < trips; ++i) { wmma::mma_sync(c, a, b, c); wmma::mma_sync(d, a, b, d); }
  for (int i = 0; i < c.num_elements; ++i) c.x[i] += d.x[i];
  wmma::store_matrix_sync(out + threadIdx.x / 32 * 256, c, 16, wmma::mem_row_major);
}
/// Each warp makes kSide by kSide tiles, straight from global memory.
template <int kSide> __global__ void tensor_direct(const half* A, const half* B, float* C, int n) {
  int row = (blockIdx.y * 2 + threadIdx.x / 64) * 16 * kSide, column = (blockIdx.x * 2 + threadIdx.x / 32 % 2) * 16 * kSide;
  Left a[kSide]; Right b[kSide]; Sum c[kSide * kSide];
  for (Sum& sum : c) wmma::fill_fragment(sum, 0);
  for (int k = 0; k < n; k += 16) {
    for (int i = 0; i < kSide; ++i) {
      wmma::load_matrix_sync(a[i], A + (row + 16 * i) * n + k, n);
      wmma::load_matrix_sync(b[i], B + k * n + column + 16 * i, n);
    }
    for (int i = 0; i < kSide * kSide; ++i) wmma::mma_sync(c[i], a[i / kSide], b[i % kSide], c[i]);
  }
  for (int i = 0; i < kSide * kSide; ++i)
    wmma::store_matrix_sync(C + (row + i / kSide * 16) * n + column + i % kSide * 16, c[i], n, wmma::mem_row_major);
}
template <int kPad> __global__ void tensor_tiled(const half* A, const half* B, float* C, int n) {
  __shared__ alignas(32) half a[64][64 + kPad], b[64][64 + kPad];
  int t = threadIdx.x, row = t / 64 * 32, column = t / 32 % 2 * 32;
  Left p[2]; Right q[2]; Sum c[4];
  for (Sum& sum : c) wmma::fill_fragment(sum, 0);
  for (int tile = 0; tile < n; tile += 64) {
    for (int i = 0; i < 4; ++i) {
      int y = 16 * i + t / 8, x = t % 8 * 8;
      *(int4*)&a[y][x] = *(const int4*)&A[(blockIdx.y * 64 + y) * n + tile + x];
      *(int4*)&b[y][x] = *(const int4*)&B[(tile + y) * n + blockIdx.x * 64 + x];
    }
    __syncthreads();
    for (int k = 0; k < 64; k += 16) {
      for (int i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(p[i], &a[row + 16 * i][k], 64 + kPad);
        wmma::load_matrix_sync(q[i], &b[k][column + 16 * i], 64 + kPad);
      }
      for (int i = 0; i < 4; ++i) wmma::mma_sync(c[i], p[i / 2], q[i % 2], c[i]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    wmma::store_matrix_sync(C + (blockIdx.y * 64 + row + i / 2 * 16) * n + blockIdx.x * 64 + column + i % 2 * 16, c[i], n, wmma::mem_row_major);
}
void tensor_micro() {
  half* in = buffer<half>(256);
  float* out = buffer(32 * 256);
  CASE("peak", tensor_peak<<<1, 512>>>(in, out, 200));
}
void tensor_products() {
  const int n = 512;
  half *A = buffer<half>(n * n), *B = buffer<half>(n * n);
  float* C = buffer(n * n);
  CASE("direct", tensor_direct<1><<<dim3(n / 32, n / 32), 128>>>(A, B, C, n));
  CASE("four-tiles", tensor_direct<2><<<dim3(n / 64, n / 64), 128>>>(A, B, C, n));
  CASE("tiled", tensor_tiled<0><<<dim3(n / 64, n / 64), 128>>>(A, B, C, n));
  CASE("padded", tensor_tiled<8><<<dim3(n / 64, n / 64), 128>>>(A, B, C, n));
}

__device__ inline float mix_tile(const float* tile, float sum) {
  for (int k = 0; k < 16; ++k) sum = sum * 0.5f + tile[threadIdx.x ^ k];
  return sum;
}
template <bool kAhead> __global__ void through_registers(const float* in, float* out, int tiles) {
  __shared__ float tile[128];
  const float* own = in + blockIdx.x * tiles * 128 + threadIdx.x;
  float sum = 0, next = kAhead ? own[0] : 0;
  for (int i = 0; i < tiles; ++i) {
    tile[threadIdx.x] = kAhead ? next : own[i * 128];
    __syncthreads();
    if (kAhead && i + 1 < tiles) next = own[(i + 1) * 128];
    sum = mix_tile(tile, sum);
    __syncthreads();
  }
  out[thread_number()] = sum;
}
template <int kStages> __global__ void through_pipeline(const float* in, float* out, int tiles) {
  __shared__ float tile[kStages][128];
  const float* own = in + blockIdx.x * tiles * 128 + threadIdx.x;
  float sum = 0;
  for (int i = 1 - kStages; i < tiles; ++i) {
    int ahead = i + kStages - 1;
    if (ahead < tiles) __pipeline_memcpy_async(&tile[ahead % kStages][threadIdx.x], own + ahead * 128, 4);
    __pipeline_commit();
    if (i < 0) continue;
    __pipeline_wait_prior(kStages - 1);
    __syncthreads();
    sum = mix_tile(tile[i % kStages], sum);
    __syncthreads();
  }
  out[thread_number()] = sum;
}
void pipelines() {
  const int blocks = 64, tiles = 128;
  float *in = buffer(blocks * tiles * 128), *out = buffer(blocks * 128);
  CASE("plain", through_registers<false><<<blocks, 128>>>(in, out, tiles));
  CASE("prefetched", through_registers<true><<<blocks, 128>>>(in, out, tiles));
  CASE("one-stage", through_pipeline<1><<<blocks, 128>>>(in, out, tiles));
  CASE("two-stages", through_pipeline<2><<<blocks, 128>>>(in, out, tiles));
  CASE("four-stages", through_pipeline<4><<<blocks, 128>>>(in, out, tiles));
}
