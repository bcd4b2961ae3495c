#define SCALE 1

__constant__ int offset;

static __global__ void step(int* values) {
  __shared__ int tile[TILE];
  tile[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = SCALE * tile[TILE - 1 - threadIdx.x] + offset;
}

void mirror(int* values) {
  const int lower = -100;
  cudaMemcpyToSymbol(offset, &lower, sizeof lower);
  step<<<1, TILE>>>(values);
}
