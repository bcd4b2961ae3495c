#include <algorithm>
#include <set>

#include "analysis/checks/host/host_findings.hpp"

namespace warpwatch::analysis {
namespace {

using trace::CallKind;
using trace::Cause;
using trace::Direction;
using trace::Finding;
using trace::HostCall;
using trace::PointerKind;

bool is_timer(const HostCall& call) { return call.name == "cudaEventElapsedTime"; }

/// Programs probe for memory, devices and features, and expect those calls to fail at times.
bool is_callers_mistake(const HostCall& call) {
  constexpr std::array kErrors = {
      "cudaErrorInvalidValue",         "cudaErrorInvalidPitchValue",
      "cudaErrorInvalidSymbol",        "cudaErrorInvalidMemcpyDirection",
      "cudaErrorInvalidDevicePointer", "cudaErrorInvalidResourceHandle"};
  constexpr std::array kOfLibraries = {
      "CUBLAS_STATUS_INVALID_VALUE", "CUBLAS_STATUS_NOT_INITIALIZED", "CUBLAS_STATUS_MAPPING_ERROR",
      "CURAND_STATUS_LENGTH_NOT_MULTIPLE"};
  if (std::ranges::count(kOfLibraries, call.error) > 0) return call.kind != CallKind::kOther;
  // Once a capture is spoilt, each later call fails too.
  if (call.error.find("Capture") != std::string::npos) {
    return call.error != "cudaErrorStreamCaptureInvalidated";
  }
  if (call.name.starts_with("cudaCreate") && call.name.ends_with("Object")) {
    return call.error.starts_with("cudaErrorInvalid");
  }
  if (is_timer(call)) return call.error == "cudaErrorNotReady" || call.error == kErrors.back();
  return call.kind != CallKind::kOther && std::ranges::count(kErrors, call.error) > 0;
}

/// A timer that is asked again until it answers.
bool is_poll(const trace::Trace& trace, trace::CallId id) {
  const HostCall& call = trace.calls[id];
  return is_timer(call) && id + 1 < trace.calls.size() && is_timer(trace.calls[id + 1]) &&
         trace.calls[id + 1].line == call.line;
}

class FailedCall {
 public:
  FailedCall(const trace::Trace& trace, trace::CallId id)
      : trace_(trace),
        id_(id),
        call_(trace.calls[id]),
        finding_{.kind = trace::FindingKind::kRuntimeError,
                 .witnesses = {{.line = call_.line, .call = id}}} {}

  Finding explain() && {
    finding_.cause = by_error();
    // A pointer of the wrong kind says more than a size that does not fit it.
    for (const auto check : {&FailedCall::by_kind_of_pointer, &FailedCall::by_allocation}) {
      for (std::size_t side = 0; side < call_.pointers.size() && finding_.cause == Cause::kPlain;
           ++side) {
        finding_.cause = (this->*check)(side);
        finding_.witnesses[0].action = side == 0 ? trace::Action::kWrite : trace::Action::kRead;
      }
    }
    return std::move(finding_);
  }

 private:
  Cause by_error() const {
    if (call_.error == "cudaErrorInvalidPitchValue") return Cause::kNarrowPitch;
    if (call_.error == "cudaErrorInvalidSymbol") return Cause::kNotASymbol;
    if (call_.error == "cudaErrorInvalidResourceHandle" && !call_.name.ends_with("Object")) {
      const bool is_elsewhere = call_.kind == CallKind::kLaunch && call_.stream != trace::kNone &&
                                trace_.streams[call_.stream].device != call_.device;
      return is_elsewhere ? Cause::kOtherDevice : Cause::kBadHandle;
    }
    return call_.error == "cudaErrorNotReady" ? Cause::kEventNotReached : Cause::kPlain;
  }

  bool must_be_on_device(std::size_t side) const {
    return call_.kind == CallKind::kFree || call_.direction == Direction::kOnDevice ||
           call_.direction == (side == 0 ? Direction::kToDevice : Direction::kToHost);
  }

  Cause by_kind_of_pointer(std::size_t side) {
    const auto [kind, address] = call_.pointers[side];
    if (kind == PointerKind::kNull) return Cause::kNullPointer;
    if (kind == PointerKind::kKnown || !must_be_on_device(side)) return Cause::kPlain;
    if (call_.pointers.size() == 2 && !must_be_on_device(1 - side)) {
      const trace::Pointer other = call_.pointers[1 - side];
      if (other.kind == PointerKind::kKnown &&
          trace_.region(other.address).kind != trace::RegionKind::kPinned) {
        finding_.witnesses[0].address = other.address;
        return Cause::kWrongDirection;
      }
    }
    finding_.witnesses[0].address = address;
    if (kind == PointerKind::kToPointer) return Cause::kPointerToPointer;
    return call_.kind == CallKind::kFree ? Cause::kNotItsAllocation : Cause::kNotDeviceMemory;
  }

  Cause by_allocation(std::size_t side) {
    const auto [kind, address] = call_.pointers[side];
    const trace::Region& region = trace_.region(address);
    if (kind != PointerKind::kKnown || region.kind == trace::RegionKind::kUnmapped) {
      return Cause::kPlain;
    }
    finding_.witnesses[0].address = address;
    if (region.freed_by < id_) {
      finding_.witnesses.push_back(
          {.line = trace_.calls[region.freed_by].line, .blamed = false, .call = region.freed_by});
      return Cause::kFreed;
    }
    if (call_.kind == CallKind::kFree) return Cause::kNotItsAllocation;
    const std::uint64_t room =
        region.bytes - std::min<std::uint64_t>(address.offset(), region.bytes);
    if (call_.bytes <= room) return Cause::kPlain;
    finding_.actual = call_.bytes;
    finding_.best = room;
    return Cause::kTooLong;
  }

  const trace::Trace& trace_;
  trace::CallId id_;
  const HostCall& call_;
  Finding finding_;
};

}  // namespace

void find_failed_calls(const trace::Trace& trace, Ledger& ledger) {
  // A launch that broke a limit has a finding of its own.
  std::set<trace::CallId> launches;
  for (const trace::Launch& launch : trace.launches) launches.insert(launch.call);
  for (trace::CallId id = 0; id < trace.calls.size(); ++id) {
    if (trace.calls[id].error.empty() || launches.contains(id) ||
        !is_callers_mistake(trace.calls[id]) || is_poll(trace, id)) {
      continue;
    }
    ledger.add(FailedCall(trace, id).explain());
  }
}

}  // namespace warpwatch::analysis
