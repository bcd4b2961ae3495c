// Where two runs of one program leave different results, and the read that made one differ.
// Accesses of the two runs are paired by thread, line, address and visit, never by time.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "trace/trace.hpp"

namespace warpwatch::analysis {

/// One lane's load or store.
struct LoggedAccess {
  const trace::BlockLog* block = nullptr;
  trace::EventIndex index = 0;
  int lane = 0;

  const trace::WarpEvent& event() const { return block->events[index]; }
  int thread() const { return event().warp * trace::kWarpSize + lane; }
  trace::Address address() const { return block->address(event(), lane); }
};

/// The same thing in the reference run and in the run under study.
template <typename T>
struct Paired {
  T reference, studied;
};

struct ResultCell {
  /// The last stores to it.
  Paired<LoggedAccess> store;
  bool differs = false;
};

/// The cells of one global array that the blocks logged in both runs store to, by rising address:
/// of the first launch and array with a difference, or else the largest of the last launch.
std::vector<ResultCell> compare_results(Paired<const trace::Trace&> runs);

struct ResultCause {
  Paired<LoggedAccess> read;
  /// The write of that block which the reference run's read saw, where both runs made it.
  std::optional<Paired<LoggedAccess>> write;
  /// Whether the two reads got different values.
  bool differs = false;
};

/// Follows a result back through the threads that passed a different value on, to the read that
/// first got one. For a result that agrees it gives the thread's last read, a shared one by choice.
std::optional<ResultCause> find_cause(Paired<const trace::Trace&> runs, const ResultCell& result);

}  // namespace warpwatch::analysis
