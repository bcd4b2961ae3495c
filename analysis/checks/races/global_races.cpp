#include "analysis/checks/races/global_races.hpp"

#include <algorithm>

#include "analysis/checks/races/child_order.hpp"
#include "analysis/checks/races/races.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Cause;
using trace::Finding;
using trace::FindingKind;

/// A footprint that is ordered before this operation may still race with a later one of another
/// stream, so this many are kept.
constexpr std::size_t kOldFootprintsKept = 8;

ByteRange bytes_of(const StridedAccess& access, int lane, int count = 1) {
  const auto begin = static_cast<std::uint64_t>(access.offset(lane));
  return {begin, begin + count * access.width};
}

bool overlaps(const StridedAccess& access, Footprint& footprint) {
  bool found = false;
  for_each_stretch(access, access.width, [&](int lane, int count) {
    found = found || footprint.first_touched(bytes_of(access, lane, count)).has_value();
  });
  return found;
}

}  // namespace

std::vector<ByteRange> rows_of(const trace::Trace& trace, const trace::Operation& operation,
                               trace::Address start, std::uint64_t pitch) {
  constexpr std::uint64_t kMostRows = 1 << 22;
  const std::uint64_t size = trace.region(start).bytes;
  const bool has_gaps = operation.rows <= kMostRows && pitch > operation.bytes / operation.rows;
  const std::uint64_t count = has_gaps ? operation.rows : 1, length = operation.bytes / count;
  std::vector<ByteRange> rows;
  for (std::uint64_t begin = start.offset(); rows.size() < count && begin < size && length > 0;
       begin += std::min(pitch, size)) {
    rows.push_back({begin, begin + std::min(length, size - begin)});
  }
  return rows;
}

void GlobalRaceCheck::begin(std::uint32_t operation) {
  operation_ = operation;
  has_met_other_streams_ = false;
  prepared_.resize(trace_.regions.size());
  for (const auto& [region, known] : regions_) prepared_[region] = nullptr;
  const trace::Operation& work = trace_.operations[operation];
  std::erase_if(regions_, [&](const auto& entry) {
    return trace_.regions[entry.first].freed_by < work.call;
  });
  if (memory_ && may_overlap_others()) {
    for (auto& [region, known] : regions_) {
      for (Footprint& footprint : known.footprints) recall_values(region, footprint);
    }
    memory_ = {};
  }
  if (work.kind == trace::OperationKind::kKernel) return;
  if (work.kind != trace::OperationKind::kMemset) {
    add_copy(work.source, work.source_pitch, AccessRole::kRead);
  }
  add_copy(work.destination, work.destination_pitch, AccessRole::kWrite);
}

/// With one stream, a store's values matter only until its launch ends, and whatever overwrites
/// them before then is a conflict, at which `add` recalls them.
void GlobalRaceCheck::lean_on(const RegionReader& memory) {
  if (may_overlap_others()) return;
  memory_ = memory;
  for (auto& [region, known] : regions_) {
    if (!prepared_[region] || trace_.regions[region].kind != trace::RegionKind::kDevice) {
      continue;
    }
    for (Footprint* footprint : known.writers) {
      if (footprint->role == AccessRole::kWrite) footprint->values.drop_copies_of(memory(region));
    }
  }
}

void GlobalRaceCheck::recall_values(trace::RegionId region, Footprint& footprint) {
  if (footprint.values.has_dropped()) footprint.values.recall(memory_(region));
}

/// Whether that operation and the open one cannot clash in a region.
bool GlobalRaceCheck::is_ordered(trace::RegionId region, std::uint32_t other) {
  if (other == operation_) return false;
  // Each device has a copy of its own of a variable.
  const bool is_another_copy =
      trace_.regions[region].kind == trace::RegionKind::kVariable &&
      trace_.operations[other].device != trace_.operations[operation_].device;
  // ChildRaceCheck judges a grid against those that it descends from.
  const trace::LaunchId its = trace_.operations[other].launch;
  const bool is_ancestor =
      its != trace::kNone &&
      child_towards(trace_, its, trace_.operations[operation_].launch) != trace::kNone;
  return is_another_copy || is_ancestor || trace_.left_out.host_calls > 0 ||
         streams_.before(other, operation_) || streams_.before(operation_, other);
}

bool GlobalRaceCheck::may_overlap_others() const {
  return trace_.streams.size() > 1 || is_child(trace_, trace_.operations[operation_]);
}

