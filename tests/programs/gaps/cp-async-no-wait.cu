// A barrier does not wait for an asynchronous copy.
#include "check.cuh"

constexpr int N = 64;

__global__ void mirror(const int *in, int *out) {
    __shared__ int stage[N];
    int t = threadIdx.x;
    unsigned to = __cvta_generic_to_shared(&stage[t]);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(in + t) : "memory");  // expect: shared-race
    __syncthreads();
    out[t] = stage[N - 1 - t];  // expect: shared-race
}

int main() {
    int *out = fresh<int>(N);
    mirror<<<1, N>>>(counting<int>(N), out);
    show(out, N - 1);
}
