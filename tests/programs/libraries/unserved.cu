// A function that the emulator does not serve, and whose buffers a GPU's trace does not know.
#include <cublas_v2.h>

#include <cstdio>

__global__ void show(const float* x) { printf("%g\n", x[0]); }

int main() {
  float *x, *y, host = 3;
  cudaMalloc(&x, sizeof host);
  cudaMalloc(&y, sizeof host);
  cudaMemcpy(y, &host, sizeof host, cudaMemcpyHostToDevice);
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSswap(blas, 1, x, 1, y, 1);
  show<<<1, 1>>>(x);
  cudaDeviceSynchronize();
}
