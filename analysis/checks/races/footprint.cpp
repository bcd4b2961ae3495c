#include "analysis/checks/races/footprint.hpp"

#include <algorithm>

namespace warpwatch::analysis {
namespace {

constexpr std::uint32_t bit_range(std::uint64_t first, std::uint64_t count) {
  return ((1U << count) - 1) << first;
}

}  // namespace

void Footprint::add(trace::BlockIndex block, const StridedAccess& access,
                    std::span<const std::uint32_t> stored) {
  for_each_stretch(access, access.width, [&](int lane, int count) {
    std::uint64_t cell = access.offset(lane) >> shift_;
    hull_ = hull(hull_, {cell << shift_, (cell + count) << shift_});
    std::uint64_t thread = block * block_threads_ + access.thread(lane);
    const std::uint32_t* value = is_store(role) ? &stored[access.value_index(lane)] : nullptr;
    while (count > 0) {
      const int part = std::min<int>(count, static_cast<int>(kCells - cell % kCells));
      add_cells(cell, part, thread, value);
      cell += part;
      thread += part;
      if (value) value += part;
      count -= part;
    }
  });
}

void Footprint::add_later(const RepeatedBlock& block,
                          const std::shared_ptr<const AccessGroup>& loads) {
  hull_ = hull(hull_, block.span_of(*loads));
  if (noted_.empty() || noted_.back().group != loads.get()) groups_.insert(loads);
  const auto shift_of = [&](const AccessGroup::Part& part) { return block.shift(part.anchor); };
  if (std::ranges::adjacent_find(loads->parts, std::not_equal_to(), shift_of) ==
      loads->parts.end()) {
    return noted_.push_back({block.name.block, loads.get(), shift_of(loads->parts[0])});
  }
  noted_.push_back({block.name.block, loads.get(), std::ssize(part_shifts_), false});
  std::ranges::transform(loads->parts, std::back_inserter(part_shifts_), shift_of);
}

void Footprint::add_noted_groups() {
  for (const auto& [block, group, shift, is_rigid] : noted_) {
    for (std::size_t part = 0; part < group->parts.size(); ++part) {
      for (const AnchoredAccess& access : group->parts[part].accesses) {
        add(block, access.shifted(is_rigid ? shift : part_shifts_[shift + part]), {});
      }
    }
  }
  noted_.clear();
  part_shifts_.clear();
}

/// The cells lie in one chunk, and neighbouring threads touch them.
void Footprint::add_cells(std::uint64_t cell, std::uint32_t count, std::uint64_t thread,
                          const std::uint32_t* stored) {
  if (cell / kPageCells >= pages_.size()) pages_.resize(cell / kPageCells + 1);
  std::unique_ptr<Page>& page = pages_[cell / kPageCells];
  if (!page) page = std::make_unique<Page>(thread - cell % kPageCells);
  const std::uint32_t nth = cell / kCells % kChunksPerPage, first = cell % kCells;
  std::uint16_t& touched = page->touched[nth];
  if (stored) values.add(cell, {stored, count}, touched >> first);
  const std::uint32_t fresh = bit_range(first, count) & ~touched;
  if (fresh == 0) return;
  note_threads(*page, nth, fresh, thread - first);
  touched |= fresh;
  if (stored && touched == bit_range(0, kCells) && ++page->full_chunks == kChunksPerPage) {
    values.note_full(cell / kPageCells);
  }
}

/// Cell n of the page's nth chunk, if it is among `cells`, was touched by `first_thread` plus n.
void Footprint::note_threads(Page& page, std::uint32_t nth, std::uint32_t cells,
                             std::uint64_t first_thread) {
  if (!page.chunks) {
    if (first_thread == page.first_thread + nth * kCells) return;
    page.chunks = std::make_unique<std::array<Chunk, kChunksPerPage>>();
    for (std::uint32_t i = 0; i < kChunksPerPage; ++i) {
      (*page.chunks)[i].first_thread = page.first_thread + i * kCells;
    }
  }
  Chunk& chunk = (*page.chunks)[nth];
  if (page.touched[nth] == 0) chunk.first_thread = first_thread;
  if (chunk.threads == trace::kNone) {
    if (chunk.first_thread == first_thread) return;
    chunk.threads = threads_.size();
    auto& threads = threads_.emplace_back();
    for (std::uint32_t i = 0; i < kCells; ++i) threads[i] = chunk.first_thread + i;
  }
  for (const int i : trace::Lanes{cells}) threads_[chunk.threads][i] = first_thread + i;
}

std::optional<std::uint64_t> Footprint::first_touched(ByteRange bytes) {
  if (!may_touch(bytes)) return {};
  if (!noted_.empty()) add_noted_groups();
  if (width == 0) {
    const auto row = std::ranges::upper_bound(rows_, bytes.begin, {}, &ByteRange::end);
    if (row == rows_.end() || row->begin >= bytes.end) return {};
    return std::max(row->begin, bytes.begin);
  }
  const std::uint64_t end =
      std::min<std::uint64_t>((bytes.end + width - 1) >> shift_, pages_.size() * kPageCells);
  for (std::uint64_t cell = bytes.begin >> shift_, count = 0; cell < end; cell += count) {
    count = std::min(end - cell, kCells - cell % kCells);
    const Page* page = pages_[cell / kPageCells].get();
    if (!page) continue;
    const std::uint32_t hits =
        page->touched[cell / kCells % kChunksPerPage] & bit_range(cell % kCells, count);
    if (hits == 0) continue;
    return std::max(bytes.begin, (cell - cell % kCells + std::countr_zero(hits)) << shift_);
  }
  return {};
}

Footprint::Toucher Footprint::toucher(std::uint64_t byte) const {
  const std::uint64_t cell = byte >> shift_;
  const Page& page = *pages_[cell / kPageCells];
  std::uint64_t thread = page.first_thread + cell % kPageCells;
  if (page.chunks) {
    const Chunk& chunk = (*page.chunks)[cell / kCells % kChunksPerPage];
    thread = chunk.threads == trace::kNone ? chunk.first_thread + cell % kCells
                                           : threads_[chunk.threads][cell % kCells];
  }
  return {thread / block_threads_, static_cast<std::uint32_t>(thread % block_threads_),
          values.at(cell)};
}

}  // namespace warpwatch::analysis
