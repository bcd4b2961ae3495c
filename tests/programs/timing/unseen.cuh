// Families that had no part in fitting or shaping the model.
#pragma once
#include "harness.cuh"

__global__ void box_direct(const float* in, float* out, int n, bool by_columns) {
  int x = blockIdx.x * 16 + (by_columns ? threadIdx.y : threadIdx.x);
  int y = blockIdx.y * 16 + (by_columns ? threadIdx.x : threadIdx.y);
  float sum = 0;
  for (int i = -2; i <= 2; ++i)
    for (int j = -2; j <= 2; ++j)
      if (y + i >= 0 && y + i < n && x + j >= 0 && x + j < n) sum += in[(y + i) * n + x + j];
  out[y * n + x] = sum / 25;
}
__global__ void box_tiled(const float* in, float* out, int n) {
  __shared__ float tile[20][20];
  for (int k = threadIdx.y * 16 + threadIdx.x; k < 400; k += 256) {
    int x = blockIdx.x * 16 + k % 20 - 2, y = blockIdx.y * 16 + k / 20 - 2;
    tile[k / 20][k % 20] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 5; ++i)
    for (int j = 0; j < 5; ++j) sum += tile[threadIdx.y + i][threadIdx.x + j];
  out[(blockIdx.y * 16 + threadIdx.y) * n + blockIdx.x * 16 + threadIdx.x] = sum / 25;
}
__global__ void box_scattered(const float* in, float* out, int n) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  float part = in[y * n + x] / 25;
  for (int i = -2; i <= 2; ++i)
    for (int j = -2; j <= 2; ++j)
      if (y + i >= 0 && y + i < n && x + j >= 0 && x + j < n) atomicAdd(&out[(y + i) * n + x + j], part);
}
void blurs() {
  const int n = 1024;
  const dim3 grid(n / 16, n / 16), block(16, 16);
  float *in = buffer(n * n, fraction), *out = buffer(n * n);
  CASE("direct", box_direct<<<grid, block>>>(in, out, n, false));
  CASE("columns", box_direct<<<grid, block>>>(in, out, n, true));
  CASE("tiled", box_tiled<<<grid, block>>>(in, out, n));
  CASE("scattered", box_scattered<<<grid, block>>>(in, out, n));
}

template <int kLanes> __global__ void normalise_rows(const float* in, float* out, int width) {
  int first = thread_number() / kLanes * width, lane = threadIdx.x % kLanes;
  float sum = 0, squares = 0;
  for (int k = lane; k < width; k += kLanes) {
    sum += in[first + k];
    squares += in[first + k] * in[first + k];
  }
  for (int s = kLanes / 2; s > 0; s /= 2) {
    sum += __shfl_xor_sync(~0u, sum, s);
    squares += __shfl_xor_sync(~0u, squares, s);
  }
  float mean = sum / width, scale = rsqrtf(squares / width - mean * mean + 1e-5f);
  for (int k = lane; k < width; k += kLanes) out[first + k] = (in[first + k] - mean) * scale;
}
void norms() {
  const int rows = 4096, width = 512;
  float *in = buffer(rows * width, fraction), *out = buffer(rows * width);
  CASE("thread-a-row", normalise_rows<1><<<rows / 128, 128>>>(in, out, width));
  CASE("four-a-row", normalise_rows<4><<<rows / 32, 128>>>(in, out, width));
  CASE("warp-a-row", normalise_rows<32><<<rows / 4, 128>>>(in, out, width));
}

template <bool kShared> __global__ void sort_bitonic(int* data) {
  __shared__ int copy[512];
  int t = threadIdx.x, *own = data + blockIdx.x * 512, *keys = kShared ? copy : own;
  keys[t] = scramble(thread_number());
  for (int size = 2; size <= 512; size *= 2) {
    for (int apart = size / 2; apart > 0; apart /= 2) {
      __syncthreads();
      if ((t ^ apart) < t) continue;
      int low = keys[t], high = keys[t ^ apart];
      if ((low > high) == ((t & size) == 0)) keys[t] = high, keys[t ^ apart] = low;
    }
  }
  __syncthreads();
  if (kShared) own[t] = keys[t];
}
__global__ void sort_by_rank(int* data) {
  __shared__ int keys[512];
  int t = threadIdx.x, key = keys[t] = scramble(thread_number()), rank = 0;
  __syncthreads();
  for (int k = 0; k < 512; ++k) rank += keys[k] < key;
  data[blockIdx.x * 512 + rank] = key;
}
__global__ void sort_by_neighbours(int* data) {
  __shared__ int keys[512];
  int t = threadIdx.x;
  for (int k = t; k < 512; k += 256) keys[k] = scramble(blockIdx.x * 512 + k);
  for (int round = 0; round < 512; ++round) {
    __syncthreads();
    int at = 2 * t + round % 2;
    if (at == 511) continue;
    int low = keys[at], high = keys[at + 1];
    if (low > high) keys[at] = high, keys[at + 1] = low;
  }
  __syncthreads();
  for (int k = t; k < 512; k += 256) data[blockIdx.x * 512 + k] = keys[k];
}
void sorts() {
  const int blocks = 264;
  int* data = buffer<int>(blocks * 512);
  CASE("bitonic-global", sort_bitonic<false><<<blocks, 512>>>(data));
  CASE("bitonic-shared", sort_bitonic<true><<<blocks, 512>>>(data));
  CASE("ranks", sort_by_rank<<<blocks, 512>>>(data));
  CASE("neighbours", sort_by_neighbours<<<blocks, 256>>>(data));
}

__global__ void nearest_centre(const float* points, const float* centres, int* labels, int first, int step) {
  float least = 1e30f;
  int label = 0;
  for (int centre = 0; centre < 16; ++centre) {
    float distance = 0;
    for (int k = 0; k < 16; ++k) {
      float apart = points[thread_number() * first + k * step] - centres[centre * 16 + k];
      distance += apart * apart;
    }
    if (distance < least) least = distance, label = centre;
  }
  labels[thread_number()] = label;
}
void clusters() {
  const int n = 1 << 17;
  float *points = buffer(16 * n, fraction), *centres = buffer(256, fraction);
  int* labels = buffer<int>(n);
  CASE("by-point", nearest_centre<<<n / 256, 256>>>(points, centres, labels, 16, 1));
  CASE("by-feature", nearest_centre<<<n / 256, 256>>>(points, centres, labels, 1, n));
  CASE("small-blocks", nearest_centre<<<n / 8, 8>>>(points, centres, labels, 1, n));
}

template <typename T, bool kCountsEach> __global__ void throw_darts(int* hits, int throws) {
  unsigned state = scramble(thread_number() + 1);
  int own = 0;
  for (int i = 0; i < throws; ++i) {
    T x = (state = state * 1664525 + 1013904223) / T(4294967296.0);
    T y = (state = state * 1664525 + 1013904223) / T(4294967296.0);
    if (x * x + y * y > 1) continue;
    if (kCountsEach) atomicAdd(hits, 1);
    ++own;
  }
  if (!kCountsEach) atomicAdd(hits, own);
}
void darts() {
  int* hits = buffer<int>(1);
  CASE("each", throw_darts<float, true><<<512, 256>>>(hits, 64));
  CASE("own", throw_darts<float, false><<<512, 256>>>(hits, 64));
  CASE("double", throw_darts<double, false><<<512, 256>>>(hits, 64));
  CASE("few-threads", throw_darts<float, false><<<16, 256>>>(hits, 2048));
}
