// The instruction names and data types of PTX.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpwatch::ptx {

/// The part of a mnemonic before its first dot. Any other name parses as kOther.
// clang-format off
enum class Opcode : std::uint8_t {
  kAbs, kActivemask, kAdd, kAddc, kAlloca, kAnd, kAtom, kBar, kBarrier, kBfe, kBfi, kBfind, kBmsk,
  kBra, kBrev, kBrkpt, kBrx, kCall, kClz, kCnot, kCopysign, kCos, kCvt, kCvta, kDiv, kDp2a, kDp4a,
  kEx2, kExit, kFence, kFma, kFns, kIsspacep, kLd, kLdu, kLg2, kLop3, kMad, kMad24, kMadc, kMatch,
  kMax, kMembar, kMin, kMov, kMul, kMul24, kNanosleep, kNeg, kNot, kOr, kPopc, kPrefetch, kPrmt,
  kRcp, kRed, kRedux, kRem, kRet, kRsqrt, kSad, kSelp, kSet, kSetp, kShf, kShfl, kShl, kShr, kSin,
  kSlct, kSqrt, kSt, kStackrestore, kStacksave, kSub, kSubc, kSzext, kTanh, kTestp, kTrap, kVote, kXor,
  kCp, kElect, kGetctarank, kGriddepcontrol, kLdmatrix, kMapa, kMbarrier, kMma, kMovmatrix,
  kStmatrix, kWmma, kOther,
};

enum class Type : std::uint8_t {
  kPred,
  kB8, kB16, kB32, kB64, kB128,
  kU8, kU16, kU32, kU64,
  kS8, kS16, kS32, kS64,
  kF16, kF16x2, kBf16, kBf16x2, kF32, kF64, kTf32, kE4m3, kE4m3x2, kE5m2, kE5m2x2,
};
// clang-format on

enum class StateSpace : std::uint8_t { kGeneric, kReg, kParam, kLocal, kShared, kGlobal, kConst };

Opcode opcode_named(std::string_view name);

/// These take and give a word with no dot, such as "f32" or "shared".
std::optional<Type> type_named(std::string_view name);
std::optional<StateSpace> space_named(std::string_view name);
std::string_view name_of(Type type);

std::uint32_t size_of(Type type);
constexpr bool is_unsigned(Type type) { return type >= Type::kU8 && type <= Type::kU64; }
constexpr bool is_signed(Type type) { return type >= Type::kS8 && type <= Type::kS64; }
constexpr bool is_float(Type type) { return type >= Type::kF16; }

/// Whether it packs two floats.
constexpr bool is_pair(Type type) {
  return type == Type::kF16x2 || type == Type::kBf16x2 || type == Type::kE4m3x2 ||
         type == Type::kE5m2x2;
}
/// The type of each of those, and any other type itself.
constexpr Type element_of(Type type) {
  return static_cast<Type>(static_cast<int>(type) - is_pair(type));
}

}  // namespace warpwatch::ptx
