// One tile is filled and read three times. Warp 0 reads one cell a round, and warp 1 reads eight.
#include <cstdio>

__global__ void rounds(int* out) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  int reads = t < 32 ? 1 : 8;
  int sum = 0;
  for (int r = 1; r <= 3; r++) {
    tile[t] = 100 * r + t;
    __syncthreads();
    for (int k = 0; k < reads; k++)
      sum += tile[(63 - t) ^ k];
    __syncthreads();
  }
  out[t] = sum;
}

int main() {
  int sums[64], *out;
  cudaMalloc(&out, sizeof sums);
  rounds<<<1, 64>>>(out);
  cudaMemcpy(sums, out, sizeof sums, cudaMemcpyDeviceToHost);
  cudaFree(out);

  int wrong = 0;
  for (int t = 0; t < 64; t++) {
    int want = 0;
    for (int k = 0; k < (t < 32 ? 1 : 8); k++) want += 600 + 3 * ((63 - t) ^ k);
    wrong += sums[t] != want;
  }
  if (wrong > 0) {
    printf("%d of 64 sums are wrong.\n", wrong);
    return 1;
  }
  printf("All 64 sums match.\n");
}
