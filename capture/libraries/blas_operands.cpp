#include "capture/libraries/blas_operands.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <span>

namespace warpwatch::libraries {
namespace {

/// The upper half of a float.
struct BrainFloat {
  BrainFloat() = default;
  explicit BrainFloat(float number) {
    const auto whole = std::bit_cast<std::uint32_t>(number);
    bits = number != number ? 0x7fff : (whole + 0x7fff + (whole >> 16 & 1)) >> 16;
  }
  explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
  explicit operator double() const { return static_cast<float>(*this); }

  std::uint16_t bits;
};

/// Calls `visit` with a zero of that type, if it is one that is served.
void with_type(cudaDataType type, const auto& visit) {
  if (type == CUDA_R_32F) visit(float{});
  if (type == CUDA_R_64F) visit(double{});
  if (type == CUDA_R_16F) visit(_Float16{});
  if (type == CUDA_R_16BF) visit(BrainFloat{});
  if (type == CUDA_R_8I) visit(std::int8_t{});
  if (type == CUDA_R_32I) visit(std::int32_t{});
}

template <typename Number>
std::vector<Number> numbers_in(std::span<const std::uint8_t> bytes, cudaDataType type) {
  std::vector<Number> numbers;
  with_type(type, [&](auto element) {
    numbers.resize(bytes.size() / sizeof element);
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      std::memcpy(&element, &bytes[at * sizeof element], sizeof element);
      numbers[at] = static_cast<Number>(element);
    }
  });
  return numbers;
}

std::uint64_t at_least_zero(int count) { return std::max(count, 0); }

}  // namespace

std::uint64_t size_of(cudaDataType type) {
  std::uint64_t size = 0;
  with_type(type, [&](auto element) { size = sizeof element; });
  return size;
}

template <typename Number>
std::vector<Number> Operand::load(const Contents& contents) const {
  std::vector<Number> numbers = numbers_in<Number>(contents[index], type);
  if (is_reversed) std::ranges::reverse(numbers);
  return numbers;
}

template <typename Number>
void Operand::store(std::vector<Number> numbers, Contents& contents) const {
  if (is_reversed) std::ranges::reverse(numbers);
  auto* const bytes =
      host_result ? static_cast<std::uint8_t*>(host_result) : contents[index].data();
  with_type(type, [&](auto element) {
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      element = static_cast<decltype(element)>(numbers[at]);
      std::memcpy(bytes + at * sizeof element, &element, sizeof element);
    }
  });
}

template std::vector<float> Operand::load(const Contents&) const;
template std::vector<double> Operand::load(const Contents&) const;
template void Operand::store(std::vector<float>, Contents&) const;
template void Operand::store(std::vector<double>, Contents&) const;

Operand BlasCall::add(Buffer buffer, cudaDataType type) {
  has_unserved_type |= size_of(type) == 0;
  work.buffers.push_back(buffer);
  return {.type = type, .index = work.buffers.size() - 1};
}

Operand BlasCall::matrix(const char* argument, Use use, Matrix matrix, int rows, int columns,
                         int batches) {
  const std::uint64_t size = size_of(matrix.type);
  return add({.argument = argument,
              .start = reinterpret_cast<std::uint64_t>(matrix.start),
              .is_read = use.reads,
              .is_written = use.writes,
              .width = at_least_zero(rows) * size,
              .rows = at_least_zero(columns),
              .pitch = at_least_zero(matrix.leading_dimension) * size,
              .batches = at_least_zero(batches),
              .stride = matrix.stride * static_cast<std::int64_t>(size)},
             matrix.type);
}

Operand BlasCall::vector(const char* argument, Use use, const void* start, cudaDataType type,
                         int count, int increment) {
  Operand operand = matrix(argument, use, {start, type, std::abs(increment)}, 1, count);
  operand.is_reversed = increment < 0;
  return operand;
}

Operand BlasCall::scalar(const char* argument, const void* start, cudaDataType type) {
  has_null_scalar |= start == nullptr;
  if (scalars_are_on_device_ || !start || size_of(type) == 0) {
    return vector(argument, kRead, start, type, 1, 1);
  }
  return {.value = numbers_in<double>({static_cast<const std::uint8_t*>(start), size_of(type)},
                                      type)[0]};
}

Operand BlasCall::result(void* start, cudaDataType type) {
  has_null_scalar |= start == nullptr;
  if (scalars_are_on_device_) return vector("result", kWritten, start, type, 1, 1);
  work.waits = true;
  return {.type = type, .host_result = start};
}

}  // namespace warpwatch::libraries
