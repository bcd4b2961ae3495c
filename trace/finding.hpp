// Findings are data, worded when shown. A trace stores only those that its logs cannot give again.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "trace/block_log.hpp"
#include "trace/ids.hpp"
#include "trace/memory.hpp"
#include "trace/warp.hpp"

namespace warpwatch::trace {

/// Stored by number, so a new one goes at the end, with its row in kFindingKinds.
enum class FindingKind : std::uint8_t {
  kSharedRace,
  kGlobalRace,
  kUninitializedRead,
  kOutOfBounds,
  kMisaligned,
  kBarrierDivergence,
  kBadWarpMask,
  kLaunchError,
  kAsyncHazard,
  kHang,
  kCrash,
  kBankConflict,
  kUncoalesced,
  kDivergence,
  kNoOverlap,
  kSameValueRace,
  kRuntimeError,
  kUnwrittenResult,
  kLostResult,
  kAliasedShared,
  kFragileBarrier,
  kToleratedRace,
  kUnsynchronisedTimer,
  kUnderfilled,
  kLowOccupancy,
  kAtomicContention,
  kSpill,
  kFirstNan,
};

/// A report calls the last two notes.
enum class Severity : std::uint8_t { kError, kDoubt, kCost };

struct FindingKindRow {
  FindingKind kind;
  /// As reports and `--json` spell it.
  std::string_view name;
  Severity severity;
};

inline constexpr auto kFindingKinds = std::to_array<FindingKindRow>({
    {FindingKind::kSharedRace, "shared-race", Severity::kError},
    {FindingKind::kGlobalRace, "global-race", Severity::kError},
    {FindingKind::kUninitializedRead, "uninitialized-read", Severity::kError},
    {FindingKind::kOutOfBounds, "out-of-bounds", Severity::kError},
    {FindingKind::kMisaligned, "misaligned", Severity::kError},
    {FindingKind::kBarrierDivergence, "barrier-divergence", Severity::kError},
    {FindingKind::kBadWarpMask, "bad-warp-mask", Severity::kError},
    {FindingKind::kLaunchError, "launch-error", Severity::kError},
    {FindingKind::kAsyncHazard, "async-hazard", Severity::kError},
    {FindingKind::kHang, "hang", Severity::kError},
    {FindingKind::kCrash, "crash", Severity::kError},
    {FindingKind::kBankConflict, "bank-conflict", Severity::kCost},
    {FindingKind::kUncoalesced, "uncoalesced", Severity::kCost},
    {FindingKind::kDivergence, "divergence", Severity::kCost},
    {FindingKind::kNoOverlap, "no-overlap", Severity::kCost},
    {FindingKind::kSameValueRace, "same-value-race", Severity::kDoubt},
    {FindingKind::kRuntimeError, "runtime-error", Severity::kError},
    {FindingKind::kUnwrittenResult, "unwritten-result", Severity::kDoubt},
    {FindingKind::kLostResult, "lost-result", Severity::kDoubt},
    {FindingKind::kAliasedShared, "aliased-shared", Severity::kDoubt},
    {FindingKind::kFragileBarrier, "fragile-barrier", Severity::kDoubt},
    {FindingKind::kToleratedRace, "tolerated-race", Severity::kDoubt},
    {FindingKind::kUnsynchronisedTimer, "unsynchronised-timer", Severity::kDoubt},
    {FindingKind::kUnderfilled, "underfilled", Severity::kCost},
    {FindingKind::kLowOccupancy, "low-occupancy", Severity::kCost},
    {FindingKind::kAtomicContention, "atomic-contention", Severity::kCost},
    {FindingKind::kSpill, "spill", Severity::kCost},
    {FindingKind::kFirstNan, "first-nan", Severity::kDoubt},
});

constexpr const FindingKindRow& row_of(FindingKind kind) {
  return kFindingKinds[static_cast<std::size_t>(kind)];
}
static_assert(std::ranges::all_of(kFindingKinds, [](const FindingKindRow& row) {
  return &row_of(row.kind) == &row;
}));

/// Why, where a kind has several reasons. It decides the sentence and the fix.
enum class Cause : std::uint8_t {
  kPlain,
  // Races: who the two are, or what their hand-off lacks.
  kWithinWarp,
  kBetweenWarps,
  kBetweenBlocks,
  kBetweenStreams,
  kLostUpdate,
  kMissingFence,
  // Reads of nothing, and accesses out of bounds.
  kWriterExited,
  kNotDeviceMemory,
  kFreed,
  // Warp masks.
  kCallerNotNamed,
  kNamedLaneAbsent,
  kSourceLaneAbsent,
  // The limit that a launch broke.
  kThreadsPerBlock,
  kBlockExtent,
  kGridExtent,
  kEmptyLaunch,
  kSharedBytes,
  kRegisters,
  // Hangs and crashes.
  kDeadlock,
  kEndlessLoop,
  kTimeLimit,
  kDeviceFault,
  kSignal,
  // Divergence.
  kTwoPaths,
  kIdleLanes,
  // Streams that do not overlap.
  kPageableMemory,
  kDefaultStreamWork,
  kSynchronisingCall,
  // Failed calls, which also have kNotDeviceMemory and kFreed. The first is a crash's too.
  kNullPointer,
  kTooLong,
  kWrongDirection,
  kPointerToPointer,
  kNarrowPitch,
  kNotASymbol,
  kBadHandle,
  kEventNotReached,
  kNotItsAllocation,
  // Crashes of the host, which has kSignal for any other.
  kDevicePointerOnHost,
  kBadPointer,
  kStackOverflow,
  kDivisionByZero,
  kAbort,
  // Lost results.
  kOverwritten,
  kPartlyFetched,
  // Races that a lock, a flag or a wait fails to prevent.
  kMissingAcquire,
  kNarrowScope,
  kCopyInFlight,
  kOwnerNotStarted,
  kOwnerGone,
  // Tolerated races, which also have kMissingAcquire.
  kVolatileFlag,
  kPeek,
  // An access beyond a thread's own array.
  kOwnArray,
  // A hang at an mbarrier.
  kPhaseNeverEnds,

