// One warp reads a table in constant memory: one entry for all, or one for each lane.
#include <cstdio>

#define PER_LANE 0

__constant__ int weight[32];

__global__ void weigh(
    int* out, int k) {
  int t = threadIdx.x;
#if PER_LANE
  int w = weight[t];
#else
  int w = weight[k];
#endif
  out[t] = w * t;
}

int main() {
  int table[32], results[32], *out;
  for (int i = 0; i < 32; i++) table[i] = 10 + i;

  cudaMalloc(&out, sizeof results);
  cudaMemcpyToSymbol(weight, table, sizeof table);
  weigh<<<1, 32>>>(out, 5);
  cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
  cudaFree(out);

  int wrong = 0;
  for (int t = 0; t < 32; t++) wrong += results[t] != table[PER_LANE ? t : 5] * t;
  printf("%d of 32 outputs match.\n", 32 - wrong);
  return wrong > 0;
}
