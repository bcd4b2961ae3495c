// An mbarrier stands between the write and the read.
#include "check.cuh"

constexpr int N = 64;

__global__ void mirror(const int *in, int *out) {
    __shared__ int stage[N];
    int t = threadIdx.x;
    __shared__ unsigned long long barrier;
    unsigned at = __cvta_generic_to_shared(&barrier);
    if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(at), "r"(N));
    __syncthreads();
    stage[t] = in[t];
    unsigned long long phase;
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(phase) : "r"(at) : "memory");
    for (int done = 0; !done;) {
        asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }" : "=r"(done) : "r"(at), "l"(phase) : "memory");
    }
    out[t] = stage[N - 1 - t];
}

int main() {
    int *out = fresh<int>(N);
    mirror<<<1, N>>>(counting<int>(N), out);
    show(out, N - 1);
}
