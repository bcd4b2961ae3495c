// The matrices, vectors and scalars of a call of cuBLAS: where they lie, and how to get their
// numbers.
#pragma once

#include <library_types.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "capture/libraries/library_work.hpp"

namespace warpwatch::libraries {

/// 0 for a type that is not served.
std::uint64_t size_of(cudaDataType type);

struct Operand {
  cudaDataType type = CUDA_R_32F;
  /// Among the call's buffers.
  std::size_t index = 0;
  /// A negative increment walks a vector from its end.
  bool is_reversed = false;
  /// In the host's pointer mode, a scalar is read at the call, and a result goes to the host.
  std::optional<double> value;
  void* host_result = nullptr;

  /// `Number` is float or double.
  template <typename Number>
  std::vector<Number> load(const Contents& contents) const;
  template <typename Number>
  void store(std::vector<Number> numbers, Contents& contents) const;

  double scalar(const Contents& contents) const {
    return value ? *value : load<double>(contents)[0];
  }
};

/// In columns, as cuBLAS has them.
struct Matrix {
  const void* start;
  cudaDataType type;
  int leading_dimension;
  std::int64_t stride = 0;
};

struct Use {
  bool reads = false, writes = false;
};
inline constexpr Use kRead{.reads = true}, kWritten{.writes = true}, kUpdated{true, true};

/// Collects what a routine makes of its arguments.
class BlasCall {
 public:
  explicit BlasCall(bool scalars_are_on_device) : scalars_are_on_device_(scalars_are_on_device) {}

  Operand matrix(const char* argument, Use use, Matrix matrix, int rows, int columns,
                 int batches = 1);
  Operand vector(const char* argument, Use use, const void* start, cudaDataType type, int count,
                 int increment);
  Operand scalar(const char* argument, const void* start, cudaDataType type);
  Operand result(void* start, cudaDataType type);

  /// `position` counts from the parameter after the handle, as cuBLAS does when it complains.
  void require(bool holds, int position) {
    if (!holds && illegal_position == 0) illegal_position = position;
  }

  LibraryWork work;
  int illegal_position = 0;
  bool has_null_scalar = false, has_unserved_type = false;

 private:
  Operand add(Buffer buffer, cudaDataType type);

  bool scalars_are_on_device_;
};

}  // namespace warpwatch::libraries
