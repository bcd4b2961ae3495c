// Refused launches, and then one kernel that uses every kind of bad address.
__global__ void idle() {}

__global__ void stray(int *cells, int *host, int *freed, int *out) {
    extern __shared__ int stage[];
    const int t = threadIdx.x;
    cells[t + 1] = t;  // expect: out-of-bounds
    stage[t] = t;  // expect: out-of-bounds
    int sum = host[t];  // expect: out-of-bounds
    sum += freed[t];  // expect: out-of-bounds
    sum += *reinterpret_cast<int *>(reinterpret_cast<char *>(out + 32) + 2);  // expect: misaligned
    out[t] = sum;
}

int main() {
    int *cells, *freed, *out, host[32] = {};
    cudaMalloc(&cells, 32 * sizeof(int));
    cudaMalloc(&freed, 32 * sizeof(int));
    cudaMalloc(&out, 64 * sizeof(int));
    cudaFree(freed);
    idle<<<0, 32>>>();  // expect: launch-error
    idle<<<1, dim3(1, 1, 128)>>>();  // expect: launch-error
    idle<<<dim3(1, 70000), 32>>>();  // expect: launch-error
    idle<<<1, 32, 100000>>>();  // expect: launch-error
    stray<<<1, 32, 32>>>(cells, host, freed, out);
    cudaDeviceSynchronize();
}
