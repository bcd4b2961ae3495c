// What a second, unoptimised run of some blocks showed: their variables, and how values flowed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "trace/cell.hpp"
#include "trace/trace.hpp"

namespace warpwatch::trace {

/// Who used one cell in one launch.
struct CellUse {
  LaunchId launch = 0;
  Cell cell;
  /// How many blocks read it and wrote it, and the first few of each. The last writer leads.
  std::uint64_t reader_count = 0, writer_count = 0;
  std::vector<BlockIndex> readers, writers;
  /// The last write. `is_whole` is false if that left only a part of the cell.
  std::uint32_t thread = 0;
  Line line = 0;
  std::uint64_t bits = 0;
  bool is_whole = true;
};

/// A function, an inlined call of one, or a block within those.
struct LexicalScope {
  /// It comes earlier. None for a function or an inlined call, whose code sees no outer variable.
  std::uint32_t parent = kNone;
  std::string function;
};

struct SourceVariable {
  std::string name;
  Line line = 0;
  std::uint32_t scope = 0;
  ElementType element;
  std::vector<std::uint32_t> shape;
  /// Its first byte in its function's stack frame, or else among the words that marks set.
  std::uint32_t offset = 0;
  bool is_on_stack = false;
};

/// No more of a variable is kept or shown.
inline constexpr std::uint32_t kMostVariableBytes = 256;

enum class MarkKind : std::uint32_t {
  kLine,    ///< A visit of the line `id` begins.
  kScope,   ///< The lanes are now in that scope.
  kWord,    ///< A word of a variable gets a value.
  kForget,  ///< That word has none.
  kStack,   ///< A word of the stack gets a value.
  kCall,    ///< A function begins, with its frame at byte `id` of the stack.
  kReturn,
};

/// Something that happened to the variables of some lanes of a warp.
struct Mark {
  MarkKind kind = MarkKind::kLine;
  LaneMask mask = 0;
  std::uint32_t id = 0;
  /// The lanes' values are in `Flow::planes`, unless all have this one.
  std::uint32_t plane = kNone, value = 0;
};

struct WarpMarks {
  BlockIndex block = 0;
  std::uint32_t warp = 0;
  std::vector<Mark> marks;
  /// Whether it went on after these.
  bool is_cut = false;
};

/// An index into `Flow::nodes`. Node 0 stands for all that depends on no cell.
using NodeId = std::uint32_t;

enum class ValueKind : std::uint8_t {
  kInput,       ///< A global or constant cell, as it was when the launch began.
  kWrite,       ///< A store or an atomic, to shared or global memory.
  kShuffle,     ///< What a thread got from the lane `from`.
  kNotFinite,   ///< The operation `name` made a NaN or an infinity from finite values.
  kUnwritten,   ///< Shared memory that nothing had written.
  kOutside,     ///< A read beyond its array.
  kOtherBlock,  ///< A global cell that a block which was not followed also writes.
  kUnfollowed,  ///< What came out of the instruction `name`.
  kTooLong,     ///< All that was made after the graph was full.
};

/// A point at which a value has a name. One that is read twice is there once.
struct Value {
  Address address;
  std::uint64_t bits = 0;
  BlockIndex block = 0;
  std::uint32_t thread = 0;
  Line line = 0;
  /// How many marks its warp had made.
  std::uint32_t marks = 0;
  /// Of a NaN or an infinity: the kNotFinite or kInput that it goes back to, if any.
  NodeId origin = 0;
  /// An index into `Flow::names`.
  std::uint32_t name = 0;
  ValueKind kind = ValueKind::kInput;
  std::uint8_t bytes = 0, from = 0;
  std::uint8_t is_atomic = 0;
};

/// What two earlier nodes came to, or else a Value that was made from one.
struct Node {
  static constexpr std::uint32_t kValueBit = 1U << 31;

  NodeId first = 0;
  std::uint32_t second = 0;

  bool is_value() const { return (second & kValueBit) != 0; }
  std::uint32_t value() const { return second & ~kValueBit; }
};

/// Where a region lay in that run, by which its pointers get their names.
struct RegionSpan {
  std::uint64_t base = 0, bytes = 0;
  /// None for the stack.
  RegionId region = 0;
  std::uint32_t reserved = 0;
};

struct Flow {
  /// Of one cell, for each launch that used it, if that was asked. Such a Flow has no more.
  std::vector<CellUse> uses;

  LaunchId launch = kNone;
  std::vector<BlockIndex> blocks;
  std::vector<LexicalScope> scopes;
  std::vector<SourceVariable> variables;
  std::vector<WarpMarks> warps;
  std::vector<Plane> planes;
  std::vector<RegionSpan> spans;
  std::vector<Node> nodes = {{}};
  std::vector<Value> values;
  std::vector<std::string> names = {""};

  /// Null for a node that only joins two others.
  const Value* value_of(NodeId id) const {
    return nodes[id].is_value() ? &values[nodes[id].value()] : nullptr;
  }
};

void put_flow(ByteWriter& writer, const Flow& flow);
Flow get_flow(ByteReader& reader);

/// Throws Error unless every index and enumerator is in range.
void validate(const Trace& trace, const Flow& flow);

}  // namespace warpwatch::trace
