// 128 threads each add one to a counter.
#include <cstdio>

#define METHOD 1

__global__ void tally(int* count) {
#if METHOD == 0
  __syncthreads();
  *count += 1;
#elif METHOD == 1
  atomicAdd(count, 1);
#else
  __shared__ int ours;
  bool first = threadIdx.x == 0;
  if (first) ours = 0;
  __syncthreads();
  atomicAdd(&ours, 1);
  __syncthreads();
  if (first)
    atomicAdd(count, ours);
#endif
}

int main() {
  int got = 0, *count;
  cudaMalloc(&count, sizeof got);
  cudaMemset(count, 0, sizeof got);
  tally<<<2, 64>>>(count);
  cudaMemcpy(&got, count, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(count);

  printf("The count is %d, and should be 128.\n", got);
  return got != 128;
}
