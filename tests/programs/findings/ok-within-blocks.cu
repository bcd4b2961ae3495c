// Correct kernels that look suspicious: narrow and wide accesses, warp functions, early returns.
#include <cstdio>

struct Padded {
    char tag;
    double value;
};

__global__ void neighbouringBytes(int *out) {
    __shared__ __align__(4) unsigned char bytes[128];
    bytes[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x < 32) out[threadIdx.x] = reinterpret_cast<int *>(bytes)[threadIdx.x];
}

__global__ void vectors(const float4 *in, float *out) {
    __shared__ float4 stage[32];
    stage[threadIdx.x] = in[threadIdx.x];
    __syncwarp();
    out[threadIdx.x] = reinterpret_cast<float *>(stage)[127 - threadIdx.x];
}

__global__ void paddedStructs(Padded *out) {
    __shared__ Padded stage[32];
    stage[threadIdx.x].tag = 'a';
    stage[threadIdx.x].value = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = stage[31 - threadIdx.x];
}

__global__ void warpReduction(const int *in, int *out) {
    __shared__ int part[64];
    const int t = threadIdx.x;
    part[t] = in[t];
    __syncthreads();
    if (t >= 32) return;
    for (int gap = 32; gap > 0; gap /= 2) {
        const int sum = part[t] + part[t + gap];
        __syncwarp();
        part[t] = sum;
        __syncwarp();
    }
    if (t == 0) *out = part[0];
}

__global__ void syncInBothBranches(int *out) {
    __shared__ int cells[32];
    const int t = threadIdx.x;
    if (t % 2 == 0) {
        cells[t] = out[t];
        __syncwarp();
        out[t] = cells[t + 1];
    } else {
        cells[t] = t * t;
        __syncwarp();
        atomicAdd(&out[t], cells[t - 1]);
    }
}

__global__ void halfWarpShuffles(const int *in, int *out) {
    int sum = in[threadIdx.x];
    if (threadIdx.x < 16) {
        for (int gap = 8; gap > 0; gap /= 2) sum += __shfl_down_sync(0xffff, sum, gap);
    }
    if (threadIdx.x == 0) *out = sum;
}

__global__ void voteAfterReturn(const int *in, int *out, int n) {
    if (threadIdx.x >= n) return;
    const unsigned votes = __ballot_sync(0xffffffff, in[threadIdx.x] == 0);
    if (threadIdx.x == 0) *out = votes;
}

__global__ void guardedShuffles(const int *in, int *out, int n) {
    const int t = threadIdx.x;
    const unsigned mask = __ballot_sync(0xffffffff, t < n);
    if (t >= n) return;
    int sum = in[t] + 1;
    for (int gap = 16; gap > 0; gap /= 2) {
        const int other = __shfl_down_sync(mask, sum, gap);
        if (t + gap < n) sum += other;
    }
    if (t == 0) *out = sum;
}

__global__ void histogram(const int *in, int *out) {
    extern __shared__ int bins[];
    if (threadIdx.x < 8) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[(in[threadIdx.x] + threadIdx.x) % 8], 1);
    __syncthreads();
    if (threadIdx.x < 8) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

__global__ void throughGlobalMemory(int *cells, int *out) {
    cells[threadIdx.x] = threadIdx.x;
    if (__syncthreads_or(threadIdx.x == 3)) out[threadIdx.x] = cells[63 - threadIdx.x];
}

template <typename T>
T *zeros() {
    T *cells;
    cudaMalloc(&cells, 128 * sizeof(T));
    cudaMemset(cells, 0, 128 * sizeof(T));
    return cells;
}

int main() {
    int *in = zeros<int>(), *out = zeros<int>();
    neighbouringBytes<<<1, 128>>>(out);
    vectors<<<1, 32>>>(zeros<float4>(), zeros<float>());
    paddedStructs<<<1, 32>>>(zeros<Padded>());
    warpReduction<<<1, 64>>>(in, out);
    syncInBothBranches<<<1, 32>>>(out);
    halfWarpShuffles<<<1, 32>>>(in, out);
    voteAfterReturn<<<1, 32>>>(in, out, 20);
    guardedShuffles<<<1, 32>>>(in, out, 11);
    histogram<<<3, 64, 8 * sizeof(int)>>>(in, out);
    throughGlobalMemory<<<1, 64>>>(zeros<int>(), out);
    return cudaDeviceSynchronize();
}
