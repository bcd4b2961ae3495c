// Kernels for two blocks of 64 threads, each with at most one fault.
__shared__ int stage[64];

__device__ __noinline__ int read(const int* cells, int at) { return cells[at]; }

template <bool kBarrier, bool kWarpSync, int kWriters, int kOwnCells, int kReach>
__device__ void mirror(int* out) {
  const int t = threadIdx.x;
  if (t < kWriters) stage[t] = t;
  if (kBarrier) __syncthreads();
  const int mirrored = read(stage, kReach - 1 - t);
  __syncthreads();
  stage[t] = mirrored;
  if (kWarpSync) __syncwarp();
  out[1 + blockIdx.x * kOwnCells + t] = stage[t ^ 1];
  atomicAdd(out, 1);
}

__global__ void correct(int* out) { mirror<true, true, 64, 64, 64>(out); }
__global__ void no_barrier(int* out) { mirror<false, true, 64, 64, 64>(out); }
__global__ void no_warp_sync(int* out) { mirror<true, false, 64, 64, 64>(out); }
__global__ void unwritten(int* out) { mirror<true, true, 63, 64, 64>(out); }
__global__ void overlap(int* out) { mirror<true, true, 64, 63, 64>(out); }
__global__ void overrun(int* out) { mirror<true, true, 64, 64, 65>(out); }

int main() {}
