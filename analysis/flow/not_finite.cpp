#include "analysis/flow/not_finite.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/checks/memory/not_finite_stores.hpp"
#include "analysis/flow/origins.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Value;
using trace::ValueKind;

bool reaches_host(const trace::Trace& trace, trace::LaunchId launch, trace::Address address) {
  const trace::RegionKind kind = trace.region(address).kind;
  return kind == trace::RegionKind::kManaged || kind == trace::RegionKind::kPinned ||
         std::ranges::any_of(trace.operations, [&](const trace::Operation& copy) {
           return copy.kind == trace::OperationKind::kCopyToHost &&
                  copy.source.region() == address.region() &&
                  copy.call > trace.launches[launch].call;
         });
}

std::vector<trace::Finding> stores_not_finite(const trace::Trace& trace) {
  Ledger ledger;
  NotFiniteStores stores(trace);
  for (const trace::BlockLog& log : trace.blocks) {
    for (trace::EventIndex index = 0; index < log.events.size() && trace.checked.blocks == 0;
         ++index) {
      stores.check(log, log.events[index], index, ledger);
    }
  }
  std::vector<trace::Finding> found =
      trace.checked.blocks == 0 ? ledger.tally().findings : trace.checked.findings;
  std::erase_if(found, [](const trace::Finding& finding) {
    return finding.kind != trace::FindingKind::kFirstNan;
  });
  return found;
}

trace::Witness witness_at(const trace::Flow& flow, const Value& value, trace::Action action) {
  return {.action = action,
          .line = value.line,
          .blamed = action == trace::Action::kRun,
          .launch = flow.launch,
          .block = value.block,
          .thread = value.thread,
          .address = value.address,
          .width = action == trace::Action::kRun ? 0U : value.bytes};
}

/// The writes that the followed blocks left in global memory and that have an origin.
std::vector<const Value*> last_writes_not_finite(const trace::Trace& trace,
                                                 const trace::Flow& flow) {
  std::map<std::pair<trace::RegionId, std::int64_t>, const Value*> last;
  for (const Value& value : flow.values) {
    if (value.kind == ValueKind::kWrite &&
        trace.region(value.address).space == trace::Space::kGlobal) {
      last[{value.address.region(), value.address.offset()}] = &value;
    }
  }
  std::vector<const Value*> writes;
  for (const auto& [address, value] : last) {
    if (value->origin != 0) writes.push_back(value);
  }
  std::ranges::stable_sort(writes, {}, &Value::origin);
  return writes;
}

trace::Finding first_nan(const trace::Flow& flow, trace::NodeId origin,
                         const trace::Witness& result) {
  const Value& made = *flow.value_of(origin);
  const std::uint64_t fraction = made.bits << (made.bytes == 8 ? 12 : made.bytes == 4 ? 41 : 54);
  trace::Finding finding{.kind = trace::FindingKind::kFirstNan,
                         .witnesses = {witness_at(flow, made, trace::Action::kRun), result},
                         .detail = fraction != 0 ? 1U : 0U};
  const std::vector<trace::NodeId> sources = sources_of(flow, origin);
  if (sources.size() == 1 && flow.value_of(sources[0])->kind == ValueKind::kInput) {
    finding.witnesses.push_back(witness_at(flow, *flow.value_of(sources[0]), trace::Action::kRead));
  }
  return finding;
}

}  // namespace

std::map<trace::LaunchId, std::vector<trace::BlockIndex>> blocks_not_finite(
    const trace::Trace& trace) {
  constexpr std::size_t kMostStores = 8;
  std::map<trace::LaunchId, std::vector<trace::BlockIndex>> blocks;
  std::size_t count = 0;
  bool has_result = false;
  for (const trace::Finding& finding : stores_not_finite(trace)) {
    const trace::Witness& store = finding.witnesses[0];
    const bool is_result = reaches_host(trace, store.launch, store.address);
    if (++count > kMostStores && (has_result || !is_result)) continue;
    has_result |= is_result;
    if (std::ranges::count(blocks[store.launch], store.block) == 0) {
      blocks[store.launch].push_back(store.block);
    }
  }
  if (!has_result) blocks.clear();
  return blocks;
}

/// Goes back through the launches, since one may only pass on what an earlier one made.
std::optional<trace::Finding> find_first_nan(const trace::Trace& trace) {
  std::optional<trace::Finding> first;
  // For each array whose values are known to reach a result, that result.
  std::map<trace::RegionId, trace::Witness> leads_to;
  for (const auto& flow : std::views::reverse(trace.flows)) {
    bool is_found = false;
    for (const Value* write : last_writes_not_finite(trace, *flow)) {
      const bool is_result = reaches_host(trace, flow->launch, write->address);
      if (!is_result && !leads_to.contains(write->address.region())) continue;
      const trace::Witness result = is_result ? witness_at(*flow, *write, trace::Action::kWrite)
                                              : leads_to[write->address.region()];
      const Value& origin = *flow->value_of(write->origin);
      if (origin.kind != ValueKind::kNotFinite) {
        leads_to.emplace(origin.address.region(), result);
      } else if (!std::exchange(is_found, true)) {
        first = first_nan(*flow, write->origin, result);
      }
    }
  }
  return first;
}

}  // namespace warpwatch::analysis
