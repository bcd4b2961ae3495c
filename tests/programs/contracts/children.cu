// Child grids that nothing orders, with their parent and with each other.
__device__ int cells[4], seen[4];

__global__ void read_first() { seen[0] = cells[0]; }  // expect: global-race
__global__ void count() { cells[1] += 1; }  // expect: global-race
__global__ void read_third() { seen[2] = cells[2]; }

__global__ void writes_after_launching() {
  read_first<<<1, 1>>>();
  cells[0] = 1;  // expect: global-race
}

__global__ void each_block_launches() { count<<<1, 1>>>(); }

// The twin: a tail launch follows all of its parent.
__global__ void writes_before_its_tail() {
  read_third<<<1, 1, 0, cudaStreamTailLaunch>>>();
  cells[2] = 1;
}

int main() {
  writes_after_launching<<<1, 1>>>();
  each_block_launches<<<2, 1>>>();
  writes_before_its_tail<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
