// A kernel as the interpreter runs it: decoded once into operations on whole warps.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "trace/block_log.hpp"
#include "trace/ptx/opcode.hpp"

namespace warpwatch::emulator {

using trace::kNone;
using trace::kWarpSize;
using trace::LaneMask;
using trace::Lanes;
using trace::Plane;

/// One 32-bit register of all lanes. A 64-bit value takes two neighbours, the low word first. A
/// predicate is 0 or all ones, and the upper bits of a 16-bit value mean nothing.
struct alignas(64) Register : Plane {};

/// A register of the running function or, from kFirstConstant on, one of
/// `DecodedKernel::constants`.
using Slot = std::uint32_t;
inline constexpr Slot kFirstConstant = 0x80000000;
/// Every frame starts with these: two for results that nobody wants, then the carry flag.
inline constexpr Slot kSinkSlot = 0, kCarrySlot = 2;

/// An index into `DecodedKernel::code`.
using Pc = std::uint32_t;

class Warp;
struct Op;
struct Arithmetic;

/// Runs an operation for the active lanes. Gives the next one, or null if other lanes are next.
using Handler = const Op* (*)(Warp&, const Op&);

enum class Rounding : std::uint8_t { kNearest, kToZero, kDown, kUp, kAway };

/// What the modifiers of an instruction say, for handlers that serve many forms.
struct Form {
  ptx::Type type = ptx::Type::kB32;
  /// The type of each input, and of the result.
  std::array<ptx::Type, 4> inputs{};
  ptx::Type result = ptx::Type::kB32;
  Rounding rounding = Rounding::kNearest;
  bool flush = false;
  bool saturate = false;
  /// Negative results become 0; infinite ones become the largest number.
  bool relu = false, finite = false;
  /// Picks a variant; each instruction gives it its own meaning.
  std::uint8_t mode = 0;
};

/// One lane's inputs, each extended to 64 bits as its type says.
struct Inputs {
  std::uint64_t a, b, c, d;
};

/// What an instruction computes for one lane.
using Rule = std::uint64_t (*)(const Form&, const Inputs&);

/// What an operation does, for code that runs it for a whole block at once.
enum class OpKind : std::uint8_t {
  /// It can only be interpreted.
  kOther,
  /// It only makes an event, gathers lanes or lands copies.
  kMark,
  kArithmetic,
  // These give a value that stays the same all through the launch, or the block.
  kReadOfLaunch,
  kReadOfBlock,
  // Their handlers touch nothing but one warp's registers.
  kRule,
  kWarpFunction,
  kRearrangement,
  kMatrixProduct,

  kLoad,
  kStore,
  /// An atomic whose result nothing uses; kSum if it adds integers.
  kBlindAtomic,
  kSum,
  /// A whole `cp.async` of each thread. Its outputs are free slots.
  kCopy,

  kJump,
  /// Jumps where its input holds, and kSkip where it does not.
  kBranch,
  kSkip,
  /// A plain `__syncthreads()`.
  kBarrier,
  kExit,
};

struct Op {
  Handler run = nullptr;
  trace::SiteId site = kNone;
  /// Cycles until the next operation can issue.
  std::uint8_t cycles = 0;
  /// Whether it needs the result of a load.
  bool waits = false;
  /// Bytes that each lane moves.
  std::uint8_t width = 0;
  OpKind kind = OpKind::kOther;
  std::array<Slot, 4> out{};
  std::array<Slot, 6> in{};
  /// The line that its events count at; 0 in a header's function, which counts at its call.
  Line line = 0;
  std::int64_t immediate = 0;

  /// Where a branch goes, and where its two paths meet again; kNone if only by returning.
  Pc target = kNone, rejoin = kNone;
  /// The rest of an operation that waits for other lanes, given all those that took part.
  void (*finish)(Warp&, const Op&, LaneMask) = nullptr;
  Rule rule = nullptr;
  const Arithmetic* arithmetic = nullptr;
  Form form;
};

/// Bytes of a thread's stack, counted from the start of a frame.
struct StackRange {
  std::uint32_t offset = 0, bytes = 0;
};

struct Routine {
  /// kNone for a function that the kernel cannot reach.
  Pc entry = kNone;
  std::uint32_t slots = 0;
  std::uint32_t stack_bytes = 0;
  std::vector<StackRange> parameters, results;
};

/// Where a call's arguments and results lie in the caller's frame.
struct CallSite {
  std::vector<StackRange> arguments, results;
  /// For what a function of the device runtime hands out.
  StackRange buffer;
};

struct OwnArray {
  std::uint32_t routine = 0;
  StackRange range;
};

/// Piece n of its result is the one at byte `sources[n]` of its input.
struct Gather {
  std::uint32_t piece_bytes = 1;
  std::vector<std::uint16_t> sources;
};

/// Moves elements between the registers of a warp's lanes.
struct Rearrangement {
  std::vector<Slot> from, to;
  Gather gather;
};

/// A matrix in registers. `gather` leads from those to its cells, row by row; a result's leads
/// back.
struct MatrixOperand {
  ptx::Type type = ptx::Type::kF32;
  std::vector<Slot> words;
  Gather gather;
};

struct MatrixProduct {
  trace::Matrix shape;
  MatrixOperand d, a, b, c;
  /// How many products of a row and a column are added at once.
  std::size_t fused_terms = 0;
};

struct SharedArray {
  trace::RegionId region = 0;
  /// Its place in the block's shared memory. A dynamic array is last and takes the rest.
  std::uint32_t offset = 0, bytes = 0;
  bool is_dynamic = false, starts_as_zeros = false;
};

struct DecodedKernel {
  std::vector<Op> code;
  std::vector<Register> constants;
  /// Parallel to ptx::Module::functions.
  std::vector<Routine> routines;
  std::uint32_t kernel = 0;

  // Tables that an operation's `immediate` indexes.
  std::vector<CallSite> calls;
  std::vector<std::vector<Pc>> jump_tables;
  std::vector<std::string> unsupported;
  std::vector<Rearrangement> rearrangements;
  std::vector<MatrixProduct> products;

  /// Their addresses are told apart by kOwnArraySpacing.
  std::vector<OwnArray> own_arrays;

  std::vector<SharedArray> shared;
  std::uint32_t static_shared_bytes = 0;
  /// Where each of the kernel's arguments lies among them all.
  std::vector<StackRange> arguments;
  std::uint32_t argument_bytes = 0;
  /// Whether its blocks may wait for or signal to each other, or ask where and when they run.
  bool blocks_interact = false;
  /// It has atomics on global memory that never look at what was there, so no block waits on them.
  bool has_blind_atomics = false;
  /// Some of those do other than add to integers, so their order matters.
  bool has_ordered_atomics = false;
  /// It reads a clock, or the number of its launch.
  bool differs_by_launch = false;
  bool uses_heap = false;
  bool prints = false;

  bool shares_memory_between_blocks() const { return blocks_interact || has_blind_atomics; }
};

}  // namespace warpwatch::emulator
