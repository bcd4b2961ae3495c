// Blocks that add to totals and never look at them. With FENCE they must share one core.
#include <cstdio>
#include <vector>

constexpr int kBlocks = 600, kThreads = 64, kBins = 7;

struct Totals {
  int bins[kBins], largest;
  float sum;
};

__global__ void count(Totals* totals, int* own) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  // A cell of the block's own, which stores and atomics use in turn.
  if (threadIdx.x == 0) own[blockIdx.x] = 1000;
  __syncthreads();
  atomicAdd(&own[blockIdx.x], 1);
  __syncthreads();
  if (threadIdx.x == 0) own[blockIdx.x] *= 2;
#ifdef FENCE
  __threadfence();
#endif
  if (blockIdx.x % 5 == 4) return;
  atomicAdd(&totals->bins[i % kBins], 1);
  atomicMax(&totals->largest, i * 37 % 10007);
  atomicAdd(&totals->sum, STEP);
#ifdef PEEK
  if (i == 20000) own[blockIdx.x] = totals->bins[0];
#endif
}

int main() {
  Totals *totals, got;
  int* own;
  cudaMalloc(&totals, sizeof got);
  cudaMalloc(&own, kBlocks * sizeof(int));
  cudaMemset(totals, 0, sizeof got);
  count<<<kBlocks, kThreads>>>(totals, own);
  std::vector<int> owns(kBlocks);
  cudaMemcpy(&got, totals, sizeof got, cudaMemcpyDeviceToHost);
  cudaMemcpy(owns.data(), own, kBlocks * sizeof(int), cudaMemcpyDeviceToHost);
  long all = 0;
  for (const int each : owns) all += each;
  std::printf("%d %d %a %ld\n", got.bins[3], got.largest, got.sum, all);
}
