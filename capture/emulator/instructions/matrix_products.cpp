// `mma` and `wmma.mma`, with an H100's arithmetic.
//
// A tensor core does not add as a chain of `fma` would. It takes all the exact products of a row
// and a column together with C's element, cuts each off 25 bits below the highest exponent among
// them, adds that up exactly, and rounds once: a float towards zero, a half to the nearest.
#include <algorithm>
#include <cmath>

#include "capture/emulator/instructions/floats.hpp"
#include "capture/emulator/instructions/instructions.hpp"
#include "capture/emulator/instructions/lanewise.hpp"
#include "capture/emulator/instructions/matrix_registers.hpp"
#include "capture/emulator/machine/block.hpp"

namespace warpwatch::emulator {
namespace {

constexpr int kBitsKeptInSum = 25;
/// Stands for the exponent of a zero, which is below all others.
constexpr int kExponentOfZero = -400;
constexpr std::size_t kLargestOperand = 512, kMostColumns = 32;

int aligning_exponent(double value, int least) {
  const int exponent = static_cast<int>(std::bit_cast<U64>(value) >> 52 & 0x7ff) - 1023;
  return value == 0 ? kExponentOfZero : std::clamp(exponent, least, -kExponentOfZero);
}

/// The value of every half, or of every bfloat16.
template <ptx::Type kType>
const float* all_values() {
  static const std::vector<float> values = [] {
    std::vector<float> all(1 << 16);
    for (U32 bits = 0; bits < all.size(); ++bits) all[bits] = to_real(bits, kType, false);
    return all;
  }();
  return values.data();
}

/// Integers too, since a double holds all their sums.
struct Factors {
  std::array<double, kLargestOperand> values;
  std::array<int, kLargestOperand> exponents;

  Factors(const Warp& warp, const MatrixOperand& matrix) {
    using enum ptx::Type;
    const ptx::Type type = matrix.type;
    const int least = least_exponent(type);
    const std::uint32_t width = bits_in(type);
    const bool is_float = ptx::is_float(type);
    const float* const table = type == kF16    ? all_values<kF16>()
                               : type == kBf16 ? all_values<kBf16>()
                                               : nullptr;
    for (std::size_t at = 0; at < matrix.cells.size(); ++at) {
      const U64 bits = read_element(warp, matrix.cells[at], width);
      values[at] = table          ? table[bits & 0xffff]
                   : type == kF32 ? std::bit_cast<float>(static_cast<U32>(bits))
                   : is_float     ? to_real(bits, type, false)
                                  : static_cast<double>(static_cast<S64>(extend(bits, type)));
      exponents[at] = aligning_exponent(values[at], least);
    }
  }
};

/// A row of C with the row of A and all of B. Its columns are worked out side by side, in vectors.
struct Row {
  const Factors &a, &b;
  /// Where A's row starts.
  std::size_t first;
  std::size_t columns;
  std::array<double, kMostColumns> sums;
  std::array<int, kMostColumns> exponents;

  /// Adds the products from `from` to `to` at once.
  void add_fused(std::size_t from, std::size_t to) {
    std::array<double, kMostColumns> scales;
    for (std::size_t nth = from; nth < to; ++nth) {
      for (std::size_t at = 0; at < columns; ++at) {
        exponents[at] =
            std::max(exponents[at], a.exponents[first + nth] + b.exponents[nth * columns + at]);
      }
    }
    for (std::size_t at = 0; at < columns; ++at) {
      scales[at] = power_of_two(kBitsKeptInSum - exponents[at]);
      // Starting from +0 makes any sum of zeros positive.
      sums[at] = 0.0 + std::trunc(sums[at] * scales[at]);
    }
    for (std::size_t nth = from; nth < to; ++nth) {
      for (std::size_t at = 0; at < columns; ++at) {
        sums[at] += std::trunc(a.values[first + nth] * b.values[nth * columns + at] * scales[at]);
      }
    }
    for (std::size_t at = 0; at < columns; ++at) sums[at] /= scales[at];
  }

