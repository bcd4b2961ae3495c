// Which lane holds which element of a matrix, and which of them it moves to or from memory.
//
// The PTX manual gives the layouts of `mma` and `ldmatrix`. Those of `wmma` are unspecified, and
// are an H100's here.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "trace/ptx/module.hpp"
#include "trace/site.hpp"

namespace warpwatch::ptx {

struct MatrixCell {
  std::uint32_t row = 0, column = 0;

  auto operator<=>(const MatrixCell&) const = default;
};

/// A matrix as a warp's registers hold it. Each lane has as many elements, packed from the low
/// bits.
struct Fragment {
  std::uint32_t rows = 0, columns = 0;
  Type type = Type::kB16;
  /// From a lane to the next of its group of four, and from a group to the next.
  MatrixCell lane_step, group_step;
  /// What each bit of an element's number adds. A step of nothing makes copies.
  std::vector<MatrixCell> element_steps;

  std::uint32_t bits() const { return 8 * size_of(type); }
  std::uint32_t elements() const { return 1U << element_steps.size(); }
  MatrixCell cell(int lane, std::uint32_t element) const;
  Fragment transposed() const;
};

/// The operands of `D = A * B + C`.
struct Product {
  trace::Matrix shape;
  Fragment d, a, b, c;
};

/// Of an `mma` or a `wmma.mma`; nothing for a shape or a type that is not known here.
std::optional<Product> matrix_product(const Instruction& instruction);

/// A load or store of a matrix, as the plain accesses, or parts, that the hardware makes of it.
struct MatrixMove {
  trace::Matrix shape;
  bool is_store = false;
  const Operand *registers = nullptr, *address = nullptr;
  /// Elements from one row in memory to the next; null if the rows follow each other.
  const Operand* stride = nullptr;
  /// Whether lane n gives the address of row n, so that there is no stride.
  bool lanes_name_rows = false;
  /// Both with rows as they lie in memory: what the lanes hold, and what they access.
  Fragment held, accessed;
  bool is_column_major = false;
  /// The neighbouring elements of `accessed` that a lane moves at once.
  std::uint32_t elements_per_part = 1;

  std::uint32_t parts() const { return accessed.elements() / elements_per_part; }
  std::uint32_t width() const { return elements_per_part * size_of(accessed.type); }
};

/// Of a `wmma.load`, `wmma.store`, `ldmatrix` or `stmatrix`, in the same way.
std::optional<MatrixMove> matrix_move(const Instruction& instruction);

/// So many matrices of 8 by 8 halves, one below the other, as `ldmatrix` gives them.
Fragment eight_by_eights(std::uint32_t count, bool each_transposed);

/// How a warp holds one operand of a site's product.
Fragment fragment_of(trace::MatrixRole role, const trace::Matrix& shape);

}  // namespace warpwatch::ptx
