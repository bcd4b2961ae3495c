// Each thread starts a copy into shared memory, and reads the cell that another thread copied.
#include <cuda_pipeline.h>

#include <cstdio>

__global__ void mirror(
    int* in, int* out) {
  __shared__ int stage[64];
  int t = threadIdx.x;
  __pipeline_memcpy_async(
      &stage[t], &in[t], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);  // wait
  __syncthreads();  // meet
  out[t] = stage[63 - t];
}

int main() {
  int values[64], *in, *out;
  for (int t = 0; t < 64; t++) values[t] = 100 + t;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  mirror<<<1, 64>>>(in, out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int t = 0; t < 64; t++) wrong += values[t] != 163 - t;
  printf("%d of 64 outputs match.\n", 64 - wrong);
  return wrong > 0;
}
