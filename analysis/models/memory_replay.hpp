// What the memory of one or two blocks held after each of their accesses, and which reads got
// something other than what was meant for them in this run.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "analysis/models/lane_event.hpp"
#include "analysis/names.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

enum class Delivery : std::uint8_t {
  kInOrder,      ///< The read got the write's value.
  kUnordered,    ///< Nothing orders the two, whichever came first.
  kEarly,        ///< The read missed the write.
  kOverwritten,  ///< The read got a write that was meant for later.
  kUnwritten,    ///< Nobody ever wrote the cell.
  kOutside,      ///< There is no such cell.
};

/// An access, and the write (or the exit of its would-be writer) that explains it.
struct ReadWritePair {
  Delivery delivery = Delivery::kInOrder;
  LaneEvent access;
  std::optional<LaneEvent> other;
};

/// The steps are the accesses of the blocks, one warp event each. A `step` below is an index of
/// one, and `done` a count of them.
class MemoryReplay {
 public:
  struct Touch {
    std::uint32_t step = trace::kNone;
    int lane = 0;
    /// Of a write: its thread had read something amiss, or something spoiled.
    bool is_spoiled = false;
  };

  struct Cell {
    std::vector<Touch> writes;
    Touch first_read;
    /// The first step that read it amiss.
    std::uint32_t misread = trace::kNone;

    const Touch* latest_write(std::size_t done) const;
    bool is_spoiled(std::size_t done) const {
      return latest_write(done) && latest_write(done)->is_spoiled;
    }
  };

  struct ArrayState {
    trace::RegionId region = 0;
    Array array;
    /// The other block's name for it, if that differs, as when two launches swap their buffers.
    std::string alias;
    bool is_shared = false, is_written = false;
    /// By element. Those that nobody touches are missing.
    std::unordered_map<std::int64_t, Cell> cells;
    std::vector<std::uint32_t> steps;

    std::int64_t element_at(trace::Address address) const;
    const Cell* cell(std::int64_t element) const;
  };

  /// The shared memory is the first block's. With two blocks, their accesses are merged by time.
  MemoryReplay(const trace::Trace& trace, std::vector<const trace::BlockLog*> blocks);

  std::size_t size() const { return steps_.size(); }
  LaneEvent at(std::size_t step, int lane) const;
  LaneEvent at(Touch touch) const { return at(touch.step, touch.lane); }
  /// By the first active lane.
  LaneEvent at(std::size_t step) const;
  /// How many steps come before an event of one of the blocks.
  std::size_t steps_before(const trace::BlockLog& block, trace::EventIndex event) const;

  /// In the order of their first accesses.
  const std::vector<ArrayState>& arrays() const { return arrays_; }
  const ArrayState* array_of(trace::Address address) const;
  /// In the order of their steps.
  const std::vector<ReadWritePair>& bad_reads() const { return bad_reads_; }
  /// The lanes of a step that read amiss or went outside their array.
  trace::LaneMask bad_lanes(std::size_t step) const { return steps_[step].bad; }

  /// Null if the steps hold all that the first block's kernel writes to these kinds of memory.
  const trace::Unlogged* unlogged_writer_of(trace::Memories memories) const;

  /// The first read of a value that another block wrote, or else another warp, or another thread.
  std::optional<ReadWritePair> first_read_write_pair() const;

 private:
  struct Step {
    const trace::BlockLog* block = nullptr;
    trace::EventIndex event = 0;
    /// The switched-off barriers that its warp had passed.
    std::uint32_t phase = 0;
    trace::LaneMask bad = 0;
  };

  void add_steps();
  void record(std::uint32_t step, int lane);
  std::optional<ReadWritePair> judge(std::uint32_t step, int lane, const Cell& cell) const;
  void name_arrays();
  void find_bad_reads();
  void spread_bad_reads();
  Cell* cell_of(const LaneEvent& access);

  const trace::Trace& trace_;
  std::vector<const trace::BlockLog*> blocks_;
  std::vector<Step> steps_;
  /// For each block, its steps.
  std::vector<std::vector<std::uint32_t>> own_steps_;
  std::vector<ArrayState> arrays_;
  std::vector<ReadWritePair> bad_reads_;
};

}  // namespace warpwatch::analysis
