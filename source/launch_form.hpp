// How to launch a kernel that came without a `main`. Every field is a C++ expression, and those
// after `block` may use `grid`, `block` and the template's parameters.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "source/kernels.hpp"

namespace warpwatch::source {

enum class Fill : std::uint8_t { kZeros, kOnes, kDigits, kIndex, kRandom };

struct ArgumentForm {
  Declaration declared;
  /// A scalar's value, a template's type, or an array's number of elements.
  std::string value;
  Fill fill = Fill::kZeros;
  /// Arrays of structures start as zeros and are not printed.
  bool is_number = true;
  bool is_output = false;
  /// Whether a parameter of the kernel says how long this array is.
  bool is_sized = false;
  /// The element that the kernel is given as its first, where it reads a halo before that.
  std::string start;
  /// For a member of a structure that is passed by value, that parameter.
  Declaration owner;

  bool is_array() const { return declared.pointers > 0; }
  /// It is passed as pointers to its rows, which are as many and as long as the grid is wide.
  bool is_table() const { return declared.pointers > 1; }
  bool operator==(const ArgumentForm&) const = default;
};

struct LaunchForm {
  std::string kernel;
  bool enabled = true;
  /// The arguments of a `dim3`, such as "16, 16".
  std::string grid, block;
  /// Whether the source names the block's size, so that it is more than a guess.
  bool is_block_stated = false;
  bool has_dynamic_shared = false;
  std::string shared_bytes;
  std::vector<ArgumentForm> template_arguments, arguments;

  bool operator==(const LaunchForm&) const = default;
};

/// A small launch for each kernel: the source's own block, or else one guessed from how it indexes
/// and from its names and constants, and those of its `headers`. Leaves out a kernel with no honest
/// guess.
std::vector<LaunchForm> guess_launches(std::string_view text, std::string_view headers = {});

}  // namespace warpwatch::source
