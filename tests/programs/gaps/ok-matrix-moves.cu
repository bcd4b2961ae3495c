// A matrix goes through shared memory by stmatrix and ldmatrix, in a build for sm_90a.
#include "check.cuh"

__global__ void roundTrip(unsigned *out) {
    __shared__ __align__(16) unsigned tile[32];
    unsigned t = threadIdx.x, back, row = __cvta_generic_to_shared(&tile[t % 8 * 4]);
    asm volatile("wgmma.fence.sync.aligned;");
    if (t >= 32) return;
    asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(row), "r"(t) : "memory");
    __syncwarp();
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(back) : "r"(row));
    out[t] = back + tile[t];
}

int main() {
    unsigned *out = fresh<unsigned>(32);
    roundTrip<<<1, 128>>>(out);
    show(out + 9, 18);
}
