// A product goes from tensor cores to a shared tile, which every lane then reads.
#include <mma.h>

#include "check.cuh"
using namespace nvcuda;

__device__ void multiplyOnes(float *result) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
    wmma::fill_fragment(a, __float2half(1.f));
    wmma::fill_fragment(b, __float2half(1.f));
    wmma::fill_fragment(c, 0.f);
    wmma::mma_sync(c, a, b, c);
    wmma::store_matrix_sync(result, c, 16, wmma::mem_row_major);
}

__global__ void product(float *out) {
    __shared__ __align__(32) float tile[256];
    multiplyOnes(tile);
    __syncwarp();
    for (int i = threadIdx.x; i < 256; i += 32) out[i] = tile[i];
}

int main() {
    float *out = fresh<float>(256);
    product<<<1, 32>>>(out);
    show(out + 77, 16);
}
