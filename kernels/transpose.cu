// Transposes a 32 x 32 matrix: directly, through a shared tile, or through a padded one.
#include <cstdio>

#define METHOD 1

__global__ void transpose(
    int* in, int* out) {
  int x = threadIdx.x;
  int y = threadIdx.y;
#if METHOD == 0
  int v = in[y * 32 + x];
  out[x * 32 + y] = v;
#else
#if METHOD == 1
  __shared__ int tile[32][32];
#else
  __shared__ int tile[32][33];
#endif
  tile[y][x] = in[y * 32 + x];
  __syncthreads();
  int v = tile[x][y];
  out[y * 32 + x] = v;
#endif
}

int main() {
  int values[32 * 32], *in, *out;
  for (int i = 0; i < 32 * 32; i++) values[i] = i;

  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  transpose<<<1, dim3(32, 32)>>>(in, out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(out);

  int wrong = 0;
  for (int i = 0; i < 32 * 32; i++) wrong += values[i] != i % 32 * 32 + i / 32;
  printf("%d of 1024 elements are in place.\n", 1024 - wrong);
  return wrong > 0;
}
