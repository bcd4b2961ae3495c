// Many blocks, each busy for a while as its threads follow a chain of links.
#include <cstdio>

#define BLOCKS 2400
#define SHARED_KB 0

const int links = 1 << 16, hop = 4096 + 256;

__global__ void follow(
    volatile int* next, int* out) {
  int b = blockIdx.x;
  int i = b * 256 + threadIdx.x;
  int at = i % links;
  for (int k = 0; k < 24; k++)
    at = next[at];
  out[i] = at;
}

int main() {
  const int n = BLOCKS * 256;
  static int chain[links], ends[n];
  for (int i = 0; i < links; i++) chain[i] = (i + hop) % links;

  int *next, *out;
  cudaMalloc(&next, sizeof chain);
  cudaMalloc(&out, sizeof ends);
  cudaMemcpy(next, chain, sizeof chain, cudaMemcpyHostToDevice);
  // A block holds its shared memory whether it uses it or not.
  follow<<<BLOCKS, 256, SHARED_KB * 1024>>>(next, out);
  cudaMemcpy(ends, out, sizeof ends, cudaMemcpyDeviceToHost);
  cudaFree(next);
  cudaFree(out);

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += ends[i] != (i + 24 * hop) % links;
  printf("%d of %d threads got the right answer.\n", n - wrong, n);
  return wrong > 0;
}
