// The flag only ever gets a constant, so the optimiser drops it, and the race with it.
__global__ void announce(int *out) {
    __shared__ int ready;
    if (threadIdx.x == 0) ready = 1;  // expect: shared-race
    out[threadIdx.x] = ready;  // expect: shared-race
}

int main() {
    int *out;
    cudaMalloc(&out, 64 * sizeof(int));
    announce<<<1, 64>>>(out);
    return cudaDeviceSynchronize();
}
