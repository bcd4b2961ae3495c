// Microbenchmarks: each keeps one part of the GPU busy. Those for a part of an SM need few blocks.
#pragma once
#include "harness.cuh"

__global__ void nothing() {}
template <typename T> __global__ void multiply_add(T* out, T x, int trips) {
  T a = threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
  for (int i = 0; i < trips; ++i) { a = a * x + b; b = b * x + c; c = c * x + d; d = d * x + a; }
  out[thread_number()] = a + b + c + d;
}
__global__ void divisions(int* out, float x, int n, int trips) {
  float a = threadIdx.x + 1;
  int b = threadIdx.x;
  for (int i = 0; i < trips; ++i) { a = x / a + sqrtf(a); b += (b + 77777) % (n + i); }
  out[thread_number()] = a + b;
}
__global__ void shuffles(int* out, int trips) {
  int a = threadIdx.x, b = 1;
  for (int i = 0; i < trips; ++i) { a += __shfl_xor_sync(~0u, b, 1); b += __shfl_xor_sync(~0u, a, 2); }
  out[thread_number()] = a + b;
}
__global__ void barriers(int* out, int trips) {
  __shared__ int cell[1024];
  int sum = threadIdx.x;
  for (int i = 0; i < trips; ++i) {
    cell[threadIdx.x] = sum;
    __syncthreads();
    sum += cell[threadIdx.x ^ 33];
    __syncthreads();
  }
  out[thread_number()] = sum;
}
/// Lanes lie `stride` floats apart, and all of it stays in L1.
__global__ void cached_reads(const float* in, float* out, int stride, int trips) {
  float sum = 0;
  for (int i = 0; i < trips; ++i) sum += in[threadIdx.x % 32 * stride + i];
  out[thread_number()] = sum;
}
__global__ void strided_reads(const float* in, float* out, int stride, int trips) {
  float sum = 0;
  for (int i = 0; i < trips; ++i) sum += in[(i * gridDim.x * blockDim.x + thread_number()) * stride];
  out[thread_number()] = sum;
}
__global__ void strided_writes(float* out, int stride, int trips) {
  for (int i = 0; i < trips; ++i) out[(i * gridDim.x * blockDim.x + thread_number()) * stride] = i;
}
__global__ void wide_copy(const float4* in, float4* out) { out[thread_number()] = in[thread_number()]; }
template <typename T> __global__ void global_atomics(T* counters, int mask, int stride) {
  atomicAdd(&counters[(thread_number() & mask) * stride], T(threadIdx.x));
}
template <typename T> __global__ void shared_atomics(T* out, int mask, int trips) {
  __shared__ T counters[1024];
  counters[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < trips; ++i) atomicAdd(&counters[(threadIdx.x + i) & mask], T(i));
  __syncthreads();
  out[thread_number()] = counters[threadIdx.x];
}
__constant__ float constant_table[512];
__global__ void constant_reads(float* out, int mask, int trips) {
  float sum = 0;
  for (int i = 0; i < trips; ++i) sum += constant_table[(threadIdx.x & mask) + i];
  out[thread_number()] = sum;
}
template <int kBlocksPerSm> __global__ void __launch_bounds__(1024, kBlocksPerSm) many_values(float* data, int trips) {
  float v[40];
  for (int k = 0; k < 40; ++k) v[k] = data[k * 1024 + threadIdx.x];
  for (int i = 0; i < trips; ++i) {
#pragma unroll
    for (int k = 0; k < 40; ++k) v[k] = v[k] * v[(k + 7) % 40] + 1;
  }
  for (int k = 0; k < 40; ++k) data[(blockIdx.x * 40 + 40 + k) * 1024 + threadIdx.x] = v[k];
}

template <typename T> __global__ void shared_reads(float* out, int lanes_alike, int trips) {
  __shared__ T cells[1024];
  cells[threadIdx.x] = T();
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < trips; ++i) {
    T cell = cells[(threadIdx.x / lanes_alike ^ i) & 1023];
    for (int k = 0; k < sizeof(T) / 4; ++k) sum += ((float*)&cell)[k];
  }
  out[thread_number()] = sum;
}
__global__ void local_reads(float* out, int mask, int trips) {
  float own[32], sum = 0;
  for (int k = 0; k < 32; ++k) own[k] = k * threadIdx.x;
  for (int i = 0; i < trips; ++i) sum += own[((threadIdx.x & mask) + i) & 31];
  out[thread_number()] = sum;
}
/// The compiler must take `sums` to overlap `in`, so it stores on every trip.
__global__ void sums_in_place(const float* in, float* sums, int trips) {
  for (int i = 0; i < trips; ++i) sums[thread_number()] += in[i];
}
__global__ void copy_in_steps(const float* in, float* out, int n) {
  for (int i = thread_number(); i < n; i += gridDim.x * blockDim.x) out[i] = in[i];
}
__global__ void copy_in_chunks(const float* in, float* out, int chunk) {
  for (int i = 0; i < chunk; ++i) out[thread_number() * chunk + i] = in[thread_number() * chunk + i];
}
__global__ void gather(const float* in, float* out, unsigned mask) {
  out[thread_number()] = in[scramble(thread_number()) & mask];
}
__global__ void branchy_loop(int* out, int trips) {
  unsigned x = threadIdx.x + 7, steps = 0;
  for (; x != 0 && steps < trips; ++steps) x = x % 2 ? 3 * x + 1 : x / 2;
  out[thread_number()] = steps;
}