  // Memory that is not there for a kernel or a copy.
  kOtherDevice,
  kNotYetAllocated,
  kFreedTooEarly,
  kNoSuchTexture,
  // A race of a fetch with its own kernel's store, which no barrier mends.
  kStaleTexture,
  // A race of a child grid with the grid that launched it.
  kWithParent,

  // A store that is not finite, which is no finding until its value has been followed back.
  kStoredNan,
  kStoredInfinity,
  kStoredMinusInfinity,
};
inline constexpr Cause kLastCause = Cause::kStoredMinusInfinity;

enum class MistakeKind : std::uint8_t {
  kUnknown,
  kAllocatedInElements,
  kAllocatedTooFew,
  kAllocationFailed,
  kFilledInElements,
  kFilledTooFew,
  kNeverFilled,
  kNeverCleared,
  kDownloadForUpload,
  kNoSharedBytes,
  kSharedInElements,
  kHostPointerPassed,
  kNullPointerPassed,
  kHostPointerCopied,
  kWidthForPitch,
  kWrappedIndex,
  kGridTooSmall,
  kGridAxesSwapped,
  kBarrierForCopies,
};

/// The statement to change, where a finding shows only its symptom.
struct Mistake {
  MistakeKind kind = MistakeKind::kUnknown;
  Line line = 0;
  /// The array, member or parameter that it is about.
  std::string name;
  /// What the statement gives and what is needed: a number each, or one for each axis.
  std::vector<std::uint64_t> given, needed;

  bool operator==(const Mistake&) const = default;
};

enum class Action : std::uint8_t {
  kRun,
  kRead,
  kWrite,
  kAtomic,
  kExit,
  kWaitAtBarrier,
  kCallWarpFunction,
};

/// Who did what, and where: a thread (`launch` is set), a call of the runtime with the work that
/// it queued (`call` is set), or else the host's own code.
struct Witness {
  Action action = Action::kRun;
  /// May be left 0 for a call, whose line is then filled in on opening.
  Line line = 0;
  /// Whether the fault lies on this line, which otherwise only explains it.
  bool blamed = true;

  LaunchId launch = kNone;
  BlockIndex block = 0;
  /// Its linear number in the block.
  std::uint32_t thread = 0;
  /// Where several lanes of the thread's warp act together.
  LaneMask lanes = 0;
  /// In the block's log, which the trace may not hold: see analysis::locate.
  EventIndex event = kNone;
  CallId call = kNone;

  /// The bytes accessed, if `width` is not 0.
  Address address;
  std::uint32_t width = 0;
  /// Their name, such as `tile[3][7]`; filled in on opening.
  std::string cell;