GlobalRaceCheck::RegionFootprints& GlobalRaceCheck::prepare(trace::RegionId region) {
  RegionFootprints& known = regions_[region];
  prepared_[region] = &known;
  known.rivals.clear();
  known.writers.clear();
  std::size_t room = may_overlap_others() ? kOldFootprintsKept : 0;
  // The newest come first.
  known.footprints.remove_if([&](Footprint& footprint) {
    if (is_ordered(region, footprint.operation)) {
      if (room == 0) return true;
      --room;
    } else {
      known.rivals.push_back(&footprint);
      if (!is_load(footprint.role)) known.writers.push_back(&footprint);
    }
    return false;
  });
  return known;
}

trace::Witness GlobalRaceCheck::witness(const Footprint& footprint, trace::Address byte) const {
  const trace::Operation& operation = trace_.operations[footprint.operation];
  trace::Witness witness{.action = action_of(footprint.role), .address = byte, .width = 1};
  if (footprint.width == 0) {
    witness.call = operation.call;
    witness.line = trace_.calls[operation.call].line;
    return witness;
  }
  const Footprint::Toucher toucher = footprint.toucher(byte.offset());
  witness.line = footprint.line;
  witness.launch = operation.launch;
  witness.block = toucher.block;
  witness.thread = toucher.thread;
  witness.address = {byte.region(), byte.offset() - byte.offset() % footprint.width};
  witness.width = footprint.width;
  return witness;
}

bool GlobalRaceCheck::repeat(const std::set<trace::RegionId>& read,
                             const std::set<trace::RegionId>& written) {
  const auto follows = [&](trace::RegionId region, std::uint32_t other) {
    return other == trace::kNone || is_ordered(region, other);
  };
  for (const auto* regions : {&read, &written}) {
    for (const trace::RegionId region : *regions) {
      const RegionFootprints& known = prepared(region);
      if (!known.rivals.empty() || !follows(region, known.repeat_read) ||
          !follows(region, known.repeat_wrote)) {
        return false;
      }
    }
  }
  for (const trace::RegionId region : read) regions_[region].repeat_read = operation_;
  for (const trace::RegionId region : written) regions_[region].repeat_wrote = operation_;
  has_repeats_ = true;
  return true;
}

void GlobalRaceCheck::check_after_repeats(trace::RegionId region, AccessRole role, Line line) {
  const RegionFootprints& known = regions_[region];
  for (const std::uint32_t repeat :
       {known.repeat_wrote, is_load(role) ? trace::kNone : known.repeat_read}) {
    if (repeat != trace::kNone && !is_ordered(region, repeat)) {
      ledger_.add(trace::Gap{trace::GapKind::kRepeat, line});
    }
  }
}

void GlobalRaceCheck::add_copy(trace::Address start, std::uint64_t pitch, AccessRole role) {
  const std::vector<ByteRange> rows = rows_of(trace_, trace_.operations[operation_], start, pitch);
  if (rows.empty()) return;
  RegionFootprints& known = prepared(start.region());
  if (has_repeats_) {
    check_after_repeats(start.region(), role,
                        trace_.calls[trace_.operations[operation_].call].line);
  }
  const Footprint& own = known.footprints.emplace_front(operation_, role, rows);
  for (Footprint* rival : is_load(role) ? known.writers : known.rivals) {
    for (const ByteRange row : rows) {
      const auto byte = rival->first_touched(row);
      if (!byte) continue;
      const trace::Address address(start.region(), static_cast<std::int64_t>(*byte));
      ledger_.add(
          Finding{.kind = rival->width == 0 ? FindingKind::kAsyncHazard : FindingKind::kGlobalRace,
                  .cause = Cause::kBetweenStreams,
                  .witnesses = race_witnesses(witness(*rival, address), witness(own, address))});
      break;
    }
  }
}

