// Families that the fit never sees.
#pragma once
#include "harness.cuh"

__global__ void scan_steps(const int* in, int* out) {
  __shared__ int cells[2][256];
  int t = threadIdx.x, side = 0;
  cells[0][t] = in[thread_number()];
  __syncthreads();
  for (int s = 1; s < 256; s *= 2, side ^= 1) {
    cells[side ^ 1][t] = cells[side][t] + (t >= s ? cells[side][t - s] : 0);
    __syncthreads();
  }
  out[thread_number()] = cells[side][t];
}
template <int kPad> __global__ void scan_tree(const int* in, int* out) {
  __shared__ int cells[272];
  auto at = [&](int i) -> int& { return cells[i + kPad * (i >> 5)]; };
  int t = threadIdx.x, base = blockIdx.x * 256, s = 1;
  at(t) = in[base + t];
  at(t + 128) = in[base + t + 128];
  for (int d = blockDim.x; d > 0; d /= 2, s *= 2) {
    __syncthreads();
    if (t < d) at(s * (2 * t + 2) - 1) += at(s * (2 * t + 1) - 1);
  }
  if (t == 0) at(255) = 0;
  for (int d = 1; d <= blockDim.x; d *= 2) {
    s /= 2;
    __syncthreads();
    if (t < d) {
      int left = at(s * (2 * t + 1) - 1);
      at(s * (2 * t + 1) - 1) = at(s * (2 * t + 2) - 1);
      at(s * (2 * t + 2) - 1) += left;
    }
  }
  __syncthreads();
  out[base + t] = at(t);
  out[base + t + 128] = at(t + 128);
}
__global__ void scan_shuffled(const int* in, int* out) {
  __shared__ int totals[8];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, v = in[thread_number()];
  for (int s = 1; s < 32; s *= 2) {
    int below = __shfl_up_sync(~0u, v, s);
    if (lane >= s) v += below;
  }
  if (lane == 31) totals[warp] = v;
  __syncthreads();
  for (int w = 0; w < warp; ++w) v += totals[w];
  out[thread_number()] = v;
}
__global__ void scan_serial(const int* in, int* out) {
  int sum = 0;
  for (int i = 0; i < 256; ++i) out[thread_number() * 256 + i] = sum += in[thread_number() * 256 + i];
}
void scans() {
  const int n = 1 << 20;
  int *in = buffer<int>(n), *out = buffer<int>(n);
  CASE("steps", scan_steps<<<n / 256, 256>>>(in, out));
  CASE("tree", scan_tree<0><<<n / 256, 128>>>(in, out));
  CASE("padded-tree", scan_tree<1><<<n / 256, 128>>>(in, out));
  CASE("shuffled", scan_shuffled<<<n / 256, 256>>>(in, out));
  CASE("serial", scan_serial<<<n / 256 / 64, 64>>>(in, out));
}

