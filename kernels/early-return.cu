// Each block caches a price table, a cell a thread, and then each row looks its price up.
#include <cstdio>

#define RETURN_FIRST 0
#define ROWS 100

__global__ void look_up(
    int* prices, int* out) {
  __shared__ int table[64];
  int t = threadIdx.x;
  int row = blockIdx.x * 64 + t;
#if RETURN_FIRST
  if (row >= ROWS) return;
#endif
  table[t] = prices[t];
  __syncthreads();
#if !RETURN_FIRST
  if (row >= ROWS) return;
#endif
  out[row] = table[63 - t];
}

int main() {
  int list[64], found[ROWS], *prices, *out;
  for (int i = 0; i < 64; i++) list[i] = 200 + i;

  cudaMalloc(&prices, sizeof list);
  cudaMalloc(&out, sizeof found);
  cudaMemcpy(prices, list, sizeof list, cudaMemcpyHostToDevice);
  look_up<<<(ROWS + 63) / 64, 64>>>(prices, out);
  cudaMemcpy(found, out, sizeof found, cudaMemcpyDeviceToHost);
  cudaFree(prices);
  cudaFree(out);

  int wrong = 0;
  for (int row = 0; row < ROWS; row++) wrong += found[row] != list[63 - row % 64];
  if (wrong > 0) {
    printf("%d of %d rows are wrong.\n", wrong, ROWS);
    return 1;
  }
  printf("All %d rows match.\n", ROWS);
}
