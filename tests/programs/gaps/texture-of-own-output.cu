// A kernel writes the memory that it reads through a texture.
#include "check.cuh"

constexpr int N = 64;

__global__ void mirror(cudaTextureObject_t texture, int *cells) {
    cells[threadIdx.x] = tex1Dfetch<int>(texture, N - 1 - threadIdx.x);  // expect: global-race
}

int main() {
    int *cells = counting<int>(N);
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {cells, cudaCreateChannelDesc<int>(), N * sizeof(int)};
    cudaTextureDesc sampling{};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    mirror<<<1, N>>>(texture, cells);
    show(cells, N - 1);
}
