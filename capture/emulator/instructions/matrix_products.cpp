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
/// Every shape has a multiple of this many.
constexpr std::size_t kColumns = 8;

bool is_fused(ptx::Type type) { return ptx::is_float(type) && type != ptx::Type::kF64; }

/// For a value that a float can hold.
int aligning_exponent(double value, int least) {
  const int biased = static_cast<int>(std::bit_cast<U64>(value) >> 52) & 0x7ff;
  const int exponent = std::min(std::max(biased - 1023, least), int{-kExponentOfZero});
  return biased == 0 ? kExponentOfZero : exponent;
}

/// With no branch, so that it goes in vectors.
float half_value(U32 bits) {
  const U32 magnitude = (bits & 0x7fff) << 13, sign = (bits & 0x8000) << 16;
  const U32 normal = magnitude + (magnitude >= 0x7c00 << 13 ? 224 << 23 : 112 << 23);
  const float subnormal = static_cast<float>(static_cast<S32>(bits & 0x3ff)) * 0x1p-24F;
  return std::bit_cast<float>(sign |
                              (magnitude < 1 << 23 ? std::bit_cast<U32>(subnormal) : normal));
}

/// Integers too, since a double holds all their sums.
struct Factors {
  alignas(64) std::array<double, kLargestOperand> values;
  alignas(64) std::array<int, kLargestOperand> exponents;

  Factors(const Warp& warp, const MatrixOperand& matrix) {
    using enum ptx::Type;
    const std::size_t count =
        matrix.gather.sources.size() * matrix.gather.piece_bytes / ptx::size_of(matrix.type);
    const auto read = [&]<typename Cell>(Cell, auto value_of) {
      std::array<Cell, kLargestOperand> cells;
      gather_from(warp, matrix.words, matrix.gather, cells.data());
      for (std::size_t at = 0; at < count; ++at) values[at] = value_of(cells[at]);
    };
    const auto as_it_is = [](auto cell) -> double { return cell; };
    // clang-format off
    switch (matrix.type) {
      case kF16: read(std::uint16_t{}, [](U32 bits) { return half_value(bits); }); break;
      case kBf16: read(std::uint16_t{}, [](U32 bits) { return std::bit_cast<float>(bits << 16); }); break;
      case kTf32: read(U32{}, [](U32 bits) { return std::bit_cast<float>(bits >> 13 << 13); }); break;
      case kF32: read(float{}, as_it_is); break;
      case kF64: read(double{}, as_it_is); break;
      case kS8: read(std::int8_t{}, as_it_is); break;
      case kU8: read(std::uint8_t{}, as_it_is); break;
      default: read(S32{}, as_it_is);
    }
    // clang-format on
    if (!is_fused(matrix.type)) return;
    const int least = least_exponent(matrix.type);
    for (std::size_t at = 0; at < count; ++at) exponents[at] = aligning_exponent(values[at], least);
  }
};

/// Some neighbouring cells of C, which are worked out side by side, in vectors.
struct Cells {
  const Factors &a, &b;
  Factors& c;
  /// Where their row starts in A, where their columns start in B, and the length of B's rows.
  std::size_t row, column, step;
  /// Where they are in C, which gets their sums.
  std::size_t first;

  /// Adds that many products at once.
  template <std::size_t kTerms>
  void add_fused(std::size_t from) const {
#pragma GCC ivdep
    for (std::size_t at = 0; at < kColumns; ++at) {
      const auto in_b = [&](std::size_t nth) { return (from + nth) * step + column + at; };
      int exponent = c.exponents[first + at];
#pragma GCC unroll 16
      for (std::size_t nth = 0; nth < kTerms; ++nth) {
        exponent = std::max(exponent, a.exponents[row + from + nth] + b.exponents[in_b(nth)]);
      }
      const double scale = power_of_two(kBitsKeptInSum - exponent);
      // Starting from +0 makes any sum of zeros positive. Whole numbers add exactly in any order.
      double sums[] = {0.0 + std::trunc(c.values[first + at] * scale), 0.0};
#pragma GCC unroll 16
      for (std::size_t nth = 0; nth < kTerms; ++nth) {
        sums[nth % 2] += std::trunc(a.values[row + from + nth] * b.values[in_b(nth)] * scale);
      }
      c.values[first + at] = (sums[0] + sums[1]) * power_of_two(exponent - kBitsKeptInSum);
    }
  }

  /// For doubles, and exact for integers.
  template <std::size_t kTerms>
  void add_chained(std::size_t from) const {
#pragma GCC ivdep
    for (std::size_t at = 0; at < kColumns; ++at) {
      double sum = c.values[first + at];
#pragma GCC unroll 16
      for (std::size_t nth = from; nth < from + kTerms; ++nth) {
        sum = std::fma(a.values[row + nth], b.values[nth * step + column + at], sum);
      }
      c.values[first + at] = sum;
    }
  }
};

