#include "analysis/checks/memory/fetches.hpp"

#include <array>
#include <utility>

#include "analysis/checks/memory/reach.hpp"
#include "trace/texels.hpp"

namespace warpwatch::analysis {
namespace {

/// Neighbouring lanes mostly fetch one texel, or neighbouring ones.
bool extend_stride(StridedAccess& access, int lane, trace::Address texel, std::uint32_t bytes) {
  if (access.width != bytes || access.first.region() != texel.region()) return false;
  if (access.lanes == trace::lane_bit(lane - 1) &&
      texel.offset() == access.first.offset() + bytes) {
    access.step = access.width;
  }
  if (access.address(lane) != texel) return false;
  access.lanes |= trace::lane_bit(lane);
  return true;
}

}  // namespace

bool FetchCheck::is_there(BlockState& block, const trace::WarpEvent& event, int lane,
                          trace::Address texel, std::uint32_t bytes) const {
  const trace::Region& region = trace_.region(texel);
  const bool is_gone = is_freed(trace_.launches[block.name.launch], region);
  if (!is_gone && static_cast<std::uint64_t>(texel.offset()) + bytes <= region.bytes) return true;
  if (region.kind == trace::RegionKind::kUnmapped) {
    block.ledger.add(trace::Gap{trace::GapKind::kUnknownMemory, event.line});
    return false;
  }
  block.ledger.add(
      {trace::FindingKind::kOutOfBounds, is_gone ? trace::Cause::kFreed : trace::Cause::kPlain,
       event.line},
      {}, [&](trace::Finding& finding) {
        finding.witnesses = {block.witness(event, trace::lane_bit(lane), trace::Action::kRead)};
        finding.witnesses[0].address = texel;
        finding.witnesses[0].width = bytes;
        if (is_gone) finding.witnesses.push_back({.blamed = false, .call = region.freed_by});
      });
  return false;
}

std::size_t FetchCheck::fetch(BlockState& block, const trace::BlockLog& log,
                              const trace::WarpEvent& event) {
  std::vector<StridedAccess>& accesses = block.global_accesses;
  const std::size_t first = accesses.size();
  // For each tap, the latest access plus one.
  std::array<std::size_t, 8> latest{};
  for (const int lane : trace::Lanes{event.mask}) {
    const trace::Fetch fetch = trace::fetch_of(trace_, log, event, lane);
    if (!fetch.texture && trace_.device().kind == trace::DeviceKind::kGpu) {
      // It may be of a kind that the trace does not describe, such as one with mipmaps.
      block.ledger.add(trace::Gap{trace::GapKind::kUnknownMemory, event.line});
    } else if (!fetch.texture) {
      block.ledger.add(
          {trace::FindingKind::kOutOfBounds, trace::Cause::kNoSuchTexture, event.line}, {},
          [&](trace::Finding& finding) {
            finding.witnesses = {block.witness(event, trace::lane_bit(lane), trace::Action::kRead)};
          });
    }
    for (std::size_t nth = 0; nth < fetch.taps.count; ++nth) {
      const trace::Tap& tap = fetch.taps.taps[nth];
      if (tap.is_border || tap.weight == 0) continue;
      const trace::Address texel = tap.address(*fetch.texture);
      const auto bytes = static_cast<std::uint8_t>(fetch.texture->texel_bytes());
      if (!is_there(block, event, lane, texel, bytes)) continue;
      if (latest[nth] != 0 && extend_stride(accesses[latest[nth] - 1], lane, texel, bytes)) {
        continue;
      }
      fetches_[texel.region()].push_back(accesses.size());
      accesses.push_back(
          {{texel, 0, trace::lane_bit(lane)}, block.now, event.line, 0, event.warp, bytes});
      latest[nth] = accesses.size();
    }
  }
  return accesses.size() - first;
}

void FetchCheck::finish(BlockState& block) {
  if (fetches_.empty()) return;
  // By region and offset: the first store there, and its lane.
  std::map<std::pair<trace::RegionId, std::int64_t>, std::pair<const StridedAccess*, int>> stores;
  for (const StridedAccess& access : block.global_accesses) {
    if (is_load(access.role) || !fetches_.contains(access.first.region())) continue;
    for (const int lane : trace::Lanes{access.lanes}) {
      stores.try_emplace({access.first.region(), access.offset(lane)}, &access, lane);
    }
  }
  for (const auto& [region, entries] : std::exchange(fetches_, {})) {
    for (std::size_t at = 0; at < entries.size() && !stores.empty(); ++at) {
      const StridedAccess& read = block.global_accesses[entries[at]];
      for (const int lane : trace::Lanes{read.lanes}) {
        const auto found = stores.lower_bound({region, read.offset(lane)});
        if (found == stores.end() ||
            found->first >= std::pair(region, read.offset(lane) + read.width) ||
            found->second.first->event > read.event) {
          continue;
        }
        const auto [store, its_lane] = found->second;
        block.ledger.add(
            {trace::FindingKind::kGlobalRace, trace::Cause::kStaleTexture, store->line, read.line},
            {}, [&](trace::Finding& finding) {
              finding.witnesses = {witness_of(block.name, read, lane),
                                   witness_of(block.name, *store, its_lane)};
            });
      }
    }
  }
}

}  // namespace warpwatch::analysis
