// The mistakes of a first course, one in each kernel.
__global__ void missingSecondBarrier(const int *in, int *out, int rounds) {
    __shared__ int tile[64];
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        tile[threadIdx.x] = in[round + threadIdx.x];  // expect: shared-race
        __syncthreads();
        sum += tile[63 - threadIdx.x];  // expect: shared-race
    }
    out[threadIdx.x] = sum;
}

__global__ void trustsLockstep(const int *in, int *out) {
    __shared__ volatile int part[64];
    const int t = threadIdx.x;
    part[t] = in[t];
    __syncthreads();
    if (t < 32)
        for (int gap = 32; gap > 0; gap /= 2) part[t] += part[t + gap];  // expect: shared-race
    if (t == 0) *out = part[0];
}

__global__ void wideReadOfNarrowWrites(int *out) {
    __shared__ __align__(4) unsigned char bytes[128];
    bytes[threadIdx.x] = threadIdx.x;  // expect: shared-race
    out[threadIdx.x] = reinterpret_cast<volatile int *>(bytes)[threadIdx.x / 4];  // expect: shared-race
}

__global__ void binsNotCleared(int *out) {
    __shared__ int bins[8];
    atomicAdd(&bins[threadIdx.x % 8], 1);  // expect: uninitialized-read
    __syncthreads();
    if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void clearedWithoutBarrier(int *out) {
    __shared__ int bins[8];
    if (threadIdx.x < 8) bins[threadIdx.x] = 0;  // expect: shared-race
    atomicAdd(&bins[threadIdx.x % 8], 1);  // expect: shared-race
    __syncthreads();
    if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void accumulatesIntoFreshMemory(int *sums) {
    sums[threadIdx.x] += 1;  // expect: uninitialized-read
}

__global__ void shufflesFromExitedLanes(const int *in, int *out, int n) {
    if (threadIdx.x >= n) return;
    int sum = in[threadIdx.x] + 1;
    for (int gap = 16; gap > 0; gap /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, gap);  // expect: bad-warp-mask
    if (threadIdx.x == 0) *out = sum;
}

__global__ void fullMaskInBranch(const int *in, int *out) {
    int value = in[threadIdx.x];
    if (threadIdx.x < 16)
        value += __shfl_xor_sync(0xffffffff, value, 1);  // expect: bad-warp-mask
    out[threadIdx.x] = value;
}

__global__ void barrierOnEachSide(int *out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        __syncthreads();  // expect: barrier-divergence
        atomicAdd(&out[64], 1);
    } else {
        atomicAdd(&out[65], 1);
        __syncthreads();  // expect: barrier-divergence
        out[threadIdx.x] = 2;
    }
}

int main() {
    int *in, *out, *fresh;
    cudaMalloc(&in, 128 * sizeof(int));
    cudaMalloc(&out, 128 * sizeof(int));
    cudaMalloc(&fresh, 128 * sizeof(int));
    cudaMemset(in, 0, 128 * sizeof(int));
    cudaMemset(out, 0, 128 * sizeof(int));
    missingSecondBarrier<<<1, 64>>>(in, out, 3);
    trustsLockstep<<<1, 64>>>(in, out);
    wideReadOfNarrowWrites<<<1, 128>>>(out);
    binsNotCleared<<<1, 64>>>(out);
    clearedWithoutBarrier<<<1, 64>>>(out);
    accumulatesIntoFreshMemory<<<1, 32>>>(fresh);
    shufflesFromExitedLanes<<<1, 32>>>(in, out, 20);
    fullMaskInBranch<<<1, 32>>>(in, out);
    barrierOnEachSide<<<1, 64>>>(out);
    return cudaDeviceSynchronize();
}
