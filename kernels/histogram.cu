// Four blocks count 256 values into two bins.
#include <cstdio>

#define PRIVATE 0

__global__ void count(
    int* in, int* bins) {
  int t = threadIdx.x;
  int bin = in[blockIdx.x * 64 + t];
#if PRIVATE
  __shared__ int own[2];
  if (t < 2) own[t] = 0;
  __syncthreads();
  atomicAdd(&own[bin], 1);
  __syncthreads();
  if (t < 2) atomicAdd(&bins[t], own[t]);
#else
  atomicAdd(&bins[bin], 1);
#endif
}

int main() {
  int values[256], counts[2], *in, *bins;
  for (int i = 0; i < 256; i++) values[i] = i % 4 == 0;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&bins, sizeof counts);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemset(bins, 0, sizeof counts);
  count<<<4, 64>>>(in, bins);
  cudaMemcpy(counts, bins, sizeof counts, cudaMemcpyDeviceToHost);

  printf("The bins hold %d and %d.\n", counts[0], counts[1]);
  return counts[0] != 192 || counts[1] != 64;
}
