// One warp multiplies a 16 x 16 piece of a tile in shared memory by a matrix of ones.
#include <cuda_fp16.h>

#include <cstdio>

#include "tensor-cores.cuh"

#define SWIZZLE 0

__global__ void multiply(float4* out) {
  // A chunk is 8 halves: 4 banks.
  __shared__ uint4 tile[16][8];
  int lane = threadIdx.x;
  int row = lane % 16;
  int chunk = lane / 16;
#if SWIZZLE
  chunk ^= row % 8;
#endif
  tile[row][chunk] = eight_of(row);
  __syncwarp();
  uint4 a, b = eight_of(1);
  LDMATRIX(a, &tile[row][chunk]);
  float4 c = {};
  MMA(c, a, b);
  out[lane] = c;
}

int main() {
  float4 sums[32], *out;
  cudaMalloc(&out, sizeof sums);
  multiply<<<1, 32>>>(out);
  cudaMemcpy(sums, out, sizeof sums, cudaMemcpyDeviceToHost);

  // A lane holds two sums of row lane / 4, and two of the row eight below.
  int wrong = 0;
  for (int lane = 0; lane < 32; lane++) {
    const float upper = 16 * (lane / 4), lower = upper + 16 * 8;
    const float4 own = sums[lane];
    wrong += (own.x != upper) + (own.y != upper) + (own.z != lower) + (own.w != lower);
  }
  printf("%d of 128 sums match.\n", 128 - wrong);
  return wrong > 0;
}
