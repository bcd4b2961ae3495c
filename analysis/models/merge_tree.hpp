// Rounds in which threads fold some values into others: a reduction or a scan, over the cells of
// an array or, with shuffles, over the lanes of a warp. The shape is found from the events alone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/models/memory_replay.hpp"

namespace warpwatch::analysis {

enum class Flaw : std::uint8_t {
  kNone,
  kStale,      ///< The read did not get what the rounds before had left.
  kUnwritten,  ///< Nobody had filled the cell.
  kOutside,    ///< There is no such cell, or the shuffle's mask leaves a lane out.
};

/// A place is an element of the array, or a lane.
struct Merge {
  /// The read or shuffle that fetched `value` from the place `from`.
  LaneEvent read;
  std::int64_t from = 0, to = 0;
  std::string value;
  Flaw flaw = Flaw::kNone;
  /// Whether the tree's result depends on it.
  bool reaches_root = false;
  /// Whether what it reads is flawed or was made from such a read, and whether what it leaves is.
  bool brings_damage = false, is_spoiled = false;
};

struct MergeRound {
  /// By rising `to`.
  std::vector<Merge> merges;
  /// For each place from `MergeTree::first` on, what the round left there, if anything.
  std::vector<std::optional<std::string>> values;
  /// Whether each new value also takes in the place's own old one.
  bool keeps_own = false;
  int threads = 0;
  std::vector<int> warps;
  /// Of its shared loads and stores: their number, their passes and the most that one took.
  int requests = 0, passes = 0, worst_passes = 0;
  trace::EventIndex last_event = 0;
};

struct MergeTree {
  const trace::BlockLog* block = nullptr;
  /// None for shuffles.
  std::optional<Array> array;
  trace::RegionId region = trace::kNone;
  std::int64_t first = 0;
  /// What each place held before the first round; empty where the trace does not tell.
  std::vector<std::optional<std::string>> leaves;
  std::vector<MergeRound> rounds;
  /// The place that depends on the most leaves at the end, and on how many.
  std::int64_t root = 0;
  std::size_t leaves_in_root = 0;
  /// How many places depend on as many: all of them, after a butterfly.
  std::size_t roots = 1;
};

/// The block's first run of at least three rounds over one array.
std::optional<MergeTree> find_merge_tree(const trace::Trace& trace, const trace::BlockLog& block);

/// The warp's run of shuffles that has the event `around` or else comes first.
std::optional<MergeTree> find_shuffle_tree(const trace::Trace& trace, const trace::BlockLog& block,
                                           trace::WarpIndex warp, trace::EventIndex around = 0);

/// Sets the roots, and of each merge whether it reaches one and whether it is spoiled.
void trace_root(MergeTree& tree);

}  // namespace warpwatch::analysis
