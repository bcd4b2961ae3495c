// A copy that completes on a cuda::barrier.
#include <cuda/barrier>

#include "check.cuh"

constexpr int N = 64;

__global__ void mirror(const int *in, int *out) {
    __shared__ int stage[N];
    int t = threadIdx.x;
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
    if (t == 0) init(&arrived, N);
    __syncthreads();
    cuda::memcpy_async(&stage[t], &in[t], sizeof(int), arrived);
    arrived.arrive_and_wait();
    out[t] = stage[N - 1 - t];
}

int main() {
    int *out = fresh<int>(N);
    mirror<<<1, N>>>(counting<int>(N), out);
    show(out, N - 1);
}
