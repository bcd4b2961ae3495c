#include "analysis/flow/origins.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/flow/cell_names.hpp"
#include "analysis/names.hpp"
#include "base/text.hpp"

namespace warpwatch::analysis {
namespace {

using trace::NodeId;
using trace::ValueKind;

bool is_of(const trace::Value& value, trace::Cell cell, std::optional<trace::BlockIndex> block) {
  return cell.overlaps(value.address, value.bytes) && block.value_or(value.block) == value.block;
}

}  // namespace

NodeId last_write(const trace::Flow& flow, trace::Cell cell,
                  std::optional<trace::BlockIndex> block) {
  for (NodeId id = flow.nodes.size(); id-- > 0;) {
    const trace::Value* value = flow.value_of(id);
    if (value && value->kind == ValueKind::kWrite && is_of(*value, cell, block)) return id;
  }
  return 0;
}

NodeId write_as_of(const trace::Trace& trace, const trace::Flow& flow, NodeId last,
                   trace::EventIndex event) {
  const trace::Value& write = *flow.value_of(last);
  const trace::Cell cell{write.address, write.bytes};
  const auto logs = trace.logs_of(flow.launch);
  const auto log = std::ranges::find(logs, write.block, &trace::BlockLog::block);
  if (log == logs.end()) return last;
  std::size_t all = 0, done = 0;
  for (trace::EventIndex index = 0; index < log->events.size(); ++index) {
    const trace::WarpEvent& each = log->events[index];
    const trace::Site& site = trace.site(each);
    const bool writes = site.is_access() && site.kind != trace::SiteKind::kLoad;
    for (const int lane : trace::Lanes{writes ? each.mask : 0}) {
      all += cell.overlaps(log->address(each, lane), site.width) ? 1 : 0;
    }
    if (index <= event) done = all;
  }
  std::vector<NodeId> writes;
  for (NodeId id = 1; id <= last; ++id) {
    const trace::Value* value = flow.value_of(id);
    if (value && value->kind == ValueKind::kWrite && is_of(*value, cell, write.block)) {
      writes.push_back(id);
    }
  }
  return writes.size() == all ? writes[std::max<std::size_t>(done, 1) - 1] : last;
}

std::vector<Ingredient> ingredients_of(const trace::Flow& flow, NodeId value) {
  std::vector<Ingredient> found;
  std::vector<bool> seen(value);
  for (std::vector<NodeId> open = {flow.nodes[value].first}; !open.empty();) {
    const NodeId id = open.back();
    open.pop_back();
    if (id == 0) continue;
    const bool is_repeat = seen[id];
    seen[id] = true;
    if (flow.nodes[id].is_value()) {
      found.push_back({id, is_repeat});
    } else if (!is_repeat) {
      open.insert(open.end(), {flow.nodes[id].second, flow.nodes[id].first});
    }
  }
  return found;
}

std::vector<NodeId> sources_of(const trace::Flow& flow, NodeId value) {
  std::vector<NodeId> found;
  std::vector<bool> flows_in(value + 1);
  flows_in[value] = true;
  for (NodeId id = value; id > 0; --id) {
    if (!flows_in[id]) continue;
    flows_in[flow.nodes[id].first] = true;
    const trace::Value* own = flow.value_of(id);
    if (!own) flows_in[flow.nodes[id].second] = true;
    if (own && (own->kind == ValueKind::kInput || own->kind >= ValueKind::kUnwritten)) {
      found.push_back(id);
    }
  }
  std::ranges::sort(found, {}, [&](NodeId id) {
    const trace::Value& own = *flow.value_of(id);
    return std::tuple(own.kind, own.address.region(), own.address.offset(), id);
  });
  return found;
}

std::vector<NodeId> results_reached(const trace::Trace& trace, const trace::Flow& flow,
                                    trace::Cell cell, std::optional<trace::BlockIndex> block) {
  const NodeId shared = block ? last_write(flow, cell, block) : 0;
  std::vector<bool> is_reached(flow.nodes.size());
  std::map<std::pair<trace::RegionId, std::int64_t>, NodeId> last_writes;
  for (NodeId id = 1; id < flow.nodes.size(); ++id) {
    const trace::Value* value = flow.value_of(id);
    const bool is_start =
        block ? id == shared
              : value &&
                    (value->kind == ValueKind::kInput || value->kind == ValueKind::kOtherBlock) &&
                    is_of(*value, cell, {});
    is_reached[id] = is_start || is_reached[flow.nodes[id].first] ||
                     (!value && is_reached[flow.nodes[id].second]);
    if (value && value->kind == ValueKind::kWrite &&
        trace.region(value->address).space != trace::Space::kShared) {
      last_writes[{value->address.region(), value->address.offset()}] = id;
    }
  }
  std::vector<NodeId> found;
  for (const auto& [address, id] : last_writes) {
    if (is_reached[id]) found.push_back(id);
  }
  return found;
}

std::vector<CellValue> cells_of(const trace::Trace& trace, const trace::Flow& flow,
                                const trace::Value& value) {
  std::vector<CellValue> cells;
  const TypedCell first =
      scalar_holding(trace, flow.launch, value.address, std::max<std::uint32_t>(value.bytes, 1));
  // An access that is not of whole elements, as where bytes stand for something else, is left
  // whole.
  if (first.address != value.address || first.bytes > value.bytes ||
      (first.bytes == 1 && trace.region(value.address).space == trace::Space::kShared)) {
    return {{cell_name(trace, flow.launch, value.address, value.bytes),
             exact_value(value.bits,
                         first.bytes == value.bytes ? first.scalar : trace::Scalar::kPointer,
                         value.bytes)}};
  }
  for (std::uint32_t byte = 0; byte < value.bytes;) {
    const trace::Address address(value.address.region(), value.address.offset() + byte);
    const TypedCell own = scalar_holding(trace, flow.launch, address, value.bytes - byte);
    cells.push_back({cell_name(trace, flow.launch, address, own.bytes),
                     exact_value(value.bits >> 8 * byte, own.scalar, own.bytes)});
    byte += own.bytes;
  }
  return cells;
}

std::string text_of(const trace::Trace& trace, const trace::Flow& flow, NodeId id) {
  const trace::Value& value = *flow.value_of(id);
  if (value.kind >= ValueKind::kUnfollowed || value.kind == ValueKind::kOutside) return "?";
  if (value.kind == ValueKind::kNotFinite) {
    return exact_value(value.bits, trace::Scalar::kFloat, value.bytes);
  }
  if (value.kind != ValueKind::kShuffle) {
    std::string text;
    for (const CellValue& cell : cells_of(trace, flow, value)) append_item(text, cell.value);
    return text;
  }
  const trace::Value* from = nullptr;
  for (; id != 0 &&
         (!from || from->kind == ValueKind::kShuffle || from->kind == ValueKind::kNotFinite);
       from = flow.value_of(id)) {
    id = flow.nodes[id].first;
  }
  const TypedCell type = from ? scalar_holding(trace, flow.launch, from->address, 4) : TypedCell{};
  const bool is_alike = type.bytes == value.bytes && type.scalar != trace::Scalar::kBytes;
  return exact_value(value.bits, is_alike ? type.scalar : trace::Scalar::kPointer, value.bytes);
}

}  // namespace warpwatch::analysis
