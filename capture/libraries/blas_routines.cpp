#include "capture/libraries/blas_routines.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <string>
#include <type_traits>

#include "capture/libraries/device.hpp"

namespace warpwatch::libraries {
namespace {

template <typename T>
constexpr cudaDataType kTypeOf = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_64F;

// Of CBLAS.
constexpr int kColumnMajor = 102, kAsItIs = 111, kTransposed = 112;

int cblas_operation(int operation) { return operation == 0 ? kAsItIs : kTransposed; }
bool is_operation(int operation) { return operation >= 0 && operation <= 2; }

/// Calls the CPU's routine for `T`, whose letter takes the place of the `?` in `name`.
template <typename T, typename Result = void, typename... Arguments>
Result cblas(std::string name, Arguments... arguments) {
  static void* const library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    journal().refuse(
        "the emulator does the work of cuBLAS with OpenBLAS, and finds no libopenblas.so.0; "
        "install the package libopenblas");
  }
  name[name.find('?')] = std::is_same_v<T, float> ? 's' : 'd';
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(library, ("cblas_" + name).c_str()))(
      arguments...);
}

/// What is multiplied by zero is not read. A scalar on the device may be zero, for all we know.
Use use_of_sum(const Operand& beta) { return beta.value && *beta.value != 0 ? kUpdated : kWritten; }
Use use_of_term(const Operand& factor) { return factor.value == 0 ? Use{} : kRead; }

/// A routine that reduces one vector, which is empty unless its increment is positive. It works in
/// doubles, since a GPU sums as a tree and so loses far less than one long sum of floats would.
template <typename T, typename Result>
void reduce(BlasCall& call, const char* name, int n, const T* x, int incx, const Operand& result) {
  const Operand from = call.vector("x", kRead, x, kTypeOf<T>, incx > 0 ? n : 0, incx);
  call.work.compute = [=](Contents& contents) {
    const std::vector<double> numbers = from.load<double>(contents);
    const int count = numbers.size();
    // cuBLAS counts an index from 1.
    const double answer = cblas<double, Result>(name, count, numbers.data(), 1) +
                          (std::is_integral_v<Result> && count > 0);
    result.store<double>({answer}, contents);
  };
}

/// What cuBLAS reaches on an H100 with large matrices.
double flops_per_nanosecond(cudaDataType type) {
  return type == CUDA_R_32F ? 50'000 : type == CUDA_R_64F ? 55'000 : 700'000;
}

template <typename T>
std::function<void(Contents&)> product_in(const Product& p, const Operand& alpha,
                                          const Operand& beta, const Operand& a, const Operand& b,
                                          const Operand& c) {
  return [=](Contents& contents) {
    const std::vector<T> left = a.load<T>(contents), right = b.load<T>(contents);
    std::vector<T> sum = c.load<T>(contents);
    for (std::int64_t batch = 0; batch < p.batches && !sum.empty(); ++batch) {
      cblas<T>("?gemm", kColumnMajor, cblas_operation(p.transa), cblas_operation(p.transb), p.m,
               p.n, p.k, static_cast<T>(alpha.scalar(contents)), left.data() + batch * p.m * p.k,
               std::max(p.transa == 0 ? p.m : p.k, 1), right.data() + batch * p.k * p.n,
               std::max(p.transb == 0 ? p.k : p.n, 1), static_cast<T>(beta.scalar(contents)),
               sum.data() + batch * p.m * p.n, p.m);
    }
    c.store(std::move(sum), contents);
  };
}

/// A matrix that has `rows` and `columns` once the operation is applied to it.
Operand operated(BlasCall& call, const char* argument, Use use, Matrix matrix, int operation,
                 int rows, int columns, int position, int batches = 1) {
  if (operation != 0) std::swap(rows, columns);
  call.require(matrix.leading_dimension >= std::max(rows, 1), position);
  return call.matrix(argument, use, matrix, rows, columns, batches);
}

}  // namespace

