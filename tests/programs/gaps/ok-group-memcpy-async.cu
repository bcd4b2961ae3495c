// A block copies together, and waits together.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

#include "check.cuh"

constexpr int N = 64;

__global__ void mirror(const int *in, int *out) {
    __shared__ int stage[N];
    int t = threadIdx.x;
    auto block = cooperative_groups::this_thread_block();
    cooperative_groups::memcpy_async(block, stage, in, sizeof stage);
    cooperative_groups::wait(block);
    out[t] = stage[N - 1 - t];
}

int main() {
    int *out = fresh<int>(N);
    mirror<<<1, N>>>(counting<int>(N), out);
    show(out, N - 1);
}