__constant__ float blur_weights[25];
template <bool kAcross, bool kConstant>
__global__ void blur(const float* in, const float* weights, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (kAcross) { int z = x; x = y; y = z; }
  if (x < 2 || y < 2 || x >= n - 2 || y >= n - 2) return;
  float sum = 0;
  for (int j = 0; j < 5; ++j)
    for (int i = 0; i < 5; ++i) sum += in[(y + j - 2) * n + x + i - 2] * (kConstant ? blur_weights : weights)[5 * j + i];
  out[y * n + x] = sum;
}
__global__ void blur_tiled(const float* in, float* out, int n) {
  __shared__ float tile[12][36];
  int x = blockIdx.x * 32, y = blockIdx.y * 8;
  for (int i = threadIdx.y * 32 + threadIdx.x; i < 12 * 36; i += 256)
    tile[i / 36][i % 36] = in[min(max(y + i / 36 - 2, 0), n - 1) * n + min(max(x + i % 36 - 2, 0), n - 1)];
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < 5; ++j)
    for (int i = 0; i < 5; ++i) sum += tile[threadIdx.y + j][threadIdx.x + i] * blur_weights[5 * j + i];
  out[(y + threadIdx.y) * n + x + threadIdx.x] = sum;
}
__global__ void blur_strips(const float* __restrict__ in, float* __restrict__ out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x, y = (blockIdx.y * 8 + threadIdx.y) * 4;
  if (x < 2 || y < 2 || x >= n - 2 || y >= n - 6) return;
  float sum[4] = {};
#pragma unroll
  for (int j = 0; j < 8; ++j)
    for (int i = 0; i < 5; ++i) {
      float v = in[(y + j - 2) * n + x + i - 2];
      for (int r = 0; r < 4; ++r)
        if (j >= r && j - r < 5) sum[r] += v * blur_weights[5 * (j - r) + i];
    }
  for (int r = 0; r < 4; ++r) out[(y + r) * n + x] = sum[r];
}
void stencils() {
  const int n = 1024;
  float *in = buffer(n * n), *out = buffer(n * n), *weights = buffer(25);
  const dim3 grid(n / 32, n / 8), block(32, 8);
  CASE("across", blur<true, true><<<grid, block>>>(in, weights, out, n));
  CASE("global-weights", blur<false, false><<<grid, block>>>(in, weights, out, n));
  CASE("constant-weights", blur<false, true><<<grid, block>>>(in, weights, out, n));
  CASE("narrow-blocks", blur<false, true><<<dim3(n / 4, n / 64), dim3(4, 64)>>>(in, weights, out, n));
  CASE("tiled", blur_tiled<<<grid, block>>>(in, out, n));
  CASE("strips", blur_strips<<<dim3(n / 32, n / 32), block>>>(in, out, n));
}

/// Six floats for each particle, `apart` from each other, with `step` from one particle to the next.
__global__ void move_particles(float* p, int step, int apart) {
  float* own = p + thread_number() * step;
  for (int axis = 0; axis < 3; ++axis) own[axis * apart] += own[(axis + 3) * apart];
}
__global__ void move_listed(float* p, const int* order, int n) {
  for (int axis = 0; axis < 3; ++axis) p[axis * n + order[thread_number()]] += p[(axis + 3) * n + order[thread_number()]];
}
__global__ void move_vectors(float4* places, const float4* speeds) {
  float4 p = places[thread_number()], v = speeds[thread_number()];
  places[thread_number()] = {p.x + v.x, p.y + v.y, p.z + v.z, p.w};
}
void layouts() {
  const int n = 1 << 19;
  float* p = buffer(n * 32);
  int* order = buffer<int>(n, [](size_t i) { return i * 40503 % n; });
  CASE("arrays", move_particles<<<n / 256, 256>>>(p, 1, n));
  CASE("structs", move_particles<<<n / 256, 256>>>(p, 6, 1));
  CASE("large-structs", move_particles<<<n / 256, 256>>>(p, 32, 1));
  CASE("shuffled", move_listed<<<n / 256, 256>>>(p, order, n));
  CASE("vectors", move_vectors<<<n / 256, 256>>>((float4*)p, (float4*)p + n));
}

__global__ void saxpy(const float* x, float* y, int n) {
  for (int i = thread_number(); i < n; i += gridDim.x * blockDim.x) y[i] += 2 * x[i];
}
void block_sizes() {
  const int n = 1 << 21;
  float *x = buffer(n), *y = buffer(n);
  CASE("32", saxpy<<<n / 32, 32>>>(x, y, n));
  CASE("64", saxpy<<<n / 64, 64>>>(x, y, n));
  CASE("128", saxpy<<<n / 128, 128>>>(x, y, n));
  CASE("256", saxpy<<<n / 256, 256>>>(x, y, n));
  CASE("1024", saxpy<<<n / 1024, 1024>>>(x, y, n));
  CASE("one-block", saxpy<<<1, 1024>>>(x, y, n));
  CASE("32-blocks", saxpy<<<32, 256>>>(x, y, n));
  CASE("a-warp-an-sm", saxpy<<<132, 32>>>(x, y, n));
  CASE("one-wave", saxpy<<<1056, 256>>>(x, y, n));
  CASE("crowded-out", saxpy<<<n / 128, 128, 48 * 1024>>>(x, y, n));
}

