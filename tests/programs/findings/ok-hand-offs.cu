// Correct ways to pass data between threads without a barrier between them.
#include <cstdio>

constexpr int kBlocks = 6, kThreads = 64;

__device__ int mutex = 0;
__device__ unsigned tickets = 0;

__global__ void lockPerBlock(int *total) {
    if (threadIdx.x != 0) return;
    while (atomicCAS(&mutex, 0, 1) != 0) {}
    __threadfence();
    *total = *total + 1;
    __threadfence();
    atomicExch(&mutex, 0);
}

__global__ void lockPerThread(volatile int *total) {
    while (atomicCAS(&mutex, 0, 1) != 0) {}
    __threadfence();
    *total = *total + 1;
    __threadfence();
    atomicExch(&mutex, 0);
}

__global__ void lockInSharedMemory(int *out) {
    __shared__ int lock, sum;
    if (threadIdx.x == 0) lock = sum = 0;
    __syncthreads();
    for (bool done = threadIdx.x % 8 != 0; !done;) {
        if (atomicCAS(&lock, 0, 1) == 0) {
            __threadfence_block();
            sum += 1;
            __threadfence_block();
            atomicExch(&lock, 0);
            done = true;
        }
    }
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

__global__ void lastBlockSums(volatile int *partial, int *total) {
    __shared__ bool isLast;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = blockIdx.x;
        __threadfence();
        isLast = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (!isLast) return;
    if (threadIdx.x < gridDim.x) atomicAdd(total, partial[threadIdx.x]);
    if (threadIdx.x == 0) tickets = 0;
}

__global__ void fenceAndFlag(int *data, volatile int *flag, int *out) {
    if (blockIdx.x == 1) {
        data[threadIdx.x] = threadIdx.x;
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0) *flag = 1;
    } else {
        if (threadIdx.x == 0)
            while (*flag == 0) {}
        __syncthreads();
        __threadfence();
        out[threadIdx.x] = data[blockDim.x - 1 - threadIdx.x];
    }
}

__global__ void chainOfBlocks(int *sums, int *turn) {
    if (threadIdx.x != 0) return;
    while (atomicAdd(turn, 0) != blockIdx.x) {}
    __threadfence();
    sums[blockIdx.x] = blockIdx.x == 0 ? 1 : sums[blockIdx.x - 1] + 1;
    __threadfence();
    atomicAdd(turn, 1);
}

__global__ void compareAndSwapLoop(int *product) {
    int old = *product, assumed;
    do {
        assumed = old;
        old = atomicCAS(product, assumed, assumed + 3);
    } while (old != assumed);
}

int *zeros() {
    int *cells;
    cudaMalloc(&cells, kThreads * sizeof(int));
    cudaMemset(cells, 0, kThreads * sizeof(int));
    return cells;
}

int *fresh() {
    int *cells;
    cudaMalloc(&cells, kThreads * sizeof(int));
    return cells;
}

int main() {
    int *total = zeros();
    lockPerBlock<<<kBlocks, kThreads>>>(total);
    lockPerThread<<<2, 34>>>(total);
    lockInSharedMemory<<<2, kThreads>>>(fresh());
    lastBlockSums<<<kBlocks, kThreads>>>(fresh(), total);
    fenceAndFlag<<<2, kThreads>>>(fresh(), zeros(), fresh());
    chainOfBlocks<<<kBlocks, 32>>>(fresh(), zeros());
    compareAndSwapLoop<<<2, 8>>>(total);
    int got = 0;
    cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost);
    printf("got %d\n", got);
    return got != 6 + 68 + 15 + 48;
}
