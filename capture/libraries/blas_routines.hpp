// The routines of cuBLAS that are served: the buffers of each, and its effect through a CPU's BLAS.
// Their parameters are those of cuBLAS after the handle.
#pragma once

#include "capture/libraries/blas_operands.hpp"

namespace warpwatch::libraries {

/// `T` is float or double.
template <typename T>
struct Blas {
  static void axpy(BlasCall&, int n, const T* alpha, const T* x, int incx, T* y, int incy);
  static void scal(BlasCall&, int n, const T* alpha, T* x, int incx);
  static void copy(BlasCall&, int n, const T* x, int incx, T* y, int incy);
  static void dot(BlasCall&, int n, const T* x, int incx, const T* y, int incy, T* result);
  static void nrm2(BlasCall&, int n, const T* x, int incx, T* result);
  static void asum(BlasCall&, int n, const T* x, int incx, T* result);
  static void iamax(BlasCall&, int n, const T* x, int incx, int* result);
  static void gemv(BlasCall&, int trans, int m, int n, const T* alpha, const T* a, int lda,
                   const T* x, int incx, const T* beta, T* y, int incy);
  static void geam(BlasCall&, int transa, int transb, int m, int n, const T* alpha, const T* a,
                   int lda, const T* beta, const T* b, int ldb, T* c, int ldc);
};

/// The most general form of `gemm`.
struct Product {
  int transa, transb, m, n, k;
  const void *alpha, *beta;
  /// That of the two scalars.
  cudaDataType scale_type;
  Matrix a, b, c;
  int batches = 1;
};

void multiply(BlasCall& call, const Product& product);

}  // namespace warpwatch::libraries
