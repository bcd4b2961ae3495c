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
constexpr std::size_t kLargestOperand = 512;

int aligning_exponent(double value, int least) {
  const int exponent = static_cast<int>(std::bit_cast<U64>(value) >> 52 & 0x7ff) - 1023;
  return value == 0 ? kExponentOfZero : std::clamp(exponent, least, -kExponentOfZero);
}

/// Integers too, since a double holds all their sums.
struct Factors {
  std::array<double, kLargestOperand> values;
  std::array<int, kLargestOperand> exponents;

  Factors(const Warp& warp, const MatrixOperand& matrix) {
    const ptx::Type type = matrix.type;
    const int least = least_exponent(type);
    for (std::size_t at = 0; at < matrix.cells.size(); ++at) {
      const U64 bits = read_element(warp, matrix.cells[at], bits_in(type));
      values[at] = ptx::is_float(type) ? to_real(bits, type, false)
                                       : static_cast<double>(static_cast<S64>(extend(bits, type)));
      exponents[at] = aligning_exponent(values[at], least);
    }
  }
};

/// The row of A and the column of B that meet in one element of C.
struct Terms {
  const Factors &a, &b, &c;
  std::size_t row, column, cell, count, fused;

  double product(std::size_t nth) const { return a.values[row + nth] * b.values[column + nth]; }
};

/// Of the products from `first` to `end`, and of what has been summed so far.
double fused_sum(const Terms& terms, std::size_t first, std::size_t end, double so_far,
                 int highest) {
  for (std::size_t nth = first; nth < end; ++nth) {
    highest = std::max(highest,
                       terms.a.exponents[terms.row + nth] + terms.b.exponents[terms.column + nth]);
  }
  const double scale =
      std::bit_cast<double>(static_cast<U64>(1023 + kBitsKeptInSum - highest) << 52);
  // Starting from +0 makes any sum of zeros positive.
  double sum = 0.0 + std::trunc(so_far * scale);
  for (std::size_t nth = first; nth < end; ++nth) sum += std::trunc(terms.product(nth) * scale);
  return sum / scale;
}

/// For doubles, and exact for integers.
double chained_sum(const Terms& terms) {
  double sum = terms.c.values[terms.cell];
  for (std::size_t nth = 0; nth < terms.count; ++nth) {
    sum = std::fma(terms.a.values[terms.row + nth], terms.b.values[terms.column + nth], sum);
  }
  return sum;
}

U64 result_of(const Terms& terms, const Form& form) {
  if (form.result == ptx::Type::kF64) return std::bit_cast<U64>(chained_sum(terms));
  if (form.result == ptx::Type::kS32) {
    const auto sum = static_cast<S64>(chained_sum(terms));
    return form.finite ? saturate(sum, form.result) : sum;
  }
  double so_far = terms.c.values[terms.cell];
  int exponent = terms.c.exponents[terms.cell];
  for (std::size_t first = 0, end = terms.fused;; first = end, end += terms.fused) {
    const double sum = fused_sum(terms, first, end, so_far, exponent);
    // Rounding towards zero would stop at the largest float.
    const U64 bits = from_real(std::abs(sum) >= 0x1p128 ? sum * HUGE_VAL : sum, form);
    if (end >= terms.count) return bits;
    so_far = to_real(bits, form.result, false);
    exponent = aligning_exponent(so_far, least_exponent(form.result));
  }
}

const Op* multiply_matrices(Warp& warp, const Op& op) {
  const MatrixProduct& product = warp.block().program().products[op.immediate];
  warp.block().record(warp, op);
  const Factors a(warp, product.a), b(warp, product.b), c(warp, product.c);
  const std::size_t n = product.shape.n, k = product.shape.k;
  const RoundingScope scope(op.form.rounding);
  for (std::size_t cell = 0; cell < product.d.cells.size(); ++cell) {
    write_element(
        warp, product.d.cells[cell], bits_in(product.d.type),
        result_of({a, b, c, cell / n * k, cell % n * k, cell, k, product.fused_terms}, op.form));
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
                 operand(2, product->b.transposed()), operand(3, product->c),
                 is_in_halves ? product->shape.k / 2 : product->shape.k});

  emit_gathering(decoder);
  Op& op = decoder.emit_event(vectorised<multiply_matrices>(), kSinkSlot, {});
  op.immediate = std::ssize(all) - 1;
  op.waits = true;
  op.cycles = kCyclesPerProduct;
  op.form = decoder.form();
  if (op.form.result == ptx::Type::kF32) op.form.rounding = Rounding::kToZero;
}

}  // namespace warpwatch::emulator
