#include <cstdio>

#include "size.h"
#include "support.h"

#define SCALE 1

void mirror(int* values);

// kernel.cu has others of these names.
__constant__ int offset = 100;
static __global__ void step(int* values) { values[threadIdx.x] = SCALE * threadIdx.x + offset; }

int main() {
  int host[SIZE], *values;
  cudaMalloc(&values, sizeof host);
  step<<<1, SIZE>>>(values);
  mirror(values);
  cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
  printf(GREETING " %d\n", total(host, SIZE));
}
