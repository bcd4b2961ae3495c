// Two grids with nothing in common, in one stream or in two.
#include <cstdio>

#define STREAMS 2
#define BLOCKS 48

const int links = 4096, hops = 2000;

// The first warp follows a chain of links, which keeps the whole block on its SM for a while.
__global__ void follow(volatile int* next, int* out) {
  int at = threadIdx.x;
  for (int k = 0; threadIdx.x < 32 && k < hops; k++) at = next[at];
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = at;
}

void run_both(int* next, int** out, cudaStream_t* st) {
  for (int i = 0; i < 2; i++) {
    auto s = st[i % STREAMS];
    follow<<<BLOCKS, 1024, 0, s>>>(
        next, out[i]);
  }
  cudaDeviceSynchronize();
}

int main() {
  int chain[links], ends[BLOCKS], *next, *out[2];
  for (int i = 0; i < links; i++) chain[i] = (i + 32) % links;

  cudaStream_t st[STREAMS];
  for (auto& stream : st) cudaStreamCreate(&stream);
  for (auto& results : out) cudaMalloc(&results, sizeof ends);
  cudaMalloc(&next, sizeof chain);
  cudaMemcpy(next, chain, sizeof chain, cudaMemcpyHostToDevice);
  run_both(next, out, st);

  int wrong = 0;
  for (int* results : out) {
    cudaMemcpy(ends, results, sizeof ends, cudaMemcpyDeviceToHost);
    for (int end : ends) wrong += end != 32 * hops % links;
  }
  printf("%d of %d blocks got the right answer.\n", 2 * BLOCKS - wrong, 2 * BLOCKS);
  return wrong > 0;
}
