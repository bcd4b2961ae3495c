// A timing loop in which the argument chooses what happens between the launches.
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kCount = 1 << 18, kThreads = 256;
__constant__ int offset;

__global__ void add(const int* x, int* z) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  z[i] = x[i] + offset;
}

__global__ void total(const int* z, unsigned* sums) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i % 64 == 0) atomicAdd(&sums[z[i] % 4], z[i]);
}

__global__ void bump(int* x) { ++x[blockIdx.x * blockDim.x + threadIdx.x]; }

int main(int, char** words) {
  int *x, *z, *pinned;
  unsigned *sums, got[4];
  cudaMalloc(&x, kCount * sizeof(int));
  cudaMalloc(&z, kCount * sizeof(int));
  cudaMalloc(&sums, sizeof got);
  cudaMallocHost(&pinned, kCount * sizeof(int));
  for (int i = 0; i < kCount; ++i) pinned[i] = i / 64;
  cudaMemcpy(x, pinned, kCount * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(sums, 0, sizeof got);
  int* input = x;
  for (int round = 0; words[1][round] != 0; ++round) {
    add<<<kCount / kThreads, kThreads>>>(input, z);
    total<<<kCount / kThreads, kThreads>>>(z, sums);
    const char deed = words[1][round];
    if (deed == 'b') bump<<<1, kThreads>>>(x);
    if (deed == 'B') bump<<<kCount / kThreads, kThreads>>>(x);
    if (deed == 'c') cudaMemcpyToSymbol(offset, &round, sizeof round);
    if (deed == 's') cudaMemset(sums, 0, sizeof got);
    if (deed == 'x') cudaMemset(x, 0, 1024);
    if (deed == 'z') cudaMemset(z, 0, 1024);
    if (deed == 'p') {
      cudaDeviceSynchronize();
      ++(input = pinned)[0];
    }
    if (deed == '!') {
      cudaStream_t other;
      cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
      cudaMemsetAsync(z, 0, 1024, other);
    }
  }
  cudaMemcpy(got, sums, sizeof got, cudaMemcpyDeviceToHost);
  printf("%u %u %u %u\n", got[0], got[1], got[2], got[3]);
}
