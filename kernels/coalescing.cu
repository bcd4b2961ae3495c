// One warp reads 32 integers from global memory, a stride apart.
#include <cstdio>

#define STRIDE 2
#define OFFSET 0

__global__ void gather(
    int* in, int* out) {
  int t = threadIdx.x;
  int i = t * STRIDE + OFFSET;
  int v = in[i];
  out[t] = v;
}

int main() {
  int values[1024], *in, *out;
  for (int i = 0; i < 1024; i++) values[i] = i;

  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, 32 * sizeof(int));
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  gather<<<1, 32>>>(in, out);
  cudaMemcpy(values, out, 32 * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);

  int wrong = 0;
  for (int t = 0; t < 32; t++) wrong += values[t] != t * STRIDE + OFFSET;
  printf("%d of 32 outputs match.\n", 32 - wrong);
  return wrong > 0;
}