template <typename T>
void Blas<T>::axpy(BlasCall& call, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  const Operand factor = call.scalar("alpha", alpha, kTypeOf<T>);
  if (factor.value == 0) return;
  const Operand from = call.vector("x", kRead, x, kTypeOf<T>, n, incx);
  const Operand to = call.vector("y", kUpdated, y, kTypeOf<T>, n, incy);
  call.work.compute = [=](Contents& contents) {
    std::vector<T> sum = to.load<T>(contents);
    cblas<T>("?axpy", n, static_cast<T>(factor.scalar(contents)), from.load<T>(contents).data(), 1,
             sum.data(), 1);
    to.store(std::move(sum), contents);
  };
}

template <typename T>
void Blas<T>::scal(BlasCall& call, int n, const T* alpha, T* x, int incx) {
  const Operand factor = call.scalar("alpha", alpha, kTypeOf<T>);
  const Operand to = call.vector("x", use_of_sum(factor), x, kTypeOf<T>, incx > 0 ? n : 0, incx);
  call.work.compute = [=](Contents& contents) {
    std::vector<T> numbers = to.load<T>(contents);
    cblas<T>("?scal", static_cast<int>(numbers.size()), static_cast<T>(factor.scalar(contents)),
             numbers.data(), 1);
    to.store(std::move(numbers), contents);
  };
}

template <typename T>
void Blas<T>::copy(BlasCall& call, int n, const T* x, int incx, T* y, int incy) {
  const Operand from = call.vector("x", kRead, x, kTypeOf<T>, n, incx);
  const Operand to = call.vector("y", kWritten, y, kTypeOf<T>, n, incy);
  call.work.compute = [=](Contents& contents) { to.store(from.load<T>(contents), contents); };
}

template <typename T>
void Blas<T>::dot(BlasCall& call, int n, const T* x, int incx, const T* y, int incy, T* result) {
  const Operand left = call.vector("x", kRead, x, kTypeOf<T>, n, incx);
  const Operand right = call.vector("y", kRead, y, kTypeOf<T>, n, incy);
  const Operand sum = call.result(result, kTypeOf<T>);
  call.work.compute = [=](Contents& contents) {
    sum.store<double>({cblas<double, double>("?dot", n, left.load<double>(contents).data(), 1,
                                             right.load<double>(contents).data(), 1)},
                      contents);
  };
}

template <typename T>
void Blas<T>::nrm2(BlasCall& call, int n, const T* x, int incx, T* result) {
  reduce<T, double>(call, "?nrm2", n, x, incx, call.result(result, kTypeOf<T>));
}

template <typename T>
void Blas<T>::asum(BlasCall& call, int n, const T* x, int incx, T* result) {
  reduce<T, double>(call, "?asum", n, x, incx, call.result(result, kTypeOf<T>));
}

template <typename T>
void Blas<T>::iamax(BlasCall& call, int n, const T* x, int incx, int* result) {
  reduce<T, std::size_t>(call, "i?amax", n, x, incx, call.result(result, CUDA_R_32I));
}

template <typename T>
void Blas<T>::gemv(BlasCall& call, int trans, int m, int n, const T* alpha, const T* a, int lda,
                   const T* x, int incx, const T* beta, T* y, int incy) {
  call.require(is_operation(trans), 1);
  call.require(m >= 0, 2);
  call.require(n >= 0, 3);
  call.require(lda >= std::max(m, 1), 6);
  call.require(incx != 0, 8);
  call.require(incy != 0, 11);
  if (m == 0 || n == 0) return;
  const Operand factor = call.scalar("alpha", alpha, kTypeOf<T>),
                kept = call.scalar("beta", beta, kTypeOf<T>);
  const Operand matrix = call.matrix("A", use_of_term(factor), {a, kTypeOf<T>, lda}, m, n);
  const Operand from =
      call.vector("x", use_of_term(factor), x, kTypeOf<T>, trans == 0 ? n : m, incx);
  const Operand to = call.vector("y", use_of_sum(kept), y, kTypeOf<T>, trans == 0 ? m : n, incy);
  call.work.compute = [=](Contents& contents) {
    std::vector<T> sum = to.load<T>(contents);
    cblas<T>("?gemv", kColumnMajor, cblas_operation(trans), m, n,
             static_cast<T>(factor.scalar(contents)), matrix.load<T>(contents).data(), m,
             from.load<T>(contents).data(), 1, static_cast<T>(kept.scalar(contents)), sum.data(),
             1);
    to.store(std::move(sum), contents);
  };
}

