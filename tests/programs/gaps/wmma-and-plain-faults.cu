// Faults that a matrix store cannot explain: a missing barrier beside it, and memory that is
// allocated only afterwards.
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

__global__ void product(float *out, float *mirrored) {
    __shared__ float stage[64];
    int t = threadIdx.x;
    if (t < 32) multiplyOnes(out);
    stage[t] = t;  // expect: shared-race
    mirrored[t] = stage[63 - t];  // expect: shared-race
}

__global__ void twice(float *cells) { cells[threadIdx.x] *= 2; }  // expect: uninitialized-read

int main() {
    float *out = fresh<float>(256);
    product<<<1, 64>>>(out, fresh<float>(64));
    twice<<<1, 32>>>(fresh<float>(32));
    show(out + 77, 16);
}
