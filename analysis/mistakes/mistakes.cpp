#include "analysis/mistakes/mistakes.hpp"

#include <algorithm>
#include <cstring>

#include "analysis/names.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Cause;
using trace::FindingKind;
using trace::Mistake;
using trace::MistakeKind;

Mistake explain_failed_call(const trace::Trace& trace, const trace::Finding& finding) {
  const trace::Witness& call = finding.witnesses[0];
  if (finding.cause == Cause::kNullPointer) return failed_allocation_before(trace, call.call);
  const trace::Region& region = trace.region(call.address);
  // A copy that is too long by the element's size may as well have `sizeof` twice.
  if (finding.cause != Cause::kTooLong || region.allocated_by == trace::kNone ||
      finding.actual != region.bytes * element_bytes(trace, call.address.region())) {
    return {};
  }
  const Line line = trace.calls[region.allocated_by].line;
  if (line_has(trace.source, line, "sizeof")) return {};
  return {MistakeKind::kAllocatedInElements,
          line,
          array_at(trace, trace::kNone, call.address).name,
          {region.bytes},
          {finding.actual}};
}

}  // namespace

Mistake find_mistake(const trace::Trace& trace, const trace::Finding& finding) {
  const trace::Witness& subject = finding.witnesses[0];
  if (finding.kind == FindingKind::kRuntimeError) return explain_failed_call(trace, finding);
  if (finding.kind == FindingKind::kUnwrittenResult) {
    return explain_unwritten_result(trace, finding);
  }
  if (!subject.is_thread()) {
    return {};
  }
  if (finding.cause == Cause::kCopyInFlight &&
      finding.witnesses.back().action == trace::Action::kWaitAtBarrier) {
    return {MistakeKind::kBarrierForCopies, finding.witnesses.back().line};
  }
  if (finding.kind == FindingKind::kUninitializedRead) {
    return explain_unwritten_read(trace, subject);
  }
  if (finding.kind != FindingKind::kOutOfBounds || finding.cause == Cause::kFreed ||
      finding.cause == Cause::kOwnArray) {
    return {};
  }
  const Mistake wild = explain_wild_pointer(trace, subject);
  return wild.kind != MistakeKind::kUnknown ? wild : explain_overrun(trace, subject);
}

Mistake failed_allocation_before(const trace::Trace& trace, trace::CallId call) {
  for (trace::CallId id = std::min<std::size_t>(call, trace.calls.size()); id-- > 0;) {
    if (trace.calls[id].kind == trace::CallKind::kAllocate && !trace.calls[id].error.empty()) {
      return {MistakeKind::kAllocationFailed, trace.calls[id].line, trace.calls[id].error};
    }
  }
  return {};
}

std::vector<std::uint64_t> number_arguments(const trace::Trace& trace,
                                            const trace::Launch& launch) {
  const std::vector<trace::Parameter>& parameters = trace.kernels[launch.kernel].parameters;
  std::vector<std::uint64_t> numbers;
  for (std::size_t at = 0; at < std::min(parameters.size(), launch.arguments.size()); ++at) {
    const trace::Scalar scalar = parameters[at].type.scalar;
    const std::vector<std::uint8_t>& bytes = launch.arguments[at].bytes;
    if ((scalar != trace::Scalar::kSigned && scalar != trace::Scalar::kUnsigned) || bytes.empty()) {
      continue;
    }
    std::memcpy(&numbers.emplace_back(), bytes.data(),
                std::min(bytes.size(), sizeof(std::uint64_t)));
  }
  return numbers;
}

}  // namespace warpwatch::analysis
