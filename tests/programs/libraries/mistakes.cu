// Checks a kernel's matrix against cuBLAS. Its argument names a mistake to make; with none it is
// correct.
#include <cublas_v2.h>

#include <cstdio>
#include <string>

constexpr int kRows = 8, kColumns = 4;

__global__ void fill(float* a) { a[threadIdx.x] = threadIdx.x; }

int main(int count, char** arguments) {
  const std::string mistake = count > 1 ? arguments[1] : "";
  float *a, *c, host[kRows * kRows] = {};
  cudaMalloc(&a, sizeof(float) * kRows * kColumns);
  cudaMalloc(&c, sizeof host);
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSetStream(blas, mistake == "stream" ? second : first);

  fill<<<1, kRows * kColumns, 0, first>>>(a);
  const float alpha = 1, beta = mistake == "beta" ? 1 : 0;
  const int lda = mistake == "narrow" ? kColumns : mistake == "wide" ? kRows + 1 : kRows;
  const float* b = mistake == "host" ? host : a;
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, kRows, kRows, kColumns, &alpha, a, lda, b, kRows, &beta, c, kRows);
  cudaMemcpy(host, c, sizeof host, cudaMemcpyDeviceToHost);
  std::printf("%g\n", host[1]);
}
