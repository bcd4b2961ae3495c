// Calls that are not inlined: direct, recursive and through a pointer, with generic addresses.
#include <cstdio>

struct Pair {
  int first;
  float second;
};

using Step = int (*)(int*, int);

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int visits;

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ int twice(int* cell, int add) { return *cell = 2 * *cell + add; }
__device__ __noinline__ int negate(int* cell, int add) { return *cell = add - *cell; }
__device__ __noinline__ void count() { atomicAdd(&visits, 1); }
__device__ __noinline__ void leave() { asm volatile("exit;"); }

__device__ Step steps[2] = {twice, negate};

__global__ void calls(int* out, Pair pair) {
  __shared__ int tile[2][32];
  extern __shared__ float spare[];
  const int t = threadIdx.x;
  int mine = t;
  tile[t / 32][t % 32] = weights[t % 4];
  spare[t] = pair.second;
  count();
  __syncthreads();
  int* cells[3] = {&tile[t / 32][t % 32], &out[t], &mine};
  const int stepped = steps[t % 2](cells[t % 3], pair.first);
  out[t] = stepped + fibonacci(t % 7) + static_cast<int>(spare[39 - t]);
  if (t == 5) leave();
  if (t == 6) printf("thread %d has %d\n", t, out[t]);
}

int main() {
  int out[40] = {}, *device_out, counted = 0;
  cudaMalloc(&device_out, sizeof out);
  cudaMemset(device_out, 0, sizeof out);
  calls<<<1, 40, 40 * sizeof(float)>>>(device_out, {3, 2.5F});
  cudaMemcpy(out, device_out, sizeof out, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&counted, visits, sizeof counted);
  for (const int value : out) std::printf("%d ", value);
  std::printf("\n%d visits, %s\n", counted, cudaGetErrorName(cudaGetLastError()));
}
