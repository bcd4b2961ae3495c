// The entry points of cuBLAS that are served: its handles and copies, and the routines by name.
//
// Every parameter of theirs is an integer or a pointer, and so takes one word. Each entry point
// therefore has one signature, whose words go to the real function as they are.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <type_traits>
#include <utility>

#include "capture/libraries/blas_routines.hpp"
#include "capture/libraries/device.hpp"
#include "capture/libraries/handle_table.hpp"

namespace warpwatch::libraries {
namespace {

enum BlasStatus : int {
  kSuccess = 0,
  kNotInitialized = 1,
  kInvalidValue = 7,
  kMappingError = 11,
  kExecutionFailed = 13
};

const char* blas_status_name(int status) {
  constexpr auto kNames =
      std::to_array<std::pair<int, const char*>>({{0, "CUBLAS_STATUS_SUCCESS"},
                                                  {1, "CUBLAS_STATUS_NOT_INITIALIZED"},
                                                  {3, "CUBLAS_STATUS_ALLOC_FAILED"},
                                                  {7, "CUBLAS_STATUS_INVALID_VALUE"},
                                                  {8, "CUBLAS_STATUS_ARCH_MISMATCH"},
                                                  {11, "CUBLAS_STATUS_MAPPING_ERROR"},
                                                  {13, "CUBLAS_STATUS_EXECUTION_FAILED"},
                                                  {15, "CUBLAS_STATUS_NOT_SUPPORTED"}});
  const auto* found = std::ranges::find(kNames, status, &std::pair<int, const char*>::first);
  return found == kNames.end() ? "CUBLAS_STATUS_INTERNAL_ERROR" : found->second;
}

/// More than any routine takes beyond its six registers.
struct Stacked {
  std::array<long, 18> words;
};

struct Handle {
  cudaStream_t stream = nullptr;
  int pointer_mode = 0, math_mode = 0, atomics_mode = 0;
};

using Handles = HandleTable<Handle>;

/// A call that has come in.
class Entry {
 public:
  Entry(const char* symbol, std::array<long, 6> registers, const Stacked& stacked)
      : symbol_(symbol), registers_(registers), stacked_(stacked) {}

  /// As the program's text has it.
  std::string name() const {
    const std::string symbol = symbol_;
    return symbol.substr(0, symbol.find("_v2"));
  }

  template <typename T>
  T argument(std::size_t nth) const {
    const long word =
        nth < registers_.size() ? registers_[nth] : stacked_.words[nth - registers_.size()];
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(word);
    } else {
      return static_cast<T>(word);
    }
  }

  /// Calls `function` with `first` and then the arguments from the `from`th on.
  template <typename Result, typename First, typename... Parameters>
  Result apply(Result (*function)(First&, Parameters...), First& first, std::size_t from) const {
    return [&]<std::size_t... kNth>(std::index_sequence<kNth...>) {
      return function(first, argument<Parameters>(from + kNth)...);
    }(std::index_sequence_for<Parameters...>());
  }

  Handle* handle() const { return Handles::find(argument<void*>(0)); }

  int pass_on() const {
    const auto [a, b, c, d, e, f] = registers_;
    return reinterpret_cast<int (*)(long, long, long, long, long, long, Stacked)>(
        real_function(symbol_))(a, b, c, d, e, f, stacked_);
  }

  /// The real function on a GPU, and else `emulated`. It leaves its result in `status`.
  HostPart host_part(std::function<int()> emulated) {
    return [this, emulated = std::move(emulated)] {
      status = is_emulated() ? emulated() : pass_on();
      return status == kSuccess ? "" : blas_status_name(status);
    };
  }

  /// A call that queues nothing.
  int serve(std::function<int()> emulated, trace::CallKind kind = trace::CallKind::kOther) {
    serve_call(name(), kind, host_part(std::move(emulated)));
    return status;
  }

  int status = kSuccess;

