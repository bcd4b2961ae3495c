#include "analysis/checks/memory/global_reads.hpp"

#include <algorithm>

#include "analysis/checks/races/global_races.hpp"
#include "analysis/names.hpp"

namespace warpwatch::analysis {

void GlobalReadCheck::begin(const trace::Operation& operation) {
  new_regions_.clear();
  if (operation.kind == trace::OperationKind::kKernel) return;
  if (operation.kind == trace::OperationKind::kCopyToHost) check_download(operation);
  if (operation.kind == trace::OperationKind::kLibrary) check_library_input(operation);
  const trace::Address start = operation.destination;
  if (trace_.region(start).kind != trace::RegionKind::kDevice) return;
  for (const ByteRange row : rows_of(trace_, operation, start, operation.destination_pitch)) {
    written_[start.region()].mark(row.begin, row.end - row.begin);
  }
}

void GlobalReadCheck::check_download(const trace::Operation& copy) {
  const trace::RegionId id = copy.source.region();
  const trace::Region& region = trace_.regions[id];
  if (region.kind != trace::RegionKind::kDevice || region.allocated_by < unseen_until_ ||
      trace_.left_out.host_calls > 0 || downloads_shown_.contains(id)) {
    return;
  }
  const WrittenBytes& written = written_[id];
  const std::vector<ByteRange> rows = rows_of(trace_, copy, copy.source, copy.source_pitch);
  if (std::ranges::all_of(
          rows, [&](ByteRange row) { return written.has(row.begin, row.end - row.begin); })) {
    return;
  }
  downloads_shown_.insert(id);
  const std::uint32_t width = std::max(element_bytes(trace_, id), 1U);
  trace::Finding finding{.kind = trace::FindingKind::kUnwrittenResult};
  for (const ByteRange row : rows) {
    for (std::uint64_t at = row.begin; at + width <= row.end; at += width, ++finding.best) {
      // A struct may have padding, and members that nobody uses.
      if (written.has_any(at, width) || finding.actual++ > 0) continue;
      finding.witnesses = {{.action = trace::Action::kRead,
                            .line = trace_.calls[copy.call].line,
                            .call = copy.call,
                            .address = {id, static_cast<std::int64_t>(at)},
                            .width = width}};
    }
  }
  if (finding.actual > 0) ledger_.add(finding);
}

void GlobalReadCheck::check_library_input(const trace::Operation& input) {
  const trace::Region& region = trace_.region(input.source);
  if (region.kind != trace::RegionKind::kDevice) return;
  const WrittenBytes& written = written_[input.source.region()];
  const auto is_written = [&](ByteRange row) {
    return written.has(row.begin, row.end - row.begin);
  };
  if (std::ranges::all_of(rows_of(trace_, input, input.source, input.source_pitch), is_written)) {
    return;
  }
  const Line line = trace_.calls[input.call].line;
  if (region.allocated_by < unseen_until_ || trace_.left_out.host_calls > 0) {
    return ledger_.add(trace::Gap{trace::GapKind::kUnloggedWriter, line});
  }
  ledger_.add(trace::Finding{.kind = trace::FindingKind::kUninitializedRead,
                             .witnesses = {{.action = trace::Action::kRead,
                                            .line = line,
                                            .call = input.call,
                                            .address = input.source}}});
}

WrittenBytes* GlobalReadCheck::written_of(const StridedAccess& access) {
  if (trace_.region(access.first).kind != trace::RegionKind::kDevice) return nullptr;
  const auto [written, is_new] = written_.try_emplace(access.first.region());
  if (is_new) new_regions_.insert(written->first);
  return &written->second;
}

bool GlobalReadCheck::is_all_written(trace::RegionId region) const {
  const auto written = written_.find(region);
  return written != written_.end() && written->second.has(0, trace_.regions[region].bytes);
}

bool GlobalReadCheck::add(BlockName block, const StridedAccess& access) {
  WrittenBytes* const written = written_of(access);
  if (!written) return false;
  trace::LaneMask lanes = is_store(access.role) ? 0 : written->unwritten(access, access.width);
  if (lanes != 0) lanes = without_padding(trace_, block.launch, access, lanes, *written);
  if (!is_load(access.role)) written->mark(access, access.width);
  return lanes != 0 && suspect(block, access, lanes);
}

bool GlobalReadCheck::add(const BlockSummary& block) {
  bool is_first = false;
  for (const StridedAccess& access : block.global_accesses) is_first |= add(block.name, access);
  return is_first;
}

bool GlobalReadCheck::add(const RepeatedBlock& block) {
  const auto spans_written_bytes = [&](const AccessGroup& group) {
    const WrittenBytes* const written = written_of(group.example());
    const ByteRange bytes = block.span_of(group);
    return !written || written->has(bytes.begin, bytes.end - bytes.begin);
  };
  const auto reads_what_is_written = [&](const auto& group) {
    return is_store(group->example().role) || spans_written_bytes(*group);
  };

  bool reads_unwritten = false;
  if (!std::ranges::all_of(block.original.groups, reads_what_is_written)) {
    const bool is_rigid = block.is_rigid();
    for (const AnchoredAccess& original : block.original.accesses) {
      if (is_store(original.role) || (original.reads_own && is_rigid)) continue;
      const StridedAccess access = original.shifted(block.shift(original.anchor));
      const WrittenBytes* const written = written_of(access);
      const trace::LaneMask lanes = written ? written->unwritten(access, access.width) : 0;
      if (lanes == 0 || !without_padding(trace_, block.name.launch, access, lanes, *written)) {
        continue;
      }
      if (!lines_shown_.contains(access.line)) return false;
      reads_unwritten = true;
    }
  }

  if (reads_unwritten) {
    for (const AnchoredAccess& access : block.original.accesses) {
      add(block.name, access.shifted(block.shift(access.anchor)));
    }
    return true;
  }
  for (const auto& group : block.original.groups) {
    if (is_load(group->example().role) || spans_written_bytes(*group)) continue;
    WrittenBytes& written = *written_of(group->example());
    block.all_of(*group, [&](const StridedAccess& access) {
      written.mark(access, access.width);
      return true;
    });
  }
  return true;
}

bool GlobalReadCheck::suspect(BlockName block, const StridedAccess& access, trace::LaneMask lanes) {
  constexpr std::size_t kMostPerLine = 1 << 16;
  std::vector<UnprovenRead>& suspects = suspects_[access.line];
  if (suspects.size() < kMostPerLine) {
    suspects.push_back({block, access, lanes});
  } else {
    suspects.back().more += trace::lane_count(lanes);
  }
  return lines_shown_.insert(access.line).second;
}

trace::LaneMask GlobalReadCheck::screened_unwritten(const UnprovenRead& read,
                                                    trace::LaneMask lanes) const {
  trace::LaneMask unwritten = 0;
  for (const trace::Suspect& named : trace_.screening.suspects) {
    if (named.suspicion != trace::Suspicion::kUnwritten || named.launch != read.block.launch ||
        named.block != read.block.block) {
      continue;
    }
    for (const int lane : trace::Lanes{lanes}) {
      if (read.access.address(lane) == named.address) unwritten |= trace::lane_bit(lane);
    }
  }
  return unwritten;
}

void GlobalReadCheck::end(const trace::Launch& launch, bool complete,
                          const std::set<trace::RegionId>& contended) {
  if (!complete) unseen_until_ = std::max(unseen_until_, launch.call);
  for (const auto& [line, suspects] : suspects_) {
    for (const UnprovenRead& suspect : suspects) {
      const StridedAccess& access = suspect.access;
      trace::LaneMask lanes = suspect.lanes;
      if (contended.contains(access.first.region())) {
        lanes &= written_[access.first.region()].unwritten(access, access.width);
      }
      if (lanes == 0) continue;
      const bool has_unseen_writers = trace_.region(access.first).allocated_by < unseen_until_ ||
                                      trace_.left_out.host_calls > 0;
      if (has_unseen_writers) {
        // The screen saw every write, and would have named a suspect had any read found none.
        if (suspect.block.launch >= trace_.screening.launches) {
          ledger_.add(trace::Gap{trace::GapKind::kUnloggedWriter, line});
        }
        lanes = screened_unwritten(suspect, lanes);
        if (lanes == 0) continue;
      }
      ledger_.add(
          {trace::FindingKind::kUninitializedRead, trace::Cause::kPlain, line},
          {trace::lane_count(lanes) + (has_unseen_writers ? 0 : suspect.more)},
          [&](trace::Finding& finding) {
            finding.witnesses = {witness_of(suspect.block, access, trace::first_lane(lanes))};
          });
    }
  }
  suspects_.clear();
}

}  // namespace warpwatch::analysis
