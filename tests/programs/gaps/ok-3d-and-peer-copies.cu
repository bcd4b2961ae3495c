// Allocations that only a 3D copy and a peer copy fill.
#include "check.cuh"

__global__ void twice(int *cells) { cells[threadIdx.x] *= 2; }

int main() {
    const size_t row = 32 * sizeof(int);
    int *first = fresh<int>(32);
    cudaMemcpy3DParms copy{};
    copy.srcPtr = make_cudaPitchedPtr(counting<int>(32), row, row, 1);
    copy.dstPtr = make_cudaPitchedPtr(first, row, row, 1);
    copy.extent = make_cudaExtent(row, 1, 1);
    copy.kind = cudaMemcpyDeviceToDevice;
    cudaMemcpy3D(&copy);
    twice<<<1, 32>>>(first);
    int *second = fresh<int>(32);
    cudaMemcpyPeer(second, 0, first, 0, row);
    twice<<<1, 32>>>(second);
    show(second + 5, 20);
}
