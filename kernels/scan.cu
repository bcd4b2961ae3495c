// Running sums of 64 ones. In each round, a cell takes in the one that lies d to its left.
#include <cstdio>

#define SPLIT 0

__global__ void scan(int* out) {
  __shared__ int s[64];
  int t = threadIdx.x;
  s[t] = 1;
  for (int d = 1; d < 64; d *= 2) {
    __syncthreads();
#if SPLIT
    int left = t >= d ? s[t - d] : 0;
    __syncthreads();
    if (t >= d) s[t] += left;
#else
    if (t >= d) s[t] += s[t - d];
#endif
  }
  out[t] = s[t];
}

int main() {
  int sums[64], *out;
  cudaMalloc(&out, sizeof sums);
  scan<<<1, 64>>>(out);
  cudaMemcpy(sums, out, sizeof sums, cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int t = 0; t < 64; t++) wrong += sums[t] != t + 1;
  printf("%d of 64 sums match.\n", 64 - wrong);
  return wrong > 0;
}
