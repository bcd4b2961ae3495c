// The bytes of one region that one line of a launch, or one copy, has touched, and who did first.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "analysis/checks/races/stored_values.hpp"
#include "analysis/checks/repeated_block.hpp"

namespace warpwatch::analysis {

class Footprint {
 public:
  /// A kernel's, which starts empty.
  Footprint(std::uint32_t operation_index, const StridedAccess& access, std::uint32_t block_threads)
      : operation(operation_index),
        line(access.line),
        role(access.role),
        width(access.width),
        values(access.width),
        shift_(std::countr_zero(access.width)),
        block_threads_(block_threads) {}
  /// A copy's or a memset's. The rows rise, and there is at least one.
  Footprint(std::uint32_t operation_index, AccessRole copy_role, std::vector<ByteRange> rows)
      : operation(operation_index),
        role(copy_role),
        hull_{rows.front().begin, rows.back().end},
        rows_(std::move(rows)) {}

  std::uint32_t operation = 0;
  Line line = 0;
  AccessRole role = AccessRole::kRead;
  /// Of the accesses; 0 for a copy.
  std::uint32_t width = 0;
  StoredValues values;

  void add(trace::BlockIndex block, const StridedAccess& access,
           std::span<const std::uint32_t> stored);
  /// A repeated block's loads. They are only noted, until something asks about their bytes.
  void add_later(const RepeatedBlock& block, const std::shared_ptr<const AccessGroup>& loads);

  bool may_touch(ByteRange bytes) const { return hull_.overlaps(bytes); }
  std::optional<std::uint64_t> first_touched(ByteRange bytes);

  struct Toucher {
    trace::BlockIndex block = 0;
    std::uint32_t thread = 0;
    /// What a store left, scrambled if it left several values.
    std::uint32_t value = 0;
  };
  /// Of a touched byte of a kernel's footprint.
  Toucher toucher(std::uint64_t byte) const;

 private:
  static constexpr std::uint32_t kCells = 16, kPageCells = StoredValues::kPageCells,
                                 kChunksPerPage = kPageCells / kCells;

  // Threads mostly touch cells in their own order. Then cell n of a page, or failing that of a
  // chunk, was touched by its `first_thread` plus n, and no list of threads is needed.
  struct Chunk {
    std::uint64_t first_thread = 0;
    /// Its entry in `threads_`.
    std::uint32_t threads = trace::kNone;
  };
  struct Page {
    std::uint64_t first_thread = 0;
    std::unique_ptr<std::array<Chunk, kChunksPerPage>> chunks;
    /// A bit for each cell.
    std::array<std::uint16_t, kChunksPerPage> touched{};
    std::uint32_t full_chunks = 0;
  };

  struct NotedGroup {
    trace::BlockIndex block = 0;
    const AccessGroup* group = nullptr;
    /// That of all its parts, or else where theirs start in `part_shifts_`.
    std::int64_t shift = 0;
    bool is_rigid = true;
  };

  void add_noted_groups();
  void add_cells(std::uint64_t cell, std::uint32_t count, std::uint64_t thread,
                 const std::uint32_t* stored);
  void note_threads(Page& page, std::uint32_t nth, std::uint32_t cells, std::uint64_t first_thread);

  int shift_ = 0;
  std::uint32_t block_threads_ = 0;
  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<std::array<std::uint64_t, kCells>> threads_;
  ByteRange hull_;
  std::vector<ByteRange> rows_;

  std::vector<NotedGroup> noted_;
  std::vector<std::int64_t> part_shifts_;
  /// Keeps those of `noted_` alive.
  std::set<std::shared_ptr<const AccessGroup>> groups_;
};

}  // namespace warpwatch::analysis
