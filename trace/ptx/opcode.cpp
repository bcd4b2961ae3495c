#include "trace/ptx/opcode.hpp"

#include <algorithm>
#include <array>

namespace warpwatch::ptx {
namespace {

// Each table is in the order of its enumeration.
// clang-format off
constexpr auto kOpcodeNames = std::to_array<std::string_view>({
  "abs", "activemask", "add", "addc", "alloca", "and", "atom", "bar", "barrier", "bfe", "bfi",
  "bfind", "bmsk", "bra", "brev", "brkpt", "brx", "call", "clz", "cnot", "copysign", "cos", "cvt",
  "cvta", "div", "dp2a", "dp4a", "ex2", "exit", "fence", "fma", "fns", "isspacep", "ld", "ldu",
  "lg2", "lop3", "mad", "mad24", "madc", "match", "max", "membar", "min", "mov", "mul", "mul24",
  "nanosleep", "neg", "not", "or", "popc", "prefetch", "prmt", "rcp", "red", "redux", "rem", "ret",
  "rsqrt", "sad", "selp", "set", "setp", "shf", "shfl", "shl", "shr", "sin", "slct", "sqrt", "st",
  "stackrestore", "stacksave", "sub", "subc", "szext", "tanh", "testp", "trap", "vote", "xor",
    "cp", "elect", "getctarank", "griddepcontrol", "ldmatrix", "mapa", "mbarrier", "mma",
    "movmatrix", "stmatrix", "wmma"});
constexpr auto kTypeNames = std::to_array<std::string_view>({
  "pred", "b8", "b16", "b32", "b64", "b128", "u8", "u16", "u32", "u64", "s8", "s16", "s32", "s64",
  "f16", "f16x2", "bf16", "bf16x2", "f32", "f64", "tf32", "e4m3", "e4m3x2", "e5m2", "e5m2x2"});
constexpr auto kTypeSizes = std::to_array<std::uint8_t>({
  1, 1, 2, 4, 8, 16, 1, 2, 4, 8, 1, 2, 4, 8, 2, 4, 2, 4, 4, 8, 4, 1, 2, 1, 2});
constexpr auto kSpaceNames = std::to_array<std::string_view>({
  "generic", "reg", "param", "local", "shared", "global", "const"});
// clang-format on

static_assert(kOpcodeNames.size() == static_cast<std::size_t>(Opcode::kOther));
static_assert(kTypeNames.size() == static_cast<std::size_t>(Type::kE5m2x2) + 1);
static_assert(kTypeSizes.size() == kTypeNames.size());

template <typename Enum, std::size_t N>
std::optional<Enum> find_name(const std::array<std::string_view, N>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

Opcode opcode_named(std::string_view name) {
  return find_name<Opcode>(kOpcodeNames, name).value_or(Opcode::kOther);
}

std::optional<Type> type_named(std::string_view name) { return find_name<Type>(kTypeNames, name); }

std::optional<StateSpace> space_named(std::string_view name) {
  // "shared::cta" and "param::entry" only narrow their spaces.
  return find_name<StateSpace>(kSpaceNames, name.substr(0, name.find("::")));
}

std::string_view name_of(Type type) { return kTypeNames[static_cast<std::size_t>(type)]; }

std::uint32_t size_of(Type type) { return kTypeSizes[static_cast<std::size_t>(type)]; }

}  // namespace warpwatch::ptx
