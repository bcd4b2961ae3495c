#include "trace/ptx/matrices.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace warpwatch::ptx {
namespace {

using trace::Matrix;
using trace::MatrixRole;

constexpr std::uint32_t kGroups = 8, kLanesPerGroup = 4;

/// Reads a modifier such as "m16n8k16".
std::optional<Matrix> matrix_shape(const Instruction& instruction) {
  constexpr std::string_view kKnown[] = {"m8n8k4",   "m8n8k16",  "m16n8k4",  "m16n8k8",
                                         "m16n8k16", "m16n8k32", "m16n16k8", "m16n16k16",
                                         "m32n8k16", "m8n32k16"};
  for (const std::string_view name : kKnown) {
    if (!instruction.has(name)) continue;
    const auto after = [&](char letter) {
      return static_cast<std::uint32_t>(std::stoi(std::string(name.substr(name.find(letter) + 1))));
    };
    return Matrix{.m = after('m'), .n = after('n'), .k = after('k')};
  }
  return {};
}

/// An input, with k along its rows: each group of lanes has a row, and each lane a word of it.
/// A's second word is 8 rows down, while B's words first go along k.
Fragment input_fragment(std::uint32_t rows, std::uint32_t k, Type type, bool is_a) {
  const std::uint32_t per_word = std::max(4 / size_of(type), 1U);
  Fragment fragment{rows, k, type, {0, per_word}, {1, 0}};
  std::vector<MatrixCell>& steps = fragment.element_steps;
  for (std::uint32_t step = 1; step < per_word; step *= 2) steps.push_back({0, step});
  std::uint32_t down = kGroups;
  if (is_a && down < rows) steps.push_back({std::exchange(down, 2 * down), 0});
  for (std::uint32_t step = kLanesPerGroup * per_word; step < k; step *= 2) {
    steps.push_back({0, step});
  }
  for (; down < rows; down *= 2) steps.push_back({down, 0});
  return fragment;
}

Fragment accumulator_fragment(std::uint32_t rows, std::uint32_t columns, Type type) {
  Fragment fragment{rows, columns, type, {0, 2}, {1, 0}, {{0, 1}}};
  for (std::uint32_t step = kGroups; step < rows; step *= 2) {
    fragment.element_steps.push_back({step, 0});
  }
  if (columns > kGroups) fragment.element_steps.push_back({0, kGroups});
  return fragment;
}

Fragment fragment_for(MatrixRole role, const Matrix& shape, Type type, bool is_wmma) {
  // The hardware works a wide product out as the transpose of a tall one.
  const bool is_wide = shape.n > shape.m;
  if (role == MatrixRole::kAccumulator) {
    return is_wide ? accumulator_fragment(shape.n, shape.m, type).transposed()
                   : accumulator_fragment(shape.m, shape.n, type);
  }
  Fragment fragment = role == MatrixRole::kA
                          ? input_fragment(shape.m, shape.k, type, !is_wide)
                          : input_fragment(shape.n, shape.k, type, is_wide).transposed();
  // It always has 16 halves, as the first tensor cores needed.
  if (is_wmma && type == Type::kF16) fragment.element_steps.resize(4);
  return fragment;
}

bool fills(const Fragment& fragment, const Operand& registers) {
  return registers.kind == OperandKind::kVector &&
         registers.elements.size() * std::max(fragment.bits(), 32U) ==
             std::size_t{fragment.elements()} * fragment.bits();
}

/// Halves whose neighbours in a register lie in different rows are moved as they lie, and
/// transposed on the way.
void split_into_parts(MatrixMove& move) {
  Fragment& accessed = move.accessed = move.held;
  std::vector<MatrixCell>& steps = accessed.element_steps;
  std::erase(steps, MatrixCell{});
  if (accessed.bits() == 16 && steps[0] == MatrixCell{1, 0}) {
    accessed.lane_step = {0, 2};
    accessed.group_step = {1, 0};
    steps[0] = {0, 1};
  }
  for (const MatrixCell step : steps) {
    if (step != MatrixCell{0, move.elements_per_part}) break;
    move.elements_per_part *= 2;
  }
}

}  // namespace

