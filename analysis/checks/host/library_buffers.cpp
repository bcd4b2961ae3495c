// Is each buffer that a library is given on the device, still allocated, and as large as the sizes
// that go with it? A library checks none of that.
#include <algorithm>

#include "analysis/checks/host/host_findings.hpp"

namespace warpwatch::analysis {

void find_bad_library_buffers(const trace::Trace& trace, Ledger& ledger) {
  using trace::Cause;
  // On a GPU, a pointer that the trace cannot place may yet be good, and is a gap.
  const bool knows_all_memory = trace.device().kind == trace::DeviceKind::kEmulator ||
                                trace.outcome.device_fault == "cudaErrorIllegalAddress";
  for (const trace::Operation& operation : trace.operations) {
    if (operation.argument.empty()) continue;
    const bool writes = operation.destination != trace::Address{};
    const trace::Address start = writes ? operation.destination : operation.source;
    const trace::Region& region = trace.region(start);
    trace::Finding finding{
        .kind = trace::FindingKind::kOutOfBounds,
        .cause = Cause::kTooLong,
        .witnesses = {{.action = writes ? trace::Action::kWrite : trace::Action::kRead,
                       .line = trace.calls[operation.call].line,
                       .call = operation.call,
                       .address = start}},
        .actual = (operation.rows - 1) * operation.source_pitch + operation.bytes / operation.rows,
        .best = region.bytes - std::min<std::uint64_t>(start.offset(), region.bytes)};
    if (region.kind == trace::RegionKind::kUnmapped) {
      if (!knows_all_memory) continue;
      finding.cause = Cause::kNotDeviceMemory;
    } else if (region.freed_by < operation.call) {
      finding.cause = Cause::kFreed;
      finding.witnesses.push_back(
          {.line = trace.calls[region.freed_by].line, .blamed = false, .call = region.freed_by});
    } else if (finding.actual <= finding.best) {
      continue;
    }
    ledger.add(finding);
  }
}

}  // namespace warpwatch::analysis
