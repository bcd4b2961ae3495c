// Two GPUs each take half of an array.
#include <cstdio>

constexpr int HALF = 1 << 18;

__global__ void grind(float* part) {
  float& x = part[blockIdx.x * 256 + threadIdx.x];
  for (int k = 0; k < 1000; k++) x = 0.5f * x + 1;
}

int main() {
  constexpr size_t BYTES = HALF * sizeof(float);
  constexpr cudaMemcpyKind ANY = cudaMemcpyDefault;
  float *host[2], *part[2];
  for (int gpu = 0; gpu < 2; gpu++) {
    cudaSetDevice(gpu);
    cudaMalloc(&part[gpu], BYTES);
    cudaMallocHost(&host[gpu], BYTES);
    for (int i = 0; i < HALF; i++) host[gpu][i] = gpu;
  }

  for (int gpu = 0; gpu < 2; gpu++) {
    cudaSetDevice(gpu);
    float *h = host[gpu], *d = part[gpu];
    cudaMemcpyAsync(d, h, BYTES, ANY);
    grind<<<HALF / 256, 256>>>(d);
    cudaMemcpyAsync(h, d, BYTES, ANY);
    cudaDeviceSynchronize();  // each
  }
  for (int gpu = 0; gpu < 2; gpu++) {
    cudaSetDevice(gpu);
    cudaDeviceSynchronize();
  }

  int wrong = 0;
  for (int i = 0; i < HALF; i++) wrong += (host[0][i] != 2) + (host[1][i] != 2);
  printf("%d outputs are wrong.\n", wrong);
  return wrong > 0;
}