MatrixCell Fragment::cell(int lane, std::uint32_t element) const {
  MatrixCell at;
  const auto go = [&](MatrixCell step, std::uint32_t times) {
    at = {at.row + step.row * times, at.column + step.column * times};
  };
  go(lane_step, lane % kLanesPerGroup);
  go(group_step, lane / kLanesPerGroup);
  for (std::size_t bit = 0; bit < element_steps.size(); ++bit) {
    go(element_steps[bit], element >> bit & 1);
  }
  return at;
}

Fragment Fragment::transposed() const {
  Fragment turned = *this;
  std::swap(turned.rows, turned.columns);
  for (MatrixCell* step : {&turned.lane_step, &turned.group_step}) {
    std::swap(step->row, step->column);
  }
  for (MatrixCell& step : turned.element_steps) std::swap(step.row, step.column);
  return turned;
}

Fragment eight_by_eights(std::uint32_t count, bool each_transposed) {
  Fragment fragment = accumulator_fragment(kGroups, kGroups, Type::kB16);
  if (each_transposed) fragment = fragment.transposed();
  for (; fragment.rows < count * kGroups; fragment.rows *= 2) {
    fragment.element_steps.push_back({fragment.rows, 0});
  }
  return fragment;
}

std::optional<Product> matrix_product(const Instruction& instruction) {
  const bool is_wmma = instruction.opcode == Opcode::kWmma;
  std::optional<Matrix> shape = matrix_shape(instruction);
  std::vector<Type> types = instruction.types;
  // A `wmma` of halves names only the types of D and C.
  if (is_wmma && types.size() == 2) types.insert(types.begin() + 1, 2, Type::kF16);
  if (!shape || types.size() != 4 || instruction.operands.size() != 4 ||
      size_of(types[1]) * shape->k < 16) {
    return {};
  }

  const auto fragment = [&](MatrixRole role, std::size_t nth) {
    return fragment_for(role, *shape, types[nth], is_wmma);
  };
  shape->role = MatrixRole::kProduct;
  shape->bits = 8 * size_of(types[1]);
  Product product{*shape, fragment(MatrixRole::kAccumulator, 0), fragment(MatrixRole::kA, 1),
                  fragment(MatrixRole::kB, 2), fragment(MatrixRole::kAccumulator, 3)};
  const std::vector<Operand>& operands = instruction.operands;
  const bool fits = fills(product.d, operands[0]) && fills(product.a, operands[1]) &&
                    fills(product.b, operands[2]) && fills(product.c, operands[3]);
  return fits ? std::optional(std::move(product)) : std::nullopt;
}

std::optional<MatrixMove> matrix_move(const Instruction& instruction) {
  const std::vector<Operand>& operands = instruction.operands;
  if (operands.size() < 2 || instruction.types.size() != 1) return {};
  MatrixMove move{.is_store = instruction.opcode == Opcode::kStmatrix || instruction.has("store")};
  move.address = &operands[move.is_store ? 0 : 1];
  move.registers = &operands[move.is_store ? 1 : 0];

  if (instruction.opcode != Opcode::kWmma) {
    const std::uint32_t count = instruction.has("x4") ? 4 : instruction.has("x2") ? 2 : 1;
    move.held = eight_by_eights(count, instruction.has("trans"));
    move.shape = {.role = MatrixRole::kEightByEight, .m = move.held.rows, .n = kGroups};
    move.lanes_name_rows = true;
  } else if (const std::optional<Matrix> shape = matrix_shape(instruction)) {
    move.shape = *shape;
    move.shape.role = instruction.has("a")   ? MatrixRole::kA
                      : instruction.has("b") ? MatrixRole::kB
                                             : MatrixRole::kAccumulator;
    move.held = fragment_for(move.shape.role, *shape, instruction.types[0], true);
    move.is_column_major = instruction.has("col");
    if (move.is_column_major) move.held = move.held.transposed();
    if (operands.size() > 2) move.stride = &operands[2];
  } else {
    return {};
  }
  if (move.address->kind != OperandKind::kAddress || !fills(move.held, *move.registers)) return {};
  move.shape.bits = move.held.bits();
  split_into_parts(move);
  return move;
}

Fragment fragment_of(MatrixRole role, const Matrix& shape) {
  const Type type = shape.bits == 8    ? Type::kB8
                    : shape.bits == 16 ? Type::kB16
                    : shape.bits == 32 ? Type::kB32
                                       : Type::kB64;
  return fragment_for(role, shape, type, false);
}

}  // namespace warpwatch::ptx