void GlobalRaceCheck::add(const BlockSummary& block, std::set<trace::RegionId>& contended) {
  if (block.uses_signals) with_signals_.insert(operation_);
  for (const StridedAccess& access : block.global_accesses) {
    const RegionFootprints& known = prepared(access.first.region());
    if (has_repeats_ && may_overlap_others()) {
      check_after_repeats(access.first.region(), access.role, access.line);
    }
    for (Footprint* rival : is_load(access.role) ? known.writers : known.rivals) {
      if (!conflict(access.role, rival->role, false) || !overlaps(access, *rival)) continue;
      recall_values(access.first.region(), *rival);
      if (block.uses_signals && rival->operation == operation_) {
        contended.insert(access.first.region());
      } else if (block.uses_signals && with_signals_.contains(rival->operation)) {
        ledger_.add(trace::Gap{trace::GapKind::kUnknownOrder, access.line});
      } else {
        report(block, access, *rival);
      }
    }
  }
  const bool is_alone =
      !may_overlap_others() && trace_.launches[block.name.launch].grid.count() == 1;
  if (is_alone) return;
  for (const StridedAccess& access : block.global_accesses) {
    own_footprint(access).add(block.name.block, access, block.values);
  }
}

bool GlobalRaceCheck::clears(const RepeatedBlock& block) {
  for (const auto& group : block.original.groups) {
    const AccessRole role = group->example().role;
    const RegionFootprints& known = prepared(group->example().first.region());
    const ByteRange bytes = block.span_of(*group);
    for (Footprint* rival : is_load(role) ? known.writers : known.rivals) {
      if (!conflict(role, rival->role, false) || !rival->may_touch(bytes)) continue;
      const auto misses = [&](const StridedAccess& access) { return !overlaps(access, *rival); };
      if (!block.all_of(*group, misses)) return false;
    }
  }
  return true;
}

void GlobalRaceCheck::add(const RepeatedBlock& block) {
  for (const auto& group : block.original.groups) {
    const StridedAccess& example = group->example();
    if (has_repeats_ && may_overlap_others()) {
      check_after_repeats(example.first.region(), example.role, example.line);
    }
    Footprint& own = own_footprint(example);
    if (is_load(example.role)) {
      own.add_later(block, group);
      continue;
    }
    block.all_of(*group, [&](AnchoredAccess access) {
      access.values = 0;
      own.add(block.name.block, access,
              is_store(access.role) ? block.values_of(access) : trace::Plane{});
      return true;
    });
  }
}

/// That of the open launch to which the access belongs.
Footprint& GlobalRaceCheck::own_footprint(const StridedAccess& access) {
  RegionFootprints& known = prepared(access.first.region());
  const auto same = std::find_if(known.rivals.rbegin(), known.rivals.rend(), [&](auto* other) {
    return other->operation == operation_ && other->line == access.line &&
           other->role == access.role && other->width == access.width;
  });
  if (same != known.rivals.rend()) return **same;
  const trace::Launch& launch = trace_.launches[trace_.operations[operation_].launch];
  Footprint& own = known.footprints.emplace_front(operation_, access, launch.block.count());
  known.rivals.push_back(&own);
  if (!is_load(access.role)) known.writers.push_back(&own);
  return own;
}

void GlobalRaceCheck::report(const BlockSummary& block, const StridedAccess& access,
                             Footprint& rival) {
  const bool same_launch = rival.operation == operation_;
  has_met_other_streams_ |= !same_launch;
  const bool both_store =
      is_store(access.role) && is_store(rival.role) && rival.width == access.width;
  for (const int lane : trace::Lanes{access.lanes}) {
    const auto byte = rival.first_touched(bytes_of(access, lane));
    if (!byte) continue;
    const trace::Witness other =
        witness(rival, {access.first.region(), static_cast<std::int64_t>(*byte)});
    const auto read_it_too = [&](Footprint* reader) {
      if (!is_load(reader->role) || reader->operation != operation_ ||
          !reader->first_touched({*byte, *byte + 1})) {
        return false;
      }
      const Footprint::Toucher toucher = reader->toucher(*byte);
      return toucher.block == other.block && toucher.thread == other.thread;
    };
    Topic topic{FindingKind::kGlobalRace,
                same_launch ? Cause::kBetweenBlocks : Cause::kBetweenStreams, other.line,
                access.line};
    if (both_store && same_launch && rival.line == access.line &&
        std::ranges::any_of(regions_[access.first.region()].rivals, read_it_too)) {
      topic.cause = Cause::kLostUpdate;
    } else if (both_store && rival.toucher(*byte).value == block.values[access.value_index(lane)]) {
      topic.kind = FindingKind::kSameValueRace;
    }
    ledger_.add(topic, {}, [&](Finding& finding) {
      finding.witnesses = race_witnesses(other, witness_of(block.name, access, lane));
    });
  }
}

}  // namespace warpwatch::analysis
