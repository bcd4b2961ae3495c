// A program may rightly leave results on the device, so only two slips are named: an upload that
// ends an array's life in place of its download, and a download counted in elements.
#include <algorithm>
#include <map>

#include "analysis/checks/host/host_findings.hpp"
#include "analysis/names.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Operation;
using trace::OperationKind;
using Uses = std::vector<const Operation*>;

std::map<trace::RegionId, Uses> uses_of_allocations(const trace::Trace& trace) {
  std::map<trace::RegionId, Uses> uses;
  for (const Operation& operation : trace.operations) {
    const auto add = [&](trace::Address address) {
      if (trace.region(address).kind == trace::RegionKind::kDevice) {
        uses[address.region()].push_back(&operation);
      }
    };
    add(operation.source);
    add(operation.destination);
    if (operation.launch == trace::kNone) continue;
    for (const trace::Argument& argument : trace.launches[operation.launch].arguments) {
      add(argument.target);
    }
  }
  return uses;
}

bool is_seen_to_write(const trace::Trace& trace, const Operation& operation,
                      trace::RegionId region) {
  if (operation.launch == trace::kNone) return false;
  return std::ranges::any_of(trace.logs_of(operation.launch), [&](const trace::BlockLog& block) {
    return std::ranges::any_of(block.events, [&](const trace::WarpEvent& event) {
      const trace::Site& site = trace.site(event);
      return site.is_access() && site.kind != trace::SiteKind::kLoad &&
             block.address(event, trace::first_lane(event.mask)).region() == region;
    });
  });
}

trace::Finding lost(const trace::Trace& trace, trace::Cause cause, trace::RegionId region,
                    const Operation& copy, const Operation& kernel) {
  return {.kind = trace::FindingKind::kLostResult,
          .cause = cause,
          .witnesses = {
              {.line = trace.calls[copy.call].line, .call = copy.call, .address = {region, 0}},
              {.line = trace.calls[kernel.call].line, .blamed = false, .call = kernel.call}}};
}

/// Whether the host fetched anything after this work, or ran a kernel that may use what follows.
bool is_followed_up(const trace::Trace& trace, const Operation& work) {
  return std::any_of(&work + 1, trace.operations.data() + trace.operations.size(),
                     [](const Operation& later) {
                       return later.kind == OperationKind::kCopyToHost || later.computes();
                     });
}

}  // namespace

void find_lost_results(const trace::Trace& trace, Ledger& ledger) {
  const bool has_unseen_call =
      std::ranges::count(ledger.tally().gaps, trace::GapKind::kUnfollowedCall, &trace::Gap::kind) >
      0;
  if (has_unseen_call || trace.outcome.ending != trace::Ending::kExited) return;
  for (const auto& [region, uses] : uses_of_allocations(trace)) {
    if (uses.size() < 2) continue;
    const Operation &copy = *uses.back(), &kernel = *uses[uses.size() - 2];
    const std::uint64_t bytes = trace.regions[region].bytes;
    if (copy.kind == OperationKind::kCopyToDevice && !is_followed_up(trace, kernel) &&
        is_seen_to_write(trace, kernel, region)) {
      ledger.add(lost(trace, trace::Cause::kOverwritten, region, copy, kernel));
    }
    if (copy.kind != OperationKind::kCopyToHost || copy.bytes >= bytes ||
        copy.source.offset() != 0) {
      continue;
    }
    const std::uint64_t width = element_bytes(trace, region);
    const bool names_a_size = line_has(trace.source, trace.calls[copy.call].line, "sizeof");
    if (copy.bytes * width != bytes || copy.bytes <= width || names_a_size ||
        !is_seen_to_write(trace, kernel, region)) {
      continue;
    }
    trace::Finding finding = lost(trace, trace::Cause::kPartlyFetched, region, copy, kernel);
    finding.actual = copy.bytes / width;
    finding.best = copy.bytes;
    ledger.add(finding);
  }
}

}  // namespace warpwatch::analysis
