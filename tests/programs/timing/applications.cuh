// More of the validation half: whole tasks, as courses set them.
#pragma once
#include "harness.cuh"

template <bool kCoalesced> __global__ void gemm_direct(const float* A, const float* B, float* C, int n) {
  int row = blockIdx.x * 32 + (kCoalesced ? threadIdx.y : threadIdx.x);
  int column = blockIdx.y * 32 + (kCoalesced ? threadIdx.x : threadIdx.y);
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += A[row * n + k] * B[k * n + column];
  C[row * n + column] = 2 * sum + 0.5f * C[row * n + column];
}
template <int kTile> __global__ void gemm_tiled(const float* A, const float* B, float* C, int n) {
  __shared__ float a[kTile][kTile], b[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int tile = 0; tile < n; tile += kTile) {
    a[y][x] = row < n && tile + x < n ? A[row * n + tile + x] : 0;
    b[y][x] = tile + y < n && column < n ? B[(tile + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  C[row * n + column] = sum;
}
template <int kRows, int kColumns> __global__ void gemm_blocked(const float* A, const float* B, float* C, int n) {
  constexpr int kThreads = 64 * 64 / kRows / kColumns;
  __shared__ float a[64 * 8], b[8 * 64];
  int x = threadIdx.x % (64 / kColumns) * kColumns, y = threadIdx.x / (64 / kColumns) * kRows;
  float sum[kRows][kColumns] = {};
  for (int tile = 0; tile < n; tile += 8) {
    for (int j = 0; j < 512; j += kThreads) {
      int i = j + threadIdx.x;
      a[i] = A[(blockIdx.y * 64 + i / 8) * n + tile + i % 8];
      b[i] = B[(tile + i / 64) * n + blockIdx.x * 64 + i % 64];
    }
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      for (int i = 0; i < kRows; ++i)
        for (int j = 0; j < kColumns; ++j) sum[i][j] += a[(y + i) * 8 + k] * b[k * 64 + x + j];
    __syncthreads();
  }
  for (int i = 0; i < kRows; ++i)
    for (int j = 0; j < kColumns; ++j) C[(blockIdx.y * 64 + y + i) * n + blockIdx.x * 64 + x + j] = sum[i][j];
}
void gemms() {
  const int n = 384;
  float *A = buffer(n * n, fraction), *B = buffer(n * n, fraction), *C = buffer(n * n);
  CASE("naive", gemm_direct<false><<<dim3(n / 32, n / 32), dim3(32, 32)>>>(A, B, C, n));
  CASE("coalesced", gemm_direct<true><<<dim3(n / 32, n / 32), dim3(32, 32)>>>(A, B, C, n));
  CASE("tiles-of-8", gemm_tiled<8><<<dim3(n / 8, n / 8), dim3(8, 8)>>>(A, B, C, n));
  CASE("tiles-of-32", gemm_tiled<32><<<dim3(n / 32, n / 32), dim3(32, 32)>>>(A, B, C, n));
  CASE("8-by-1", gemm_blocked<8, 1><<<dim3(n / 64, n / 64), 512>>>(A, B, C, n));
  CASE("4-by-4", gemm_blocked<4, 4><<<dim3(n / 64, n / 64), 256>>>(A, B, C, n));
  CASE("8-by-8", gemm_blocked<8, 8><<<dim3(n / 64, n / 64), 64>>>(A, B, C, n));
}

__global__ void dot_atomics(const float* x, const float* y, float* sum) {
  atomicAdd(sum, x[thread_number()] * y[thread_number()]);
}
template <bool kSerial> __global__ void dot_blocks(const float* x, const float* y, float* sums, int n) {
  __shared__ float part[512];
  float sum = 0;
  for (int i = thread_number(); i < n; i += gridDim.x * blockDim.x) sum += x[i] * y[i];
  part[threadIdx.x] = sum;
  __syncthreads();
  if (kSerial && threadIdx.x == 0) {
    for (int i = 1; i < blockDim.x; ++i) sum += part[i];
    sums[blockIdx.x] = sum;
  }
  for (int s = kSerial ? 0 : blockDim.x / 2; s > 0; s /= 2) {
    if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
    __syncthreads();
  }
  if (!kSerial && threadIdx.x == 0) atomicAdd(sums, part[0]);
}
__global__ void dot_in_place(float* x, const float* y) {
  float* own = x + blockIdx.x * blockDim.x;
  own[threadIdx.x] *= y[thread_number()];
  for (int s = 1; s < blockDim.x; s *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * s) == 0) own[threadIdx.x] += own[threadIdx.x + s];
  }
}
void dots() {
  const int n = 1 << 20;
  float *x = buffer(n), *y = buffer(n), *sums = buffer(n / 512);
  CASE("atomics", dot_atomics<<<n / 512, 512>>>(x, y, sums));
  CASE("in-place", dot_in_place<<<n / 512, 512>>>(x, y));
  CASE("one-adder", dot_blocks<true><<<n / 512, 512>>>(x, y, sums, n));
  CASE("tree", dot_blocks<false><<<n / 512, 512>>>(x, y, sums, n));
  CASE("coarse-tree", dot_blocks<false><<<256, 512>>>(x, y, sums, n));
  CASE("one-block", dot_blocks<false><<<1, 512>>>(x, y, sums, n));
}

__global__ void grey_pixels(const unsigned char* in, unsigned char* out, int step, int apart) {
  const unsigned char* own = in + thread_number() * step;
  out[thread_number()] = 0.21f * own[0] + 0.72f * own[apart] + 0.07f * own[2 * apart];
}
__global__ void grey_lines(const unsigned char* in, unsigned char* out, int n, int first, int step) {
  for (int k = 0; k < n; ++k) {
    int i = thread_number() * first + k * step;
    out[i] = 0.21f * in[3 * i] + 0.72f * in[3 * i + 1] + 0.07f * in[3 * i + 2];
  }
}
void images() {
  const int n = 1024;
  auto *in = buffer<unsigned char>(3 * n * n), *out = buffer<unsigned char>(n * n);
  CASE("pixels", grey_pixels<<<n * n / 256, 256>>>(in, out, 3, 1));
  CASE("planes", grey_pixels<<<n * n / 256, 256>>>(in, out, 1, n * n));
  CASE("rows", grey_lines<<<n / 64, 64>>>(in, out, n, n, 1));
  CASE("columns", grey_lines<<<n / 64, 64>>>(in, out, n, 1, n));
}

__constant__ float taps[64];
template <bool kConstant> __global__ void filter_direct(const float* in, const float* weights, float* out, int width) {
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += in[thread_number() + k] * (kConstant ? taps : weights)[k];
  out[thread_number()] = sum;
}
__global__ void filter_in_place(const float* in, const float* weights, float* out, int width) {
  out[thread_number()] = 0;
  for (int k = 0; k < width; ++k) out[thread_number()] += in[thread_number() + k] * weights[k];
}
__global__ void filter_tiled(const float* in, float* out) {
  __shared__ float tile[256 + 64];
  tile[threadIdx.x] = in[thread_number()];
  if (threadIdx.x < 64) tile[256 + threadIdx.x] = in[thread_number() + 256];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 64; ++k) sum += tile[threadIdx.x + k] * taps[k];
  out[thread_number()] = sum;
}
void convolutions() {
  const int n = 1 << 19;
  float *in = buffer(n + 64), *weights = buffer(64), *out = buffer(n);
  CASE("in-place", filter_in_place<<<n / 256, 256>>>(in, weights, out, 64));
  CASE("global", filter_direct<false><<<n / 256, 256>>>(in, weights, out, 64));
  CASE("constant", filter_direct<true><<<n / 256, 256>>>(in, weights, out, 64));
  CASE("tiled", filter_tiled<<<n / 256, 256>>>(in, out));
}

