// The host launches a slow kernel, copies its results back and reads the last one.
#include <cstdio>

#define ASYNC 1

const int count = 1 << 21;
const size_t n = count * sizeof(int);
const cudaMemcpyKind toHost = cudaMemcpyDeviceToHost;

// One block does all the work, so that it takes a while.
__global__ void fill(int* data) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) data[i] = i;
}

int last_result(int* h, int* d) {
  fill<<<1, 32>>>(d);
#if ASYNC
  cudaMemcpyAsync(h, d, n, toHost);
#else
  cudaMemcpy(h, d, n, toHost);
#endif
  cudaDeviceSynchronize();
  return h[count - 1];
}

int main() {
  int *h, *d;
  cudaMallocHost(&h, n);
  cudaMalloc(&d, n);
  h[count - 1] = 0;

  const int got = last_result(h, d);
  cudaFree(d);
  cudaFreeHost(h);

  printf("The host read %d, and should read %d.\n", got, count - 1);
  return got != count - 1;
}
