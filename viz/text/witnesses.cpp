#include "viz/text/witnesses.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace warpwatch::viz {
namespace {

using trace::FindingKind;

std::string coordinates(trace::Dim3 shape, std::uint64_t linear) {
  if (shape.y == 1 && shape.z == 1) return std::to_string(linear);
  const trace::Dim3 at = shape.coordinates(linear);
  const std::string z = shape.z > 1 ? "," + std::to_string(at.z) : "";
  return "(" + std::to_string(at.x) + "," + std::to_string(at.y) + z + ")";
}

std::string name_call(const Catalog& text, const trace::Trace& trace, trace::CallId call) {
  const auto launch = std::ranges::find(trace.launches, call, &trace::Launch::call);
  if (launch == trace.launches.end()) return trace.calls[call].name;
  return text("findings.who.launch", {{"kernel", trace.kernels[launch->kernel].name}});
}

}  // namespace

std::string name_witness(const Catalog& text, const trace::Trace& trace,
                         const trace::Finding& finding, const trace::Witness& witness) {
  if (!witness.is_thread()) {
    return witness.call == trace::kNone ? text("findings.who.host")
                                        : name_call(text, trace, witness.call);
  }
  const trace::Launch& launch = trace.launches[witness.launch];
  const Fields fields = {{"thread", coordinates(launch.block, witness.thread)},
                         {"warp", witness.warp()},
                         {"block", coordinates(launch.grid, witness.block)},
                         {"kernel", trace.kernels[launch.kernel].name}};
  const bool has_others = launch.grid.count() > 1;
  if (finding.kind == FindingKind::kDivergence) return text("findings.who.warp", fields);
  if (finding.kind == FindingKind::kHang && witness.lanes == trace::kAllLanes) {
    return text(has_others ? "findings.who.warp_of_block" : "findings.who.warp", fields);
  }
  if (finding.cause == trace::Cause::kBetweenStreams ||
      finding.cause == trace::Cause::kWithParent) {
    return text("findings.who.thread_of_kernel", fields);
  }
  // What goes on in shared memory is mostly the same in every block.
  const bool is_in_block = witness.block == 0 && finding.kind != FindingKind::kHang &&
                           std::ranges::all_of(finding.witnesses, [](const trace::Witness& other) {
                             return other.block == 0;
                           });
  return text(is_in_block || !has_others ? "findings.who.thread" : "findings.who.thread_of_block",
              fields);
}

std::string name_lanes(const Catalog& text, trace::LaneMask lanes) {
  constexpr int kMostRanges = 4;
  std::string list;
  trace::LaneMask rest = lanes;
  for (int ranges = 0; rest != 0 && ranges < kMostRanges; ++ranges) {
    const int first = trace::first_lane(rest), count = std::countr_one(rest >> first);
    append_item(list, std::to_string(first));
    if (count > 1) list += "-" + std::to_string(first + count - 1);
    rest &= rest + trace::lane_bit(first);
  }
  if (rest != 0) list += "...";
  return text("findings.lanes", {{"count", trace::lane_count(lanes)}, {"list", list}});
}

std::string verb_key(trace::Action action) {
  static constexpr std::array kKeys = {"run",  "read",    "write",        "atomic",
                                       "exit", "barrier", "warp_function"};
  return kKeys[static_cast<std::size_t>(action)];
}

std::string line_name(const Catalog& text, const Source& source, Line line) {
  return text(line.file() == 0 ? "findings.line.bare" : "findings.line.in_file",
              {{"number", line}, {"file", source.file_of(line).path}});
}

}  // namespace warpwatch::viz
