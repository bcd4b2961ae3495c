// How the library inside the user's program reports to Warpwatch.
//
// The parent names a folder in kRunFolderVariable and puts the trace so far in it: source,
// options, PTX, sites, kernels and variables. The child appends records to a journal beside it as
// it goes, so a crash or a kill loses only what was not yet written.
#pragma once

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::capture {

inline constexpr const char* kRunFolderVariable = "WARPWATCH_RUN";
inline constexpr std::string_view kSetupFile = "setup";
inline constexpr std::string_view kJournalFile = "journal";
/// Ends a program whose journal has no room for another record, not even for one that says so.
inline constexpr int kNoRoomSignal = SIGXFSZ;
/// A program may poll in a loop; beyond this many calls, queries and the like are only counted.
inline constexpr trace::CallId kMostIdleCalls = 50'000;

enum class RecordKind : std::uint32_t {
  kDevice,
  kCall,
  kStream,
  kRegion,
  kOperation,
  kLaunch,
  kBlock,
  kProbeLog,
  kCallsLeftOut,
  kDeviceFault,
  kRefusal,
  kProgress,
  kTally,
  kObserved,
  kCrash,
  kTexture,
  kClockReading,
  kRange,
  kScreening,
};

struct RecordHeader {
  RecordKind kind;
  std::uint32_t id;
  std::uint64_t bytes;
};

/// Return addresses within the user's executable, innermost first, as its debug information
/// numbers them. The parent turns them into a line.
using CallStack = std::vector<std::uint64_t>;

inline constexpr std::size_t kMostFrames = 48;

/// In a signal handler, give the instruction that faulted, which is no return address.
CallStack current_call_stack(std::uint64_t faulted_at = 0);
/// The same with no allocation. Gives the number of frames.
std::size_t fill_call_stack(std::span<std::uint64_t, kMostFrames> stack, std::uint64_t faulted_at);

/// The child's end. Any thread may write. Writing an id again replaces that entry of the trace.
class Journal {
 public:
  /// Opens the folder that kRunFolderVariable names.
  Journal();

  const std::filesystem::path& folder() const { return folder_; }
  trace::Trace read_setup() const;

  void write(const trace::Device& device, trace::DeviceId id = 0) const;
  void write(trace::CallId id, const trace::HostCall& call, const CallStack& stack) const;
  void write(std::uint32_t id, const trace::NamedRange& range, const CallStack& stack) const;
  void write(trace::StreamId id, const trace::Stream& stream) const;
  void write(trace::RegionId id, const trace::Region& region) const;
  void write(std::uint32_t id, const trace::Operation& operation) const;
  void write(trace::LaunchId id, const trace::Launch& launch) const;
  void write(trace::TextureId id, const trace::Texture& texture) const;
  void write(const trace::BlockLog& block) const;
  void write(const trace::Tally& checked) const;
  void write(const trace::Screening& screening) const;
  /// Adds to `Trace::observed`. A stack gives the line of its first witness.
  void write(const trace::Finding& finding, const CallStack& stack = {}) const;
  /// The program is reading a clock, before the call of this number.
  void write_clock_reading(trace::CallId before, const CallStack& stack) const;
  void write_calls_left_out(std::uint64_t count) const;
  void write_device_fault(std::string_view error_name) const;
  void write_progress(double fraction) const;
  void write_record(RecordKind kind, std::uint32_t id, std::string_view payload) const;
  /// Gives up if another write stays in the way, which may be the one that crashed.
  void write_in_a_handler(RecordKind kind, std::string_view payload) const;

  /// Ends the program because it needs something unsupported. The run then fails with
  /// "FILE:LINE: message", at `line` or else at the host call in progress.
  [[noreturn]] void refuse(std::string_view message, Line line = 0) const;

 private:
  std::filesystem::path folder_;
  int descriptor_ = -1;
};

}  // namespace warpwatch::capture
