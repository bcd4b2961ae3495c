// C = A B for square matrices, in six steps from naive to vectorised.
#pragma once
#include "harness.cuh"

__global__ void product_naive(const float* A, const float* B, float* C, int n) {
  int row = blockIdx.x * 16 + threadIdx.x, column = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += A[row * n + k] * B[k * n + column];
  C[row * n + column] = sum;
}
__global__ void product_coalesced(const float* A, const float* B, float* C, int n) {
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += A[row * n + k] * B[k * n + column];
  C[row * n + column] = sum;
}
__global__ void product_tiled(const float* A, const float* B, float* C, int n) {
  __shared__ float a[16][16], b[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int tile = 0; tile < n; tile += 16) {
    a[y][x] = A[row * n + tile + x];
    b[y][x] = B[(tile + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  C[row * n + column] = sum;
}
__global__ void product_columns(const float* A, const float* B, float* C, int n) {
  __shared__ float a[32][32], b[32][32];
  int x = threadIdx.x, y = threadIdx.y * 4, row = blockIdx.y * 32 + y, column = blockIdx.x * 32 + x;
  float sum[4] = {};
  for (int tile = 0; tile < n; tile += 32) {
    for (int i = 0; i < 4; ++i) {
      a[y + i][x] = A[(row + i) * n + tile + x];
      b[y + i][x] = B[(tile + y + i) * n + column];
    }
    __syncthreads();
    for (int k = 0; k < 32; ++k)
      for (int i = 0; i < 4; ++i) sum[i] += a[y + i][k] * b[k][x];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i) C[(row + i) * n + column] = sum[i];
}
__global__ void product_squares(const float* A, const float* B, float* C, int n) {
  __shared__ float a[32][32], b[32][64];
  int t = threadIdx.x, x = t % 16, y = t / 16 * 4, row = blockIdx.y * 32, column = blockIdx.x * 64;
  float sum[4][4] = {};
  for (int tile = 0; tile < n; tile += 32) {
    for (int i = 0; i < 8; ++i) a[4 * i + t / 32][t % 32] = A[(row + 4 * i + t / 32) * n + tile + t % 32];
    for (int i = 0; i < 16; ++i) b[2 * i + t / 64][t % 64] = B[(tile + 2 * i + t / 64) * n + column + t % 64];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 32; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) sum[i][j] += a[y + i][k] * b[k][x + 16 * j];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j) C[(row + y + i) * n + column + x + 16 * j] = sum[i][j];
}
__global__ void product_vectorised(const float4* A, const float4* B, float4* C, int n) {
  __shared__ float4 a[32][16], b[64][16];
  int x = threadIdx.x % 16, y = threadIdx.x / 16 * 4, row = blockIdx.y * 32 + y, column = blockIdx.x * 16 + x;
  int width = n / 4;
  float4 sum[4] = {};
  for (int tile = 0; tile < n; tile += 64) {
    for (int i = 0; i < 4; ++i) a[y + i][x] = A[(row + i) * width + tile / 4 + x];
    for (int i = 0; i < 8; ++i) b[2 * y + i][x] = B[(tile + 2 * y + i) * width + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; ++k) {
      float4 p = b[4 * k][x], q = b[4 * k + 1][x], r = b[4 * k + 2][x], s = b[4 * k + 3][x];
      for (int i = 0; i < 4; ++i) {
        float4 v = a[y + i][k];
        sum[i].x = sum[i].x + v.x * p.x + v.y * q.x + v.z * r.x + v.w * s.x;
        sum[i].y = sum[i].y + v.x * p.y + v.y * q.y + v.z * r.y + v.w * s.y;
        sum[i].z = sum[i].z + v.x * p.z + v.y * q.z + v.z * r.z + v.w * s.z;
        sum[i].w = sum[i].w + v.x * p.w + v.y * q.w + v.z * r.w + v.w * s.w;
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i) C[(row + i) * width + column] = sum[i];
}

void products() {
  const int n = 512;
  float *A = buffer(n * n, fraction), *B = buffer(n * n, fraction), *C = buffer(n * n);
  CASE("naive", product_naive<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(A, B, C, n));
  CASE("coalesced", product_coalesced<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(A, B, C, n));
  CASE("tiled", product_tiled<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(A, B, C, n));
  CASE("columns", product_columns<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(A, B, C, n));
  CASE("squares", product_squares<<<dim3(n / 64, n / 32), 128>>>(A, B, C, n));
  CASE("vectorised", product_vectorised<<<dim3(n / 64, n / 32), 128>>>((float4*)A, (float4*)B, (float4*)C, n));
}