 private:
  const char* symbol_;
  std::array<long, 6> registers_;
  Stacked stacked_;
};

int create(Entry& entry, void** handle) {
  const int status = entry.serve([&] {
    if (handle) *handle = new char;
    return handle ? kSuccess : kInvalidValue;
  });
  if (status == kSuccess) Handles::add(*handle);
  return status;
}

/// Freeing the handle's memory waits for the device.
int destroy(Entry& entry, void* handle) {
  entry.serve([&] { return entry.handle() ? kSuccess : kNotInitialized; },
              trace::CallKind::kSyncDevice);
  Handles::remove(handle);
  return entry.status;
}

/// For a setting that means nothing to the emulator.
int ignore(Entry& entry) {
  return entry.serve([&] { return entry.handle() ? kSuccess : kNotInitialized; });
}

template <auto kMember>
using SettingOf = std::remove_reference_t<decltype(Handle().*kMember)>;

template <auto kMember>
int set(Entry& entry, void* /*handle*/, SettingOf<kMember> value) {
  if (ignore(entry) == kSuccess && entry.handle()) entry.handle()->*kMember = value;
  return entry.status;
}

template <auto kMember>
int get(Entry& entry, void* /*handle*/, SettingOf<kMember>* value) {
  if (ignore(entry) == kSuccess && is_emulated()) *value = entry.handle()->*kMember;
  return entry.status;
}

template <bool kIsToDevice, bool kIsAsync>
int copy_matrix(Entry& entry, int rows, int columns, int size, const void* from, int from_step,
                void* to, int to_step, cudaStream_t stream) {
  if (rows < 0 || columns < 0 || size <= 0 || from_step <= 0 || to_step <= 0) {
    return entry.serve([] { return kInvalidValue; }, trace::CallKind::kCopy);
  }
  const std::uint64_t bytes = size;
  LibraryCopy copy{to,
                   from,
                   rows * bytes,
                   static_cast<std::uint64_t>(columns),
                   to_step * bytes,
                   from_step * bytes,
                   kIsToDevice,
                   kIsAsync};
  if (columns <= 1 || (from_step == rows && to_step == rows)) {
    copy.width *= std::exchange(copy.rows, 1);
    copy.destination_pitch = copy.source_pitch = 0;
  }
  const bool is_taken = serve_copy(entry.name(), kIsAsync ? stream : nullptr, copy,
                                   entry.host_part([] { return kSuccess; }));
  return is_taken ? entry.status : kMappingError;
}

template <bool kIsToDevice, bool kIsAsync>
int copy_vector(Entry& entry, int count, int size, const void* from, int from_step, void* to,
                int to_step, cudaStream_t stream) {
  return copy_matrix<kIsToDevice, kIsAsync>(entry, 1, count, size, from, from_step, to, to_step,
                                            stream);
}

/// What cuBLAS answers, and prints, for arguments that it does not take.
int judge(const std::string& function, const BlasCall& call) {
  if (call.illegal_position == 0) return call.has_null_scalar ? kInvalidValue : kSuccess;
  std::string routine = function.substr(std::string_view("cublas").size());
  std::ranges::transform(routine, routine.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });
  std::printf(" ** On entry to %-6s parameter number %d had an illegal value\n", routine.c_str(),
              call.illegal_position);
  return kInvalidValue;
}

template <auto kRoutine>
int run_routine(Entry& entry) {
  const Handle* const handle = entry.handle();
  if (!handle) return entry.serve([] { return kNotInitialized; }, trace::CallKind::kLibrary);
  BlasCall call(handle->pointer_mode != 0);
  entry.apply(kRoutine, call, 1);
  if (call.has_unserved_type) {
    if (!is_emulated()) return entry.pass_on();
    journal().refuse("cannot emulate '" + entry.name() +
                     "' for these types; run it with --device gpu");
  }
  const bool is_taken = serve_work(entry.name(), handle->stream, call.work,
                                   entry.host_part([&] { return judge(entry.name(), call); }));
  return is_taken ? entry.status : kExecutionFailed;
}