/// Rounding towards zero would stop at the largest float.
double overflowed(double sum) { return std::abs(sum) >= 0x1p128 ? sum * HUGE_VAL : sum; }

template <std::size_t kTerms>
void add_products(const MatrixProduct& product, const Factors& a, const Factors& b, Factors& c,
                  std::size_t from) {
  const std::size_t m = product.shape.m, n = product.shape.n, k = product.shape.k;
  const bool fuses = is_fused(product.d.type);
  for (std::size_t row = 0; row < m; ++row) {
    for (std::size_t column = 0; column < n; column += kColumns) {
      const Cells cells{a, b, c, row * k, column, n, row * n + column};
      fuses ? cells.add_fused<kTerms>(from) : cells.add_chained<kTerms>(from);
    }
  }
}

/// Between the two instructions that make one product of tf32.
void round_sums(Factors& c, std::size_t count) {
  const int least = least_exponent(ptx::Type::kF32);
  for (std::size_t at = 0; at < count; ++at) {
    c.values[at] = static_cast<float>(overflowed(c.values[at]));
    c.exponents[at] = aligning_exponent(c.values[at], least);
  }
}

void write_result(Warp& warp, const MatrixOperand& d, const Form& form,
                  std::span<const double> sums) {
  MatrixWords words;
  const auto write = [&](auto cell_of) {
    std::array<decltype(cell_of(0.0)), kLargestOperand> cells;
    for (std::size_t at = 0; at < sums.size(); ++at) cells[at] = cell_of(sums[at]);
    apply(d.gather, cells.data(), words.data());
  };
  if (d.type == ptx::Type::kF64) {
    write([](double sum) { return sum; });
  } else if (d.type == ptx::Type::kF32) {
    write([](double sum) { return canonical(static_cast<float>(overflowed(sum))); });
  } else if (d.type != ptx::Type::kS32) {
    write([&](double sum) -> std::uint16_t { return from_real(overflowed(sum), form); });
  } else if (form.finite) {
    write(
        [](double sum) { return static_cast<S32>(std::clamp<double>(sum, INT32_MIN, INT32_MAX)); });
  } else {
    write([](double sum) { return static_cast<U32>(static_cast<S64>(sum)); });
  }
  write_words(warp, d.words, words);
}

const Op* multiply_matrices(Warp& warp, const Op& op) {
  const MatrixProduct& product = warp.block().program().products[op.immediate];
  warp.block().record(warp, op);
  const Factors a(warp, product.a), b(warp, product.b);
  Factors c(warp, product.c);
  const std::size_t count = std::size_t{product.shape.m} * product.shape.n;
  const std::size_t terms = product.fused_terms;
  const RoundingScope scope(op.form.rounding);
  for (std::size_t done = 0; done < product.shape.k; done += terms) {
    if (done > 0 && is_fused(product.d.type)) round_sums(c, count);
    if (terms == 16) add_products<16>(product, a, b, c, done);
    if (terms == 8) add_products<8>(product, a, b, c, done);
    if (terms == 4) add_products<4>(product, a, b, c, done);
  }
  write_result(warp, product.d, op.form, std::span(c.values).first(count));
  return &op + 1;
}

}  // namespace

void decode_matrix_product(Decoder& decoder) {
  constexpr std::uint8_t kCyclesPerProduct = 16;
  const std::optional<ptx::Product> product = ptx::matrix_product(decoder.instruction());
  if (!product || product->a.type >= ptx::Type::kE4m3) throw Unsupported{};
  const std::uint32_t k = product->shape.k;
  const bool has_known_length =
      k == 4 || k == 8 || k == 16 || (k == 32 && !is_fused(product->a.type));
  if (!has_known_length || product->shape.n % kColumns != 0) throw Unsupported{};
  const auto operand = [&](std::size_t nth, const ptx::Fragment& fragment) {
    return MatrixOperand{
        fragment.type, words_of(decoder, decoder.operand(nth), fragment.type),
        gather_of(nth == 0 ? registers_from_cells(fragment) : cells_from_registers(fragment))};
  };
  // `ptxas` makes two instructions of this one.
  const bool is_in_halves =
      decoder.opcode() == ptx::Opcode::kWmma && product->a.type == ptx::Type::kTf32;
  std::vector<MatrixProduct>& all = decoder.program().products;
  all.push_back({product->shape, operand(0, product->d), operand(1, product->a),
                 operand(2, product->b), operand(3, product->c),
                 is_in_halves ? k / 2 : std::min(k, 16U)});

  emit_gathering(decoder);
  Op& op = decoder.emit_event(widely_vectorised<multiply_matrices>(), kSinkSlot, {});
  op.immediate = std::ssize(all) - 1;
  op.kind = OpKind::kMatrixProduct;
  op.waits = true;
  op.cycles = kCyclesPerProduct;
  op.form = decoder.form();
  if (op.form.result == ptx::Type::kF32) op.form.rounding = Rounding::kToZero;
}

}  // namespace warpwatch::emulator
