// Each routine that is served, with padding, increments and transposes. The numbers are small
// integers, so every order of summing gives the same digits.
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <vector>

constexpr int kCount = 96;
constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;

template <typename Number>
Number* filled(int seed) {
  std::vector<Number> host;
  for (int at = 0; at < kCount; ++at) host.push_back(Number(float((at * at + seed * at + seed) % 7 - 3)));
  Number* device;
  cudaMalloc(&device, sizeof(Number) * kCount);
  cublasSetVector(kCount, sizeof(Number), host.data(), 1, device, 1);
  return device;
}

template <typename Number>
void show(const char* name, cublasStatus_t status, const Number* device) {
  std::vector<Number> host(kCount);
  cublasGetVector(kCount, sizeof(Number), device, 1, host.data(), 1);
  double sum = 0;
  for (int at = 0; at < kCount; ++at) sum += float(host[at]) * (at * 37 % 101 + 1);
  std::printf("%s: %s %g\n", name, cublasGetStatusName(status), sum);
}

void vectors(cublasHandle_t blas) {
  float *x = filled<float>(1), *y = filled<float>(2), two = 2, number = 0;
  double *u = filled<double>(3), *v = filled<double>(4), three = 3, wide = 0;
  show("axpy", cublasSaxpy(blas, 20, &two, x, 3, y, -2), y);
  show("scal", cublasDscal(blas, 11, &three, u, 4), u);
  show("copy", cublasDcopy(blas, 9, u, -1, v, 5), v);
  int largest = 0;
  cublasIsamax(blas, 30, y + 1, 1, &largest);
  cublasSdot(blas, 30, x, 2, y, -3, &number);
  cublasDnrm2(blas, 40, v, 2, &wide);
  std::printf("iamax %d, dot %g, nrm2 %.9f\n", largest, number, wide);
  cublasSasum(blas, kCount, x, 1, &number);
  std::printf("asum %g\n", number);

  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  cublasSdot(blas, 10, x, 1, x + 1, 1, x + 90);
  show("scalars on the device", cublasSaxpy(blas, 50, x + 90, x, 1, y, 1), y);
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST);

  float corner[12] = {};
  cublasGetMatrix(2, 3, sizeof(float), y, 7, corner, 4);
  show("matrix copies", cublasSetMatrix(3, 3, sizeof(float), corner, 4, x, 5), x);
}

void matrices(cublasHandle_t blas) {
  float *a = filled<float>(1), *b = filled<float>(2), *c = filled<float>(3), two = 2, minus = -1, zero = 0;
  double *p = filled<double>(4), *q = filled<double>(5), *r = filled<double>(6), one = 1, three = 3;
  show("gemv", cublasSgemv(blas, N, 5, 4, &two, a, 6, b, 2, &minus, c, 1), c);
  show("gemv T", cublasDgemv(blas, T, 5, 4, &three, p, 7, q, -1, &one, r, 3), r);
  show("geam", cublasSgeam(blas, T, N, 5, 3, &two, a, 4, &minus, b, 6, c, 7), c);
  show("geam of one", cublasSgeam(blas, T, N, 4, 6, &two, a, 6, &zero, nullptr, 4, c, 4), c);
  show("gemm", cublasSgemm(blas, N, T, 5, 3, 4, &two, a, 6, b, 4, &minus, c, 7), c);
  show("gemm D", cublasDgemm(blas, T, N, 3, 6, 5, &three, p, 5, q, 8, &one, r, 3), r);
  show("batched", cublasSgemmStridedBatched(blas, N, N, 3, 4, 2, &two, a, 4, 10, b, 2, 0, &minus, c, 5, 24, 4), c);
}

void narrow_types(cublasHandle_t blas) {
  __half *a = filled<__half>(1), *b = filled<__half>(2), *c = filled<__half>(3), two = 2.F, one = 1.F;
  float *sum = filled<float>(4), alpha = 2, beta = -1;
  show("gemm H", cublasHgemm(blas, N, N, 4, 5, 6, &two, a, 4, b, 8, &one, c, 8), c);
  show("Ex H", cublasGemmEx(blas, T, N, 4, 4, 8, &alpha, a, CUDA_R_16F, 8, b, CUDA_R_16F, 8, &beta, sum, CUDA_R_32F, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT), sum);
  __nv_bfloat16 *p = filled<__nv_bfloat16>(5), *q = filled<__nv_bfloat16>(6);
  show("batched Ex", cublasGemmStridedBatchedEx(blas, N, T, 4, 4, 4, &alpha, p, CUDA_R_16BF, 4, 16, p + 32, CUDA_R_16BF, 4, 16, &beta, q, CUDA_R_16BF, 4, 32, 3, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT), q);
  signed char* bytes = filled<signed char>(2);
  int *whole = filled<int>(3), once = 1;
  show("Ex I", cublasGemmEx(blas, T, N, 4, 4, 8, &once, bytes, CUDA_R_8I, 8, bytes + 32, CUDA_R_8I, 8, &once, whole, CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT), whole);
}

int main() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  vectors(blas);
  matrices(blas);
  narrow_types(blas);
  cublasDestroy(blas);
}
