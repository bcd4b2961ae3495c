// The barrier is left out of a build for sm_80 or later.
#include "check.cuh"

constexpr int N = 64;

__global__ void mirror(const int *in, int *out) {
    __shared__ int stage[N];
    int t = threadIdx.x;
    stage[t] = in[t];  // expect: shared-race
#if __CUDA_ARCH__ < 800
    __syncthreads();
#endif
    out[t] = stage[N - 1 - t];  // expect: shared-race
}

int main() {
    int *out = fresh<int>(N);
    mirror<<<1, N>>>(counting<int>(N), out);
    show(out, N - 1);
}
