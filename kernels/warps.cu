// Each thread numbers itself, x first, and marks one element.
#include <cstdio>

#define BLOCK 48
#define N 100

__global__ void number(int* out) {
  int x = threadIdx.x;
  int y = threadIdx.y;
  int w = blockDim.x;
  int size = w * blockDim.y;
  int t = y * w + x;
  int i = blockIdx.x * size + t;
  if (i < N) out[i] = t / 32;
}

int main() {
  const dim3 block = BLOCK;
  const int size = block.x * block.y;
  int warps[N], *out;
  cudaMalloc(&out, sizeof warps);
  number<<<(N + size - 1) / size, block>>>(out);
  cudaMemcpy(warps, out, sizeof warps, cudaMemcpyDeviceToHost);
  cudaFree(out);

  int wrong = 0;
  for (int i = 0; i < N; i++) wrong += warps[i] != i % size / 32;
  printf("%d of %d elements are right.\n", N - wrong, N);
  return wrong > 0;
}
