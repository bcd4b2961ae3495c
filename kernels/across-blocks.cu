// Two blocks each work out half of an array, and then each takes the other's half.
#include <cstdio>

#define LAUNCHES 2

__global__ void shrink(
    int* in, int* mid, int* out) {
  int b = blockIdx.x;
  int i = b * 32 + threadIdx.x;
  int v = in[i];
  while (v > 999) v /= 2;
  mid[i] = v;
#if LAUNCHES == 1
  __syncthreads();
  out[i] = mid[(i + 32) % 64];
#endif
}

#if LAUNCHES == 2
__global__ void swap(
    int* mid, int* out) {
  int b = blockIdx.x;
  int i = b * 32 + threadIdx.x;
  out[i] = mid[(i + 32) % 64];
}
#endif

int main() {
  // Block 1 must halve its inputs twenty times, and block 0 not at all.
  int values[64], *in, *mid, *out;
  for (int i = 0; i < 64; i++) values[i] = (500 + i) << (i < 32 ? 0 : 20);

  cudaMalloc(&in, sizeof values);
  cudaMalloc(&mid, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemset(mid, 0, sizeof values);
  shrink<<<2, 32>>>(in, mid, out);
#if LAUNCHES == 2
  swap<<<2, 32>>>(mid, out);
#endif
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(mid);
  cudaFree(out);

  int wrong = 0;
  for (int i = 0; i < 64; i++) wrong += values[i] != 500 + (i + 32) % 64;
  if (wrong > 0) {
    printf("%d of 64 outputs are wrong.\n", wrong);
    return 1;
  }
  printf("All 64 outputs match.\n");
}