void micro() {
  float *in = buffer(16 << 20), *out = buffer(16 << 20);
  int* ints = buffer<int>(1 << 20);
  CASE("empty", nothing<<<1, 32>>>());
  CASE("block-launch", nothing<<<32768, 32>>>());
  CASE("large-block-launch", nothing<<<8192, 1024>>>());
  CASE("float", multiply_add<<<2, 1024>>>(out, 0.5f, 1000));
  CASE("double", multiply_add<<<2, 1024>>>((double*)out, 0.5, 500));
  CASE("divisions", divisions<<<2, 1024>>>(ints, 3, 1000, 100));
  CASE("shuffles", shuffles<<<2, 1024>>>(ints, 400));
  CASE("barriers", barriers<<<2, 256>>>(ints, 300));
  CASE("l1-in-order", cached_reads<<<2, 1024>>>(in, out, 1, 1000));
  CASE("l1-odd-stride", cached_reads<<<2, 1024>>>(in, out, 257, 200));
  CASE("l1-even-stride", cached_reads<<<2, 1024>>>(in, out, 256, 100));
  CASE("l2-one-sm", strided_reads<<<1, 1024>>>(in, out, 1, 512));
  CASE("l2-latency", strided_reads<<<1, 32>>>(in, out, 1, 2048));
  CASE("l2-sectors", strided_reads<<<256, 256>>>(in, out, 8, 10));
  CASE("l2-writes", strided_writes<<<1024, 256>>>(out, 1, 16));
  CASE("l2-scattered-writes", strided_writes<<<256, 256>>>(out, 8, 10));
  CASE("copy-16-mib", wide_copy<<<2048, 256>>>((float4*)in, (float4*)out));
  CASE("copy-40-mib", wide_copy<<<5120, 256>>>((float4*)in, (float4*)out));
  CASE("copy-96-mib", wide_copy<<<12288, 256>>>((float4*)in, (float4*)out));
  CASE("atomic-one-int", global_atomics<<<1024, 256>>>(ints, 0, 1));
  CASE("atomic-one-float", global_atomics<<<128, 256>>>(out, 0, 1));
  CASE("atomic-one-line", global_atomics<<<1024, 256>>>(ints, 31, 1));
  CASE("atomic-32-lines", global_atomics<<<1024, 256>>>(ints, 31, 64));
  CASE("atomic-spread", global_atomics<<<2048, 256>>>(ints, 32767, 8));
  CASE("shared-atomic-int", shared_atomics<<<2, 1024>>>(ints, 3, 100));
  CASE("shared-atomic-float", shared_atomics<<<2, 1024>>>(out, 3, 10));
  CASE("shared-atomic-spread", shared_atomics<<<2, 1024>>>(out, 1023, 100));
  CASE("constant", constant_reads<<<2, 1024>>>(out, 7, 100));
  CASE("spill", many_values<2><<<2, 1024>>>(out, 50));
  CASE("no-spill", many_values<1><<<2, 1024>>>(out, 50));
  CASE("shared-words", shared_reads<float><<<2, 1024>>>(out, 1, 500));
  CASE("shared-wide-broadcast", shared_reads<float4><<<2, 1024>>>(out, 32, 300));
  CASE("shared-one-warp", shared_reads<float><<<2, 32>>>(out, 1, 2000));
  CASE("local-alike", local_reads<<<2, 1024>>>(out, 0, 400));
  CASE("local-apart", local_reads<<<2, 1024>>>(out, 31, 400));
  CASE("float-one-warp", multiply_add<<<2, 32>>>(out, 0.5f, 2000));
  CASE("divisions-one-warp", divisions<<<2, 32>>>(ints, 3, 1000, 200));
  CASE("branchy-one-warp", branchy_loop<<<2, 32>>>(ints, 1000));
  CASE("branchy", branchy_loop<<<2, 1024>>>(ints, 500));
  CASE("l1-one-warp", cached_reads<<<2, 32>>>(in, out, 1, 4000));
  CASE("l1-too-small", cached_reads<<<2, 1024>>>(in, out, 4096, 100));
  CASE("l2-reads", strided_reads<<<1024, 256>>>(in, out, 1, 16));
  CASE("l2-gather", gather<<<4096, 256>>>(in, out, (1 << 20) - 1));
  CASE("dram-gather", gather<<<4096, 256>>>(in, out, (16 << 20) - 1));
  CASE("dram-sectors", strided_reads<<<512, 256>>>(in, out, 32, 4));
  CASE("dram-scattered-writes", strided_writes<<<512, 256>>>(out, 32, 4));
  CASE("writes-one-sm", strided_writes<<<1, 1024>>>(out, 1, 256));
  CASE("scattered-writes-one-sm", strided_writes<<<1, 1024>>>(out, 32, 32));
  CASE("sums-in-place", sums_in_place<<<256, 256>>>(in, out, 100));
  CASE("sums-in-place-one-warp", sums_in_place<<<1, 32>>>(in, out, 1000));
  CASE("copy-words", copy_in_steps<<<4096, 256>>>(in, out, 1 << 20));
  CASE("copy-words-64-mib", copy_in_steps<<<2048, 256>>>(in, out, 8 << 20));
  CASE("copy-few-blocks", copy_in_steps<<<8, 256>>>(in, out, 1 << 18));
  CASE("copy-chunks", copy_in_chunks<<<256, 256>>>(in, out, 16));
  CASE("atomic-float-line", global_atomics<<<1024, 256>>>(out, 31, 1));
  CASE("atomic-float-four", global_atomics<<<128, 256>>>(out, 3, 1));
  CASE("atomic-int-four", global_atomics<<<128, 256>>>(ints, 3, 1));
  CASE("atomic-one-double", global_atomics<<<128, 256>>>((double*)out, 0, 1));
  CASE("atomic-in-order", global_atomics<<<4096, 256>>>(out, (1 << 20) - 1, 1));
}