  bool is_thread() const { return launch != kNone; }
  WarpIndex warp() const { return static_cast<WarpIndex>(thread / kWarpSize); }
  int lane() const { return static_cast<int>(thread % kWarpSize); }
  bool operator==(const Witness&) const = default;
};

/// All repeats of one fault or cost, with the evidence of the first.
struct Finding {
  FindingKind kind = FindingKind::kCrash;
  Cause cause = Cause::kPlain;
  /// The first is the subject of the sentence and the moment to jump to. A race has the reader
  /// (or the later writer) and then the writer; an async hazard has the host and then the call
  /// that owns the buffer; a hang has one for each group of lanes that is stuck.
  std::vector<Witness> witnesses;
  std::uint64_t count = 1;
  /// A cost, summed over the repeats, and the least that it could be: passes, sectors, visits or
  /// nanoseconds. For a refused launch or copy, what it asked for and the limit. For a result, the
  /// elements that were not written, or that were fetched, and all that there are.
  std::uint64_t actual = 0, best = 0;
  /// The mask that a warp function was given, the axis of a launch limit, the bytes that a phase
  /// lacks, or the MatrixRole of an access with a bank conflict.
  std::uint32_t detail = 0;
  /// Found by running the program again without optimisation, so no log of the trace shows it.
  bool as_written = false;
  /// Filled in on opening.
  Mistake mistake;
  /// Also filled in on opening: the thousandths of its launches' time that mending a cost should
  /// save, and whether that takes a grid which fills the GPU.
  std::uint32_t gain = 0;
  bool gain_needs_full_grid = false;

  bool is_error() const { return row_of(kind).severity == Severity::kError; }
  bool operator==(const Finding&) const = default;
};

/// Warp-level sums over the checked blocks.
struct LineCounters {
  Line line = 0;
  std::uint64_t shared_requests = 0, shared_passes = 0;
  std::uint64_t global_requests = 0, global_sectors = 0;
  std::uint64_t branches = 0, divergent_branches = 0;

  bool operator==(const LineCounters&) const = default;
};

enum class GapKind : std::uint8_t {
  kUnloggedWriter,  ///< A block with no log may have written what is read here.
  kUnknownOrder,    ///< The logs do not tell in which order the atomics around this access came.
  kTooLarge,        ///< A launch or block made more accesses than can be compared.
  kHostAccesses,    ///< A GPU trace does not show what the host does to this call's buffer.
  kInstruction,     ///< This and the next two: see UnloggedKind.
  kFallback,
  kOtherSource,
  kUnfollowedCall,  ///< The trace has the call, but not the memory that it uses or what it orders.
  kUnknownMemory,   ///< An access on a GPU went to memory that is in no region of the trace.
  kOwnArrays,       ///< A GPU does not show the accesses to a thread's own array.
  kCallback,  ///< Only a host function may order two accesses, and a GPU does not say when it ran.
  kRepeat,    ///< Nothing orders this work after a launch that was taken for a repeat and not run.
  kSuspect,   ///< The screen suspects an access, in which the logs show no error.
};

/// A question that was left open: "not checked".
struct Gap {
  GapKind kind = GapKind::kTooLarge;
  Line line = 0;
  /// Of the instruction or the call, where the kind has one.
  std::string name;

  auto operator<=>(const Gap&) const = default;
};

/// What checking a run's blocks came to.
struct Tally {
  std::uint64_t blocks = 0;
  /// Lane events that checked blocks did not log.
  std::uint64_t events_dropped = 0;
  std::vector<Finding> findings;
  /// By rising line.
  std::vector<LineCounters> lines;
  std::vector<Gap> gaps;
  /// Launches that repeated a checked one on unchanged data. They count as that one did.
  std::uint64_t repeats = 0;
  /// Of `blocks`: those that were seen to do what a checked one did, and were checked only against
  /// other blocks.
  std::uint64_t repeated_blocks = 0;

  bool operator==(const Tally&) const = default;
};

/// A second run that was made to answer what the first could not.
enum class Rerun : std::uint8_t {
  kAsWritten,        ///< The optimiser removed a shared access; the emulator checked it as written.
  kAsWrittenFailed,  ///< The same, but that run did not finish.
  kAfterGpuFault,    ///< The GPU faulted and lost its log; this trace is the emulator's.
  kAfterGpuHang,     ///< The GPU did not finish; this trace is the emulator's.
  kFaultNotRepeated,  ///< The emulator did not meet the fault or hang of this GPU trace.
  kHostAccesses,      ///< The emulator watched the host's accesses, which a GPU cannot.
  kOwnArrays,         ///< The emulator checked the threads' own arrays, which a GPU cannot.
  kSuspects,  ///< This trace is of a later run, which logged the blocks that the screen suspects.
  kDoomedLaunch,  ///< The logs of the launch that faulted or hung are from a later run on the GPU.
};

}  // namespace warpwatch::trace