template <typename T>
void Blas<T>::geam(BlasCall& call, int transa, int transb, int m, int n, const T* alpha, const T* a,
                   int lda, const T* beta, const T* b, int ldb, T* c, int ldc) {
  call.require(is_operation(transa), 1);
  call.require(is_operation(transb), 2);
  call.require(m >= 0, 3);
  call.require(n >= 0, 4);
  const Operand of_a = call.scalar("alpha", alpha, kTypeOf<T>),
                of_b = call.scalar("beta", beta, kTypeOf<T>);
  const Operand left =
      operated(call, "A", use_of_term(of_a), {a, kTypeOf<T>, lda}, transa, m, n, 7);
  const Operand right =
      operated(call, "B", use_of_term(of_b), {b, kTypeOf<T>, ldb}, transb, m, n, 10);
  const Operand to = operated(call, "C", kWritten, {c, kTypeOf<T>, ldc}, 0, m, n, 12);
  // In place it works only on a matrix that keeps its layout.
  call.require(a != c || (transa == 0 && lda == ldc), 7);
  call.require(b != c || (transb == 0 && ldb == ldc), 10);
  call.work.compute = [=](Contents& contents) {
    const auto term = [&](const Operand& factor, const Operand& matrix, int operation) {
      std::vector<T> scaled(static_cast<std::size_t>(m) * n);
      const int rows = operation == 0 ? m : n;
      if (scaled.empty()) return scaled;
      cblas<T>("?omatcopy", kColumnMajor, cblas_operation(operation), rows, operation == 0 ? n : m,
               static_cast<T>(factor.scalar(contents)), matrix.load<T>(contents).data(), rows,
               scaled.data(), m);
      return scaled;
    };
    std::vector<T> sum = term(of_a, left, transa);
    std::ranges::transform(sum, term(of_b, right, transb), sum.begin(), std::plus());
    to.store(std::move(sum), contents);
  };
}

template struct Blas<float>;
template struct Blas<double>;

void multiply(BlasCall& call, const Product& p) {
  call.require(is_operation(p.transa), 1);
  call.require(is_operation(p.transb), 2);
  call.require(p.m >= 0, 3);
  call.require(p.n >= 0, 4);
  call.require(p.k >= 0, 5);
  const Operand alpha = call.scalar("alpha", p.alpha, p.scale_type),
                beta = call.scalar("beta", p.beta, p.scale_type);
  const Use terms = p.m == 0 || p.n == 0 ? Use{} : use_of_term(alpha);
  const Operand a = operated(call, "A", terms, p.a, p.transa, p.m, p.k, 8, p.batches);
  const Operand b = operated(call, "B", terms, p.b, p.transb, p.k, p.n, 10, p.batches);
  const Operand c = operated(call, "C", use_of_sum(beta), p.c, 0, p.m, p.n, 13, p.batches);
  call.require(p.batches >= 0, 14);
  call.work.arithmetic_nanoseconds =
      2. * p.m * p.n * p.k * p.batches / flops_per_nanosecond(p.a.type);
  // A float cannot hold every sum of integers.
  const bool needs_doubles = p.scale_type == CUDA_R_64F || p.scale_type == CUDA_R_32I;
  call.work.compute =
      (needs_doubles ? product_in<double> : product_in<float>)(p, alpha, beta, a, b, c);
}

}  // namespace warpwatch::libraries
