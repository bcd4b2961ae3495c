// 100,000 correct blocks, but for the fault that the first argument names in the block that the
// second does.
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int kBlocks = 100000, kThreads = 64, kCount = kBlocks * kThreads;

enum Fault { kNone, kBarrier, kLanes, kBlocksRace, kShared, kGlobal, kOverrun, kWild };
constexpr const char* kNames[] = {"none",   "barrier", "lanes",   "blocks",
                                  "shared", "global",  "overrun", "wild"};

__global__ void fill(int* in, Fault fault, int bad) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (fault != kGlobal || i != bad * kThreads + 5) in[i] = i % 10;
}

__device__ __noinline__ int read(const int* cells, int at) { return cells[at]; }

__global__ void mirror(const int* in, int* out, int* total, Fault fault, int bad) {
  __shared__ int stage[kThreads];
  if (blockIdx.x != bad) fault = kNone;
  const int t = threadIdx.x, i = blockIdx.x * kThreads + t;
  const int value = in[i];
  if (fault != kShared || t != 3) stage[t] = value;
  if (fault != kBarrier) __syncthreads();
  const int mirrored = read(stage, kThreads - 1 - t);
  __syncthreads();
  stage[t] = mirrored;
  if (fault != kLanes) __syncwarp();
  const int beside = stage[t ^ 1];
  const long away = fault == kWild ? 1L << 36 : fault == kOverrun ? kCount - i : 0;
  out[i + (t == 9 ? away : 0)] = beside;
  if (fault == kBlocksRace && t == 0) out[i / 2] = -1;
  if (t == 0) atomicAdd(total, beside);
}

int main(int, char** argv) {
  int fault = 0;
  while (std::strcmp(argv[1], kNames[fault]) != 0) ++fault;
  const int bad = std::atoi(argv[2]);
  int *in, *out, *total, got = 0;
  cudaMalloc(&in, kCount * sizeof(int));
  cudaMalloc(&out, kCount * sizeof(int));
  cudaMalloc(&total, sizeof got);
  cudaMemset(total, 0, sizeof got);
  fill<<<kBlocks, kThreads>>>(in, Fault(fault), bad);
  mirror<<<kBlocks, kThreads>>>(in, out, total, Fault(fault), bad);
  const cudaError_t status = cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost);
  std::printf("%d\n", got);
  return status != cudaSuccess;
}
