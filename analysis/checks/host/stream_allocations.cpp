// Memory from `cudaMallocAsync` exists only from its turn in one stream to that of its
// `cudaFreeAsync` in another, and other streams must keep within that by events.
#include <algorithm>
#include <map>

#include "analysis/checks/host/host_findings.hpp"
#include "analysis/checks/races/stream_order.hpp"
#include "analysis/checks/strided_access.hpp"

namespace warpwatch::analysis {
namespace {

/// The first access to each region that the trace shows of an operation.
std::map<trace::RegionId, trace::Witness> first_accesses(const trace::Trace& trace,
                                                         const trace::Operation& work) {
  std::map<trace::RegionId, trace::Witness> accesses;
  for (const auto& [address, action] : {std::pair(work.source, trace::Action::kRead),
                                        std::pair(work.destination, trace::Action::kWrite)}) {
    accesses[address.region()] = {
        .action = action, .call = work.call, .address = address, .width = 1};
  }
  for (const trace::BlockLog& block : trace.logs_of(work.launch)) {
    for (trace::EventIndex index = 0; index < block.events.size(); ++index) {
      const trace::WarpEvent& event = block.events[index];
      const trace::Site& site = trace.site(event);
      if (!site.is_access()) continue;
      const trace::Address address = block.address(event, trace::first_lane(event.mask));
      const auto [entry, is_new] = accesses.try_emplace(address.region());
      if (!is_new) continue;
      entry->second = witness_of(
          {block.launch, block.block}, event, index, event.mask,
          site.kind == trace::SiteKind::kLoad ? trace::Action::kRead : trace::Action::kWrite);
      entry->second.address = address;
      entry->second.width = site.width;
    }
  }
  return accesses;
}

}  // namespace

std::vector<trace::Finding> find_unordered_allocations(const trace::Trace& trace) {
  const auto is_in_stream = [&](trace::CallId call) {
    return call != trace::kNone && trace.calls[call].async;
  };
  const bool has_any = std::ranges::any_of(trace.regions, [&](const trace::Region& region) {
    return is_in_stream(region.allocated_by) || is_in_stream(region.freed_by);
  });
  if (!has_any || trace.left_out.host_calls > 0) return {};
  std::vector<trace::Finding> findings;
  StreamOrder order(trace);
  for (std::uint32_t index = 0; index < trace.operations.size(); ++index) {
    const trace::Operation& work = trace.operations[index];
    for (const auto& [id, access] : first_accesses(trace, work)) {
      const auto add = [&](trace::Cause cause, trace::CallId call) {
        findings.push_back({.kind = trace::FindingKind::kAsyncHazard,
                            .cause = cause,
                            .witnesses = {access, {.call = call}}});
      };
      const trace::Region& region = trace.regions[id];
      if (is_in_stream(region.allocated_by) && !order.call_before(region.allocated_by, index)) {
        add(trace::Cause::kNotYetAllocated, region.allocated_by);
      } else if (is_in_stream(region.freed_by) && work.call < region.freed_by &&
                 !order.before_call(index, region.freed_by)) {
        add(trace::Cause::kFreedTooEarly, region.freed_by);
      }
    }
  }
  return findings;
}

}  // namespace warpwatch::analysis
