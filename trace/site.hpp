// A site is a point in a kernel where events happen: what is the same at every visit.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "trace/ids.hpp"
#include "trace/memory.hpp"
#include "trace/texture.hpp"

namespace warpwatch::trace {

enum class SiteKind : std::uint8_t {
  kEntry,   ///< The kernel starts.
  kExit,    ///< Lanes end.
  kStep,    ///< Lanes enter a basic block.
  kBranch,  ///< A conditional branch.
  kCall,    ///< A call of a function that was not inlined.
  kBarrierArrive,
  kBarrierRelease,
  kSwitchedOff,  ///< Lanes pass the place where a switched-off call stood.
  kLoad,
  kStore,
  kAtomic,
  kFence,
  kWarpSync,
  kShuffle,
  kVote,  ///< Also matches and warp reductions.
  kMatrixProduct,
  kCopyCommit,  ///< Closes a group of the thread's asynchronous copies.
  kCopyWait,    ///< Waits for such groups.
  kBulkRead,    ///< A bulk copy's source; its plane has the bytes.
  kBulkWrite,   ///< Its destination, in the same way.
  kPhaseInit,   ///< This and the next two have an mbarrier's address, and see PhasePlane.
  kPhaseArrive,
  kPhaseWait,
  kClusterArrive,
  kClusterWait,
  kFetch,   ///< Of a texture. trace/texels.hpp tells which bytes it read.
  kLaunch,  ///< Of a child grid. Its plane has the child's number among those of this launch.
};
inline constexpr SiteKind kLastSiteKind = SiteKind::kLaunch;

enum class AtomicOp : std::uint8_t {
  kAdd,
  kMin,
  kMax,
  kIncrement,
  kDecrement,
  kAnd,
  kOr,
  kXor,
  kExchange,
  kCompareAndSwap,
};

enum class Scope : std::uint8_t { kBlock, kDevice, kSystem };

/// PTX's memory orders. `atomicAdd` and its kin are relaxed.
enum class Order : std::uint8_t { kWeak, kVolatile, kRelaxed, kAcquire, kRelease, kAcquireRelease };

enum class ShuffleMode : std::uint8_t { kIndex, kUp, kDown, kButterfly };

enum class BarrierForm : std::uint8_t {
  kOneCall,  ///< As `__syncthreads()`: all live threads must be at the same call.
  kAnyCall,  ///< All live threads, wherever each calls it.
  kCounted,  ///< As many threads as it says.
};

/// Each of the two kinds of asynchronous copy has groups of its own.
enum class Copy : std::uint8_t { kNotAsync, kPerThread, kBulk };

/// What an event does to an mbarrier, with the count and the bytes of its planes.
enum class Arrival : std::uint8_t {
  kPlain,        ///< Expects the bytes, and then arrives.
  kDrop,         ///< The same, and later phases expect that many arrivals fewer.
  kBytesLand,    ///< The bytes have come, or will when the bulk copy before this event lands.
  kAfterCopies,  ///< Arrives when the thread's earlier copies land, and holds the phase until then.
};

enum class MatrixRole : std::uint8_t { kNoMatrix, kA, kB, kAccumulator, kEightByEight, kProduct };

/// A tensor core multiplies A, of m by k, with B, of k by n.
struct Matrix {
  MatrixRole role = MatrixRole::kNoMatrix;
  std::uint32_t m = 0, n = 0, k = 0;
  /// Of an element; in a product, of one of A's.
  std::uint32_t bits = 0;

  bool operator==(const Matrix&) const = default;
};

struct Site {
  SiteKind kind = SiteKind::kStep;
  /// With `inlined_at`, its Place. This is 0 inside a library's function that was not inlined, so
  /// prefer `WarpEvent::line`.
  Line line = 0;
  PlaceId inlined_at = kNone;
  ModuleId module = 0;
  /// The line of that module's PTX.
  std::uint32_t ptx_line = 0;

  /// Bytes that each lane loads, stores or shuffles.
  std::uint8_t width = 0;
  /// What the instruction takes its bytes for.
  Scalar scalar = Scalar::kBytes;
  Order order = Order::kWeak;
  Scope scope = Scope::kDevice;
  AtomicOp atomic = AtomicOp::kAdd;
  ShuffleMode shuffle = ShuffleMode::kIndex;
  /// A volatile load on which a loop spins until another thread writes.
  bool is_spun_on = false;

  /// A step's source lines in the order that they first run, `line` first.
  std::vector<Line> lines;
  /// A branch's two steps. The compiler may have inverted the source's condition.
  SiteId taken = kNone, not_taken = kNone;
  /// The first step that both of a branch's paths must reach; none if they only meet at the end.
  SiteId rejoin = kNone;

  /// In the code of a library such as CUB, Thrust or cooperative groups, which a user cannot tune.
  bool in_library = false;
  BarrierForm barrier = BarrierForm::kOneCall;
  /// For the read and the write of a copy that only starts here, and for its commit and wait.
  Copy copy = Copy::kNotAsync;
  /// The newest groups that a wait lets stay in flight.
  std::uint32_t groups_left = 0;
  Arrival arrival = Arrival::kPlain;
  /// A matrix's load or store is several plain accesses, which follow each other.
  Matrix matrix;
  /// Of a fetch, or of a load or store that goes to a surface.
  Geometry geometry = Geometry::kNoTexture;
  Lookup lookup = Lookup::kSample;

  bool is_access() const {
    return kind == SiteKind::kLoad || kind == SiteKind::kStore || kind == SiteKind::kAtomic;
  }
  bool is_bulk() const { return kind == SiteKind::kBulkRead || kind == SiteKind::kBulkWrite; }
  bool is_phase() const { return kind >= SiteKind::kPhaseInit && kind <= SiteKind::kPhaseWait; }
  bool has_address() const { return is_access() || is_bulk() || is_phase(); }
  bool is_warp_function() const {
    return kind == SiteKind::kWarpSync || kind == SiteKind::kShuffle || kind == SiteKind::kVote;
  }
  /// The 32-bit words that hold one value.
  std::uint32_t value_words() const { return (width + 3U) / 4; }
  /// How many of `BlockLog::planes` an event at this site has.
  std::uint32_t plane_count() const;

  bool operator==(const Site&) const = default;
};

}  // namespace warpwatch::trace
