// The operands of the instructions that go through a texture or surface object.
#pragma once

#include <optional>
#include <span>

#include "trace/ptx/module.hpp"
#include "trace/site.hpp"

namespace warpwatch::ptx {

struct ImageAccess {
  /// A fetch, or a surface's load or store.
  trace::Site site;
  const Operand* handle = nullptr;
  std::span<const Operand> coordinates, values;
  /// The channel that a gather takes.
  int gathered = 0;
};

bool uses_image(const Instruction& instruction);

/// Empty for any other instruction, and for a form with an offset, a comparison or half results.
std::optional<ImageAccess> image_access(const Instruction& instruction);

}  // namespace warpwatch::ptx