/// The type of `alpha` and `beta` for a `cublasComputeType_t`, or for a data type in its place.
cudaDataType scale_type_of(int compute_type) {
  constexpr int kFirst = 64;
  constexpr std::array kTypes = {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F,
                                 CUDA_R_32F, CUDA_R_32F, CUDA_R_64F, CUDA_R_64F,
                                 CUDA_R_32I, CUDA_R_32I, CUDA_R_32F, CUDA_R_32F,
                                 CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_64F};
  const std::size_t nth = compute_type - kFirst;
  return nth < kTypes.size() ? kTypes[nth] : static_cast<cudaDataType>(compute_type);
}

template <cudaDataType kType>
void gemm(BlasCall& call, int transa, int transb, int m, int n, int k, void* alpha, void* a,
          int lda, void* b, int ldb, void* beta, void* c, int ldc) {
  multiply(call, {transa,
                  transb,
                  m,
                  n,
                  k,
                  alpha,
                  beta,
                  kType,
                  {a, kType, lda},
                  {b, kType, ldb},
                  {c, kType, ldc}});
}

template <cudaDataType kType>
void gemm_batched(BlasCall& call, int transa, int transb, int m, int n, int k, void* alpha, void* a,
                  int lda, long stride_a, void* b, int ldb, long stride_b, void* beta, void* c,
                  int ldc, long stride_c, int batches) {
  multiply(call, {transa,
                  transb,
                  m,
                  n,
                  k,
                  alpha,
                  beta,
                  kType,
                  {a, kType, lda, stride_a},
                  {b, kType, ldb, stride_b},
                  {c, kType, ldc, stride_c},
                  batches});
}

void gemm_ex(BlasCall& call, int transa, int transb, int m, int n, int k, void* alpha, void* a,
             cudaDataType type_a, int lda, void* b, cudaDataType type_b, int ldb, void* beta,
             void* c, cudaDataType type_c, int ldc, int compute_type) {
  multiply(call, {transa,
                  transb,
                  m,
                  n,
                  k,
                  alpha,
                  beta,
                  scale_type_of(compute_type),
                  {a, type_a, lda},
                  {b, type_b, ldb},
                  {c, type_c, ldc}});
}

void sgemm_ex(BlasCall& call, int transa, int transb, int m, int n, int k, void* alpha, void* a,
              cudaDataType type_a, int lda, void* b, cudaDataType type_b, int ldb, void* beta,
              void* c, cudaDataType type_c, int ldc) {
  gemm_ex(call, transa, transb, m, n, k, alpha, a, type_a, lda, b, type_b, ldb, beta, c, type_c,
          ldc, CUDA_R_32F);
}

void gemm_batched_ex(BlasCall& call, int transa, int transb, int m, int n, int k, void* alpha,
                     void* a, cudaDataType type_a, int lda, long stride_a, void* b,
                     cudaDataType type_b, int ldb, long stride_b, void* beta, void* c,
                     cudaDataType type_c, int ldc, long stride_c, int batches, int compute_type) {
  multiply(call, {transa,
                  transb,
                  m,
                  n,
                  k,
                  alpha,
                  beta,
                  scale_type_of(compute_type),
                  {a, type_a, lda, stride_a},
                  {b, type_b, ldb, stride_b},
                  {c, type_c, ldc, stride_c},
                  batches});
}

}  // namespace

