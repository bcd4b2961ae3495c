// A surface fills an array, a texture reads it, and a copy from it fills an allocation.
#include "check.cuh"

constexpr int N = 32;

__global__ void paint(cudaSurfaceObject_t surface) {
    surf2Dwrite(float(threadIdx.x), surface, threadIdx.x * sizeof(float), 0);
}

__global__ void add(cudaTextureObject_t texture, float *cells) {
    cells[threadIdx.x] += tex2D<float>(texture, threadIdx.x + 0.5f, 0.5f);
}

int main() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource{cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, N, 1, cudaArraySurfaceLoadStore);
    cudaTextureDesc sampling{};
    cudaSurfaceObject_t surface;
    cudaTextureObject_t texture;
    cudaCreateSurfaceObject(&surface, &resource);
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);

    float *cells = fresh<float>(N);
    const size_t row = N * sizeof(float);
    paint<<<1, N>>>(surface);
    cudaMemcpy2DFromArray(cells, row, resource.res.array.array, 0, 0, row, 1, cudaMemcpyDeviceToDevice);
    add<<<1, N>>>(texture, cells);
    show(cells + 7, 14);
}