__global__ void rows_by_thread(const float* A, const float* x, float* y, int n, int row_step, int column_step) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += A[thread_number() * row_step + k * column_step] * x[k];
  y[thread_number()] = sum;
}
__global__ void rows_by_warp(const float* A, const float* x, float* y, int n) {
  int row = thread_number() / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < n; k += 32) sum += A[row * n + k] * x[k];
  for (int s = 16; s > 0; s /= 2) sum += __shfl_xor_sync(~0u, sum, s);
  if (lane == 0) y[row] = sum;
}
__global__ void rows_by_block(const float* A, const float* x, float* y, int n) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  float sum = 0;
  for (int k = threadIdx.x; k < n; k += blockDim.x) sum += A[blockIdx.x * n + k] * x[k];
  atomicAdd(&total, sum);
  __syncthreads();
  if (threadIdx.x == 0) y[blockIdx.x] = total;
}
__global__ void rows_by_atomics(const float* A, const float* x, float* y, int n) {
  float sum = 0;
  for (int k = blockIdx.y * 16; k < blockIdx.y * 16 + 16; ++k) sum += A[k * n + thread_number()] * x[k];
  atomicAdd(&y[thread_number()], sum);
}
void matrix_vector() {
  const int n = 2048;
  float *A = buffer(n * n, fraction), *x = buffer(n, fraction), *y = buffer(n);
  CASE("thread-a-row", rows_by_thread<<<n / 128, 128>>>(A, x, y, n, n, 1));
  CASE("column-major", rows_by_thread<<<n / 128, 128>>>(A, x, y, n, 1, n));
  CASE("warp-a-row", rows_by_warp<<<n / 8, 256>>>(A, x, y, n));
  CASE("block-a-row", rows_by_block<<<n, 128>>>(A, x, y, n));
  CASE("atomics", rows_by_atomics<<<dim3(n / 256, n / 16), 256>>>(A, x, y, n));
}

template <typename T, bool kFast, bool kTiled> __global__ void attract(const float4* bodies, float* out, int n) {
  __shared__ float4 tile[128];
  float4 own = bodies[thread_number()];
  T pull = 0;
  for (int first = 0; first < n; first += 128) {
    if (kTiled) { __syncthreads(); tile[threadIdx.x] = bodies[first + threadIdx.x]; __syncthreads(); }
    for (int j = 0; j < 128; ++j) {
      float4 other = kTiled ? tile[j] : bodies[first + j];
      T x = other.x - own.x, y = other.y - own.y, z = other.z - own.z, d = x * x + y * y + z * z + T(0.01);
      T inverse = kFast ? rsqrt(d) : 1 / sqrt(d);
      pull += x * other.w * inverse * inverse * inverse;
    }
  }
  out[thread_number()] = pull;
}
void bodies() {
  const int n = 1024;
  auto* in = (float4*)buffer(4 * n, fraction);
  float* out = buffer(n);
  CASE("exact", attract<float, false, false><<<n / 128, 128>>>(in, out, n));
  CASE("fast", attract<float, true, false><<<n / 128, 128>>>(in, out, n));
  CASE("exact-tiled", attract<float, false, true><<<n / 128, 128>>>(in, out, n));
  CASE("fast-tiled", attract<float, true, true><<<n / 128, 128>>>(in, out, n));
  CASE("double", attract<double, false, true><<<n / 128, 128>>>(in, out, n));
}

/// `kLanes` neighbouring lanes share a row.
template <int kLanes> __global__ void softmax(const float* in, float* out, int width) {
  int first = thread_number() / kLanes * width, lane = threadIdx.x % kLanes;
  float most = -1e30f, sum = 0;
  for (int k = lane; k < width; k += kLanes) most = fmaxf(most, in[first + k]);
  for (int s = kLanes / 2; s > 0; s /= 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, s));
  for (int k = lane; k < width; k += kLanes) sum += expf(in[first + k] - most);
  for (int s = kLanes / 2; s > 0; s /= 2) sum += __shfl_xor_sync(~0u, sum, s);
  for (int k = lane; k < width; k += kLanes) out[first + k] = expf(in[first + k] - most) / sum;
}
void softmaxes() {
  const int rows = 4096, width = 256;
  float *in = buffer(rows * width, fraction), *out = buffer(rows * width);
  CASE("thread-a-row", softmax<1><<<rows / 128, 128>>>(in, out, width));
  CASE("four-a-row", softmax<4><<<rows / 32, 128>>>(in, out, width));
  CASE("eight-a-row", softmax<8><<<rows / 16, 128>>>(in, out, width));
  CASE("warp-a-row", softmax<32><<<rows / 4, 128>>>(in, out, width));
}

