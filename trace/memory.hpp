// Memory as the program names it: arrays, allocations and addresses within them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "trace/ids.hpp"

namespace warpwatch::trace {

// Trace files store enumerators by number, here and in all of trace/: add new ones at the end.
enum class Space : std::uint8_t { kGlobal, kShared, kConstant };

enum class Scalar : std::uint8_t { kBytes, kSigned, kUnsigned, kFloat, kBool, kPointer };

/// One scalar, or an array of them, inside a struct. Nested names are joined: "pos.x".
struct Member {
  std::string name;
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
  std::uint32_t count = 1;
  Scalar scalar = Scalar::kBytes;

  bool operator==(const Member&) const = default;
};

/// The type of one element. `bytes` is 0 when it is unknown.
struct ElementType {
  std::string name;
  std::uint32_t bytes = 0;
  Scalar scalar = Scalar::kBytes;
  std::vector<Member> members;

  bool operator==(const ElementType&) const = default;
};

enum class RegionKind : std::uint8_t {
  kUnmapped,       ///< No allocation or variable; an offset is the low bits of the address.
  kVariable,       ///< Declared `__shared__`, `__constant__` or `__device__`.
  kDynamicShared,  ///< `extern __shared__`, whose size each launch gives.
  kDevice,
  kPinned,
  kManaged,
};

struct Region {
  RegionKind kind = RegionKind::kUnmapped;
  Space space = Space::kGlobal;
  /// Empty for an allocation, which each launch names after its parameter.
  std::string name;
  ElementType element;
  /// Declared extents, outermost first; empty for a scalar or an allocation.
  std::vector<std::uint32_t> shape;
  /// The address of byte 0 in its space, from which banks and sectors follow.
  std::uint64_t base = 0;
  std::uint64_t bytes = 0;
  CallId allocated_by = kNone;
  CallId freed_by = kNone;
  /// A variable's name in the PTX.
  std::string symbol;
  DeviceId device = 0;
  /// For a shared array as other blocks of a cluster reach it: the array that it is to its own
  /// block, and that block's rank in the cluster.
  RegionId original = kNone;
  std::uint32_t rank = 0;
  /// A CUDA array, which no pointer reaches. Its offsets count row by row, unlike the hardware's.
  bool is_cuda_array = false;

  bool operator==(const Region&) const = default;
};

/// Every trace starts with one unmapped region for each space.
constexpr RegionId unmapped_region(Space space) { return static_cast<RegionId>(space); }
std::vector<Region> unmapped_regions();

/// A byte of a region. An access out of bounds has an offset below 0 or beyond the end.
class Address {
 public:
  constexpr Address() = default;
  constexpr Address(RegionId region, std::int64_t offset)
      : bits_(static_cast<std::uint64_t>(offset) << kRegionBits | region) {}

  constexpr RegionId region() const { return bits_ & ((1U << kRegionBits) - 1); }
  constexpr std::int64_t offset() const { return static_cast<std::int64_t>(bits_) >> kRegionBits; }

  bool operator==(const Address&) const = default;

 private:
  static constexpr int kRegionBits = 24;
  std::uint64_t bits_ = 0;
};

}  // namespace warpwatch::trace
