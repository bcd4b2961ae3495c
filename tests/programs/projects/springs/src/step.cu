#include "forces.cuh"

static __device__ float start = 1;

__global__ void advance(float* forces) {
  __shared__ float places[BODIES];
  places[threadIdx.x] = twice(start * threadIdx.x);
  __syncthreads();
  forces[threadIdx.x] = pull(places, threadIdx.x);
}

int step(float* forces) {
  advance<<<1, BODIES>>>(forces);
  int count = 0;
  cudaMemcpyFromSymbol(&count, pulls, sizeof count);
  return count;
}