  /// For doubles, and exact for integers.
  void add_chained(std::size_t count) {
    for (std::size_t nth = 0; nth < count; ++nth) {
      for (std::size_t at = 0; at < columns; ++at) {
        sums[at] = std::fma(a.values[first + nth], b.values[nth * columns + at], sums[at]);
      }
    }
  }
};

U64 bits_of(double sum, const Form& form) {
  if (form.result == ptx::Type::kF64) return std::bit_cast<U64>(sum);
  if (form.result == ptx::Type::kS32) {
    return form.finite ? saturate(static_cast<S64>(sum), form.result) : static_cast<S64>(sum);
  }
  // Rounding towards zero would stop at the largest float.
  return from_real(std::abs(sum) >= 0x1p128 ? sum * HUGE_VAL : sum, form);
}

void add_products(Row& row, const MatrixProduct& product, const Form& form) {
  if (form.result == ptx::Type::kF64 || form.result == ptx::Type::kS32) {
    return row.add_chained(product.shape.k);
  }
  for (std::size_t done = 0; done < product.shape.k; done += product.fused_terms) {
    for (std::size_t at = 0; at < row.columns && done > 0; ++at) {
      row.sums[at] = to_real(bits_of(row.sums[at], form), form.result, false);
      row.exponents[at] = aligning_exponent(row.sums[at], least_exponent(form.result));
    }
    row.add_fused(done, done + product.fused_terms);
  }
}

const Op* multiply_matrices(Warp& warp, const Op& op) {
  const MatrixProduct& product = warp.block().program().products[op.immediate];
  warp.block().record(warp, op);
  const Factors a(warp, product.a), b(warp, product.b), c(warp, product.c);
  const std::size_t n = product.shape.n;
  const std::uint32_t width = bits_in(product.d.type);
  const RoundingScope scope(op.form.rounding);
  for (std::size_t first = 0; first < product.d.cells.size(); first += n) {
    Row row{a, b, first / n * product.shape.k, n};
    std::copy_n(&c.values[first], n, row.sums.begin());
    std::copy_n(&c.exponents[first], n, row.exponents.begin());
    add_products(row, product, op.form);
    for (std::size_t at = 0; at < n; ++at) {
      write_element(warp, product.d.cells[first + at], width, bits_of(row.sums[at], op.form));
    }
  }
  return &op + 1;
}

}  // namespace

void decode_matrix_product(Decoder& decoder) {
  constexpr std::uint8_t kCyclesPerProduct = 16;
  const std::optional<ptx::Product> product = ptx::matrix_product(decoder.instruction());
  if (!product || product->a.type >= ptx::Type::kE4m3) throw Unsupported{};
  const auto operand = [&](std::size_t nth, const ptx::Fragment& fragment) {
    return MatrixOperand{
        fragment.type,
        places_by_cell(fragment, words_of(decoder, decoder.operand(nth), fragment.type))};
  };
  // `ptxas` makes two instructions of this one.
  const bool is_in_halves =
      decoder.opcode() == ptx::Opcode::kWmma && product->a.type == ptx::Type::kTf32;
  std::vector<MatrixProduct>& all = decoder.program().products;
  all.push_back({product->shape, operand(0, product->d), operand(1, product->a),
                 operand(2, product->b), operand(3, product->c),
                 is_in_halves ? product->shape.k / 2 : product->shape.k});

  emit_gathering(decoder);
  Op& op = decoder.emit_event(vectorised<multiply_matrices>(), kSinkSlot, {});
  op.immediate = std::ssize(all) - 1;
  op.kind = OpKind::kProduct;
  op.waits = true;
  op.cycles = kCyclesPerProduct;
  op.form = decoder.form();
  if (op.form.result == ptx::Type::kF32) op.form.rounding = Rounding::kToZero;
}

}  // namespace warpwatch::emulator
