#include "trace/ptx/images.hpp"

#include <algorithm>
#include <string_view>

namespace warpwatch::ptx {
namespace {

template <std::size_t kCount>
std::size_t place_of_modifier(const Instruction& instruction,
                              const std::string_view (&modifiers)[kCount]) {
  return std::ranges::find_if(modifiers,
                              [&](std::string_view word) { return instruction.has(word); }) -
         modifiers;
}

std::span<const Operand> as_list(const Operand& operand) {
  return operand.kind == OperandKind::kVector ? operand.elements : std::span(&operand, 1);
}

}  // namespace

bool uses_image(const Instruction& instruction) {
  constexpr std::string_view kStarts[] = {"tex.", "tld4.", "suld.b.", "sust.b."};
  return std::ranges::any_of(
      kStarts, [&](std::string_view start) { return instruction.mnemonic.starts_with(start); });
}

std::optional<ImageAccess> image_access(const Instruction& instruction) {
  if (!uses_image(instruction) || instruction.types.empty()) return {};
  const bool is_fetch = instruction.mnemonic[0] == 't',
             is_store = instruction.mnemonic.starts_with("sust");
  // With no mipmaps, a level or a gradient changes nothing.
  const std::size_t extra = instruction.has("level") ? 1 : instruction.has("grad") ? 2 : 0;
  const std::size_t geometry =
      place_of_modifier(instruction, {"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"}) + 1;
  if (instruction.operands.size() != 2 + extra ||
      geometry > static_cast<std::size_t>(trace::Geometry::kLayeredCube)) {
    return {};
  }
  const Operand &address = instruction.operands[is_store ? 0 : 1],
                &values = instruction.operands[is_store ? 1 : 0];
  if (address.kind != OperandKind::kAddress || address.elements.size() != 2 ||
      values.kind == OperandKind::kPair) {
    return {};
  }

  ImageAccess access{.site = {.geometry = static_cast<trace::Geometry>(geometry)},
                     .handle = address.elements.data(),
                     .coordinates = as_list(address.elements[1]),
                     .values = as_list(values)};
  const std::uint32_t bytes = size_of(instruction.types[0]) * access.values.size();
  if (access.coordinates.size() > 4 || access.values.size() > 4 || bytes > 16 ||
      (is_fetch && bytes != 16)) {
    return {};
  }
  using enum trace::Lookup;
  if (is_fetch) {
    access.site.kind = trace::SiteKind::kFetch;
    access.site.lookup = instruction.mnemonic.starts_with("tld4") ? kGather
                         : is_float(instruction.types.back())     ? kSample
                                                                  : kIndex;
    access.site.scalar = is_float(instruction.types[0])    ? trace::Scalar::kFloat
                         : is_signed(instruction.types[0]) ? trace::Scalar::kSigned
                                                           : trace::Scalar::kUnsigned;
    access.gathered = static_cast<int>(place_of_modifier(instruction, {"r", "g", "b", "a"}));
  } else {
    access.site.kind = is_store ? trace::SiteKind::kStore : trace::SiteKind::kLoad;
    access.site.lookup = instruction.has("clamp")  ? kClamp
                         : instruction.has("zero") ? kZero
                                                   : kTrap;
    access.site.width = bytes;
  }
  return access;
}

}  // namespace warpwatch::ptx
