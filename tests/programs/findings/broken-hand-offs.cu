// Locks, flags and counters, each with one piece missing.
__device__ int mutex = 0;
__device__ unsigned tickets = 0;

__global__ void lockWithoutFence(volatile int *total) {
    while (atomicCAS(&mutex, 0, 1) != 0) {}
    *total = *total + 1;  // expect: global-race
    atomicExch(&mutex, 0);
}

__global__ void readOutsideLock(int *total, int *out) {
    out[blockIdx.x] = *total;  // expect: global-race
    __threadfence();
    while (atomicCAS(&mutex, 0, 1) != 0) {}
    __threadfence();
    *total = blockIdx.x;  // expect: global-race
    __threadfence();
    atomicExch(&mutex, 0);
}

__global__ void flagBeforeData(int *data, volatile int *flag, int *out) {
    if (blockIdx.x == 0) {
        __threadfence();
        *flag = 1;
        *data = 7;  // expect: global-race
    } else {
        while (*flag == 0) {}
        __threadfence();
        *out = *data;  // expect: global-race
    }
}

__global__ void blockFenceAcrossBlocks(volatile int *partial, int *out) {
    partial[blockIdx.x] = 1;  // expect: global-race
    __threadfence_block();
    if (atomicAdd(&tickets, 1) != gridDim.x - 1) return;
    int sum = 0;
    for (int i = 0; i < gridDim.x; i++) sum += partial[i];  // expect: global-race
    *out = sum;
}

__global__ void plainCounter(int *count) {
    *count += 1;  // expect: global-race
}

__global__ void plainCounterPerBlock(int *count) {
    if (threadIdx.x == 0) *count += 1;  // expect: global-race
}

__global__ void everyoneRaisesTheFlag(int *found) {
    *found = 1;  // expect: same-value-race
}

int *zeros() {
    int *cells;
    cudaMalloc(&cells, 64 * sizeof(int));
    cudaMemset(cells, 0, 64 * sizeof(int));
    return cells;
}

int main() {
    lockWithoutFence<<<3, 1>>>(zeros());
    readOutsideLock<<<3, 1>>>(zeros(), zeros());
    flagBeforeData<<<2, 1>>>(zeros(), zeros(), zeros());
    blockFenceAcrossBlocks<<<4, 1>>>(zeros(), zeros());
    plainCounter<<<2, 64>>>(zeros());
    plainCounterPerBlock<<<4, 32>>>(zeros());
    everyoneRaisesTheFlag<<<2, 64>>>(zeros());
    return cudaDeviceSynchronize();
}
