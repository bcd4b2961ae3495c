// Each thread stores its own cell. Long after that, one more store goes to a cell of an early block:
// from the last block, or from a stream that is made afterwards.
#include <cstdlib>

constexpr int kBlocks = 600, kThreads = 96;

__device__ CELL value_of(int cell) { return static_cast<CELL>(cell * 0x100000003LL); }

__global__ void fill(CELL* cells, int victim, int change) {
  const int i = blockIdx.x * kThreads + (threadIdx.x ^ SWAP);
  cells[i] = value_of(i);
  if (victim >= 0 && blockIdx.x == kBlocks - 1 && threadIdx.x == 0) {
    cells[victim] = value_of(victim) + change;
  }
}

__global__ void touch(CELL* cells, int victim, int change) {
  cells[victim] = value_of(victim) + change;
}

int main(int, char** arguments) {
  const int victim = atoi(arguments[1]), change = atoi(arguments[2]), is_later = atoi(arguments[3]);
  CELL* cells;
  cudaMalloc(&cells, kBlocks * kThreads * sizeof(CELL));
  fill<<<kBlocks, kThreads>>>(cells, is_later ? -1 : victim, change);
  if (is_later) {
    cudaStream_t beside;
    cudaStreamCreateWithFlags(&beside, cudaStreamNonBlocking);
    touch<<<1, 1, 0, beside>>>(cells, victim, change);
  }
  cudaDeviceSynchronize();
}