__global__ void uneven_loops(const int* trips, float* out) {
  float x = threadIdx.x;
  for (int i = 0; i < trips[thread_number()]; ++i) x = x * x * 0.001f + 0.5f;
  out[thread_number()] = x;
}
void divergence() {
  const int n = 32 * 1024;
  float* out = buffer(n);
  int *even = buffer<int>(n, [](size_t) { return 200; }),
      *mixed = buffer<int>(n, [](size_t i) { return i % 8 == 0 ? 1600 : 0; }),
      *by_warp = buffer<int>(n, [](size_t i) { return i / 128 % 8 == 0 ? 1600 : 0; }),
      *by_block = buffer<int>(n, [](size_t i) { return i < n / 8 ? 1600 : 0; }),
      *random = buffer<int>(n, [](size_t i) { return scramble(i) % 400; });
  CASE("even", uneven_loops<<<32, 1024>>>(even, out));
  CASE("long-lanes", uneven_loops<<<32, 1024>>>(mixed, out));
  CASE("long-warps", uneven_loops<<<32, 1024>>>(by_warp, out));
  CASE("long-blocks", uneven_loops<<<32, 1024>>>(by_block, out));
  CASE("random", uneven_loops<<<32, 1024>>>(random, out));
}

__global__ void count_directly(const float* in, float* total) {
  if (in[thread_number()] > 0.5f) atomicAdd(total, in[thread_number()]);
}
__global__ void count_in_slots(const float* in, float* totals) {
  if (in[thread_number()] > 0.5f) atomicAdd(&totals[blockIdx.x % 32 * 32], in[thread_number()]);
}
__global__ void count_by_vote(const float* in, int* total) {
  int count = __syncthreads_count(in[thread_number()] > 0.5f);
  if (threadIdx.x == 0) atomicAdd(total, count);
}
__global__ void keep_large(const float* in, int* total, float* out) {
  if (in[thread_number()] > 0.5f) out[atomicAdd(total, 1) % (1 << 18)] = in[thread_number()];
}
void filters() {
  const int n = 1 << 18;
  float *in = buffer(n, fraction), *out = buffer(n);
  int* total = buffer<int>(1);
  CASE("one-sum", count_directly<<<n / 256, 256>>>(in, out));
  CASE("32-sums", count_in_slots<<<n / 256, 256>>>(in, out));
  CASE("vote", count_by_vote<<<n / 256, 256>>>(in, total));
  CASE("compact", keep_large<<<n / 256, 256>>>(in, total, out));
}

template <int kPitch> __global__ void sum_own_row(const float* in, float* out, int trips) {
  __shared__ float rows[128 * kPitch];
  for (int k = 0; k < 32; ++k) rows[threadIdx.x * kPitch + k] = in[k * 128 + threadIdx.x];
  float sum = 0;
  for (int i = 0; i < trips; ++i) sum += rows[threadIdx.x * kPitch + (i * 7 & 31)];
  out[thread_number()] = sum;
}
__global__ void sum_local_row(const float* in, float* out, int trips) {
  float row[32], sum = 0;
  for (int k = 0; k < 32; ++k) row[k] = in[k * 128 + threadIdx.x];
  for (int i = 0; i < trips; ++i) sum += row[i * 7 & 31];
  out[thread_number()] = sum;
}
void tables() {
  float *in = buffer(4096), *out = buffer(528 * 128);
  CASE("32-way", sum_own_row<32><<<528, 128>>>(in, out, 256));
  CASE("8-way", sum_own_row<40><<<528, 128>>>(in, out, 256));
  CASE("2-way", sum_own_row<34><<<528, 128>>>(in, out, 256));
  CASE("no-conflict", sum_own_row<33><<<528, 128>>>(in, out, 256));
  CASE("local", sum_local_row<<<528, 128>>>(in, out, 256));
}