#define WARPWATCH_BLAS(name, ...)                                                                  \
  WARPWATCH_LIBRARY_ENTRY int name(long a, long b, long c, long d, long e, long f, Stacked rest) { \
    Entry entry(#name, {a, b, c, d, e, f}, rest);                                                  \
    if (!is_from_program(__builtin_return_address(0))) return entry.pass_on();                     \
    return entry.apply(__VA_ARGS__, entry, 0);                                                     \
  }
#define WARPWATCH_ROUTINE(single, twice, routine)           \
  WARPWATCH_BLAS(single, run_routine<Blas<float>::routine>) \
  WARPWATCH_BLAS(twice, run_routine<Blas<double>::routine>)

WARPWATCH_BLAS(cublasCreate_v2, create)
WARPWATCH_BLAS(cublasDestroy_v2, destroy)
WARPWATCH_BLAS(cublasSetStream_v2, set<&Handle::stream>)
WARPWATCH_BLAS(cublasGetStream_v2, get<&Handle::stream>)
WARPWATCH_BLAS(cublasSetPointerMode_v2, set<&Handle::pointer_mode>)
WARPWATCH_BLAS(cublasGetPointerMode_v2, get<&Handle::pointer_mode>)
WARPWATCH_BLAS(cublasSetMathMode, set<&Handle::math_mode>)
WARPWATCH_BLAS(cublasGetMathMode, get<&Handle::math_mode>)
WARPWATCH_BLAS(cublasSetAtomicsMode, set<&Handle::atomics_mode>)
WARPWATCH_BLAS(cublasGetAtomicsMode, get<&Handle::atomics_mode>)
WARPWATCH_BLAS(cublasSetWorkspace_v2, ignore)

WARPWATCH_BLAS(cublasSetVector, copy_vector<true, false>)
WARPWATCH_BLAS(cublasGetVector, copy_vector<false, false>)
WARPWATCH_BLAS(cublasSetVectorAsync, copy_vector<true, true>)
WARPWATCH_BLAS(cublasGetVectorAsync, copy_vector<false, true>)
WARPWATCH_BLAS(cublasSetMatrix, copy_matrix<true, false>)
WARPWATCH_BLAS(cublasGetMatrix, copy_matrix<false, false>)
WARPWATCH_BLAS(cublasSetMatrixAsync, copy_matrix<true, true>)
WARPWATCH_BLAS(cublasGetMatrixAsync, copy_matrix<false, true>)

WARPWATCH_ROUTINE(cublasSaxpy_v2, cublasDaxpy_v2, axpy)
WARPWATCH_ROUTINE(cublasSscal_v2, cublasDscal_v2, scal)
WARPWATCH_ROUTINE(cublasScopy_v2, cublasDcopy_v2, copy)
WARPWATCH_ROUTINE(cublasSdot_v2, cublasDdot_v2, dot)
WARPWATCH_ROUTINE(cublasSnrm2_v2, cublasDnrm2_v2, nrm2)
WARPWATCH_ROUTINE(cublasSasum_v2, cublasDasum_v2, asum)
WARPWATCH_ROUTINE(cublasIsamax_v2, cublasIdamax_v2, iamax)
WARPWATCH_ROUTINE(cublasSgemv_v2, cublasDgemv_v2, gemv)
WARPWATCH_ROUTINE(cublasSgeam, cublasDgeam, geam)

WARPWATCH_BLAS(cublasSgemm_v2, run_routine<gemm<CUDA_R_32F>>)
WARPWATCH_BLAS(cublasDgemm_v2, run_routine<gemm<CUDA_R_64F>>)
WARPWATCH_BLAS(cublasHgemm, run_routine<gemm<CUDA_R_16F>>)
WARPWATCH_BLAS(cublasSgemmEx, run_routine<sgemm_ex>)
WARPWATCH_BLAS(cublasGemmEx, run_routine<gemm_ex>)
WARPWATCH_BLAS(cublasSgemmStridedBatched, run_routine<gemm_batched<CUDA_R_32F>>)
WARPWATCH_BLAS(cublasDgemmStridedBatched, run_routine<gemm_batched<CUDA_R_64F>>)
WARPWATCH_BLAS(cublasHgemmStridedBatched, run_routine<gemm_batched<CUDA_R_16F>>)
WARPWATCH_BLAS(cublasGemmStridedBatchedEx, run_routine<gemm_batched_ex>)

WARPWATCH_LIBRARY_ENTRY const char* cublasGetStatusName(int status) {
  return blas_status_name(status);
}

WARPWATCH_LIBRARY_ENTRY const char* cublasGetStatusString(int status) {
  if (is_emulated()) return cublasGetStatusName(status);
  return reinterpret_cast<const char* (*)(int)>(real_function("cublasGetStatusString"))(status);
}

}  // namespace warpwatch::libraries
