// One warp reads shared memory with a stride between its lanes.
#include <cstdio>

#define STRIDE 4

__global__ void pick(int* o) {
  __shared__ int s[1024];
  int t = threadIdx.x;
  for (int r = 0; r < 32; r++)
    s[r * 32 + t] = r + t;
  __syncthreads();
  o[t] = s[t * STRIDE];
}

int main() {
  int values[32], *o;
  cudaMalloc(&o, sizeof values);
  pick<<<1, 32>>>(o);
  cudaMemcpy(values, o, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(o);

  int wrong = 0;
  for (int t = 0; t < 32; t++) {
    const int cell = t * STRIDE;
    wrong += values[t] != cell / 32 + cell % 32;
  }
  if (wrong > 0) {
    printf("%d of 32 outputs are wrong.\n", wrong);
    return 1;
  }
  printf("All 32 outputs match.\n");
}
