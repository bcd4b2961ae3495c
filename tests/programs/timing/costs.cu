// Kernels with a cost of the whole launch, each beside a twin that has none. WASTE picks which run.
#include <cstdio>

#define WASTE 1

__global__ void sumAll(const float* in, float* total) {
  float value = in[blockIdx.x * blockDim.x + threadIdx.x];
#if WASTE
  atomicAdd(total, value);
#else
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
    __shared__ float parts[8];
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < 8; ++warp) value += parts[warp];
  atomicAdd(total, value);

#endif
}

__global__ void scale(float* data, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    data[i] *= 2;
  }
}

// Shared memory that it asks for and hardly needs leaves room for one block on an SM.
__global__ void chase(const int* next, int* out) {
  int at = blockIdx.x;
  for (int trip = 0; trip < 8; ++trip) at = next[at] + blockIdx.x + 64 * trip;
  out[blockIdx.x * blockDim.x + threadIdx.x] = at;
}

__global__ void __launch_bounds__(1024, WASTE ? 2 : 1) mix(float* data, int trips) {
  float v[40];
  for (int k = 0; k < 40; ++k) v[k] = data[(blockIdx.x * 40 + k) * 256 + threadIdx.x];
  for (int i = 0; i < trips; ++i) {
#pragma unroll
    for (int k = 0; k < 40; ++k) v[k] = v[k] * v[(k + 7) % 40] + 1;
  }
  for (int k = 0; k < 40; ++k) data[(blockIdx.x * 40 + k) * 256 + threadIdx.x] = v[k];
}

int main() {
  const int n = 1 << 15;
  float *data, *total, *values;
  int *next, *out;
  cudaMalloc(&data, n * sizeof(float));
  cudaMalloc(&values, 132 * 40 * 256 * sizeof(float));
  cudaMemset(values, 0, 132 * 40 * 256 * sizeof(float));
  cudaMalloc(&total, sizeof(float));
  cudaMalloc(&next, n * sizeof(int));
  cudaMalloc(&out, 2 * n * sizeof(int));
  cudaMemset(data, 0, n * sizeof(float));
  cudaMemset(total, 0, sizeof(float));
  cudaMemset(next, 0, n * sizeof(int));
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  sumAll<<<n / 256, 256>>>(data, total);
  scale<<<WASTE ? 1 : n / 128, 128>>>(data, n);
  cudaFuncSetAttribute(chase, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000);
  chase<<<1056, 32, WASTE ? 200000 : 0>>>(next, out);
  mix<<<132, 256>>>(values, 8);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, stop);
  printf("%.4f ms\n", milliseconds);
}