template <typename T> __global__ void mandelbrot(int* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, trips = 0;
  T real = T(3) * x / n - 2, imaginary = T(3) * y / n - T(1.5), a = 0, b = 0;
  for (; trips < 256 && a * a + b * b < 4; ++trips) {
    T next = a * a - b * b + real;
    b = 2 * a * b + imaginary;
    a = next;
  }
  out[y * n + x] = trips;
}
void fractals() {
  const int n = 512;
  int* out = buffer<int>(n * n);
  CASE("squares", mandelbrot<float><<<dim3(n / 16, n / 16), dim3(16, 16)>>>(out, n));
  CASE("rows", mandelbrot<float><<<dim3(1, n), n>>>(out, n));
  CASE("four-lanes", mandelbrot<float><<<dim3(n / 2, n / 2), dim3(2, 2)>>>(out, n));
  CASE("double", mandelbrot<double><<<dim3(n / 16, n / 16), dim3(16, 16)>>>(out, n));
}

__global__ void add_with_stride(float* data, int stride) { data[thread_number() * stride] += 1; }
void strides() {
  const int n = 1 << 20;
  float* data = buffer(n * 32);
  CASE("1", add_with_stride<<<n / 256, 256>>>(data, 1));
  CASE("2", add_with_stride<<<n / 256, 256>>>(data, 2));
  CASE("4", add_with_stride<<<n / 256, 256>>>(data, 4));
  CASE("8", add_with_stride<<<n / 256, 256>>>(data, 8));
  CASE("32", add_with_stride<<<n / 256, 256>>>(data, 32));
}

template <bool kByWarp> __global__ void sparse_product(const int* starts, const int* columns, const float* values, const float* x, float* y) {
  int row = kByWarp ? thread_number() / 32 : thread_number();
  float sum = 0;
  for (int k = starts[row] + (kByWarp ? threadIdx.x % 32 : 0); k < starts[row + 1]; k += kByWarp ? 32 : 1) sum += values[k] * x[columns[k]];
  for (int s = 16; kByWarp && s > 0; s /= 2) sum += __shfl_down_sync(~0u, sum, s);
  if (!kByWarp || threadIdx.x % 32 == 0) y[row] = sum;
}
__global__ void sparse_padded(const int* columns, const float* values, const float* x, float* y, int rows, int width) {
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += values[k * rows + thread_number()] * x[columns[k * rows + thread_number()]];
  y[thread_number()] = sum;
}
__global__ void sparse_pairs(const int* columns, const float* values, const float* x, float* y, int width) {
  atomicAdd(&y[thread_number() / width], values[thread_number()] * x[columns[thread_number()]]);
}
void sparse() {
  const int rows = 16384, width = 64;
  int *starts = buffer<int>(rows + 1, [](size_t i) { return i * width; }),
      *columns = buffer<int>(rows * width, [](size_t i) { return scramble(i) % rows; });
  float *values = buffer(rows * width), *x = buffer(rows), *y = buffer(rows);
  CASE("thread-a-row", sparse_product<false><<<rows / 128, 128>>>(starts, columns, values, x, y));
  CASE("warp-a-row", sparse_product<true><<<rows / 4, 128>>>(starts, columns, values, x, y));
  CASE("padded", sparse_padded<<<rows / 128, 128>>>(columns, values, x, y, rows, width));
  CASE("pairs", sparse_pairs<<<rows * width / 256, 256>>>(columns, values, x, y, width));
}
