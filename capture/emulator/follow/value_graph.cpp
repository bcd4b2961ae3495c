#include "capture/emulator/follow/value_graph.hpp"

#include <algorithm>
#include <utility>

namespace warpwatch::emulator {
namespace {

using trace::NodeId;
using trace::ValueKind;

/// Together a few hundred megabytes.
constexpr std::size_t kMostNodes = 1 << 24, kMostValues = 1 << 21;

}  // namespace

NodeId ValueGraph::append(trace::Node node) {
  if (too_long_ != 0) return too_long_;
  if (flow_.nodes.size() >= kMostNodes || flow_.values.size() >= kMostValues) {
    too_long_ = flow_.nodes.size();
    node = {0, static_cast<std::uint32_t>(flow_.values.size()) | trace::Node::kValueBit};
    flow_.values.push_back({.block = flow_.blocks[0], .kind = ValueKind::kTooLong});
  }
  flow_.nodes.push_back(node);
  return flow_.nodes.size() - 1;
}

Shadow ValueGraph::join(Shadow a, Shadow b) {
  // Of two origins, one that was made here counts before one that was read, and then the earlier.
  const auto rank = [&](NodeId origin) {
    return std::pair(flow_.value_of(origin)->kind != ValueKind::kNotFinite, origin);
  };
  if (b.origin != 0 && (a.origin == 0 || rank(b.origin) < rank(a.origin))) a.origin = b.origin;
  if (b.node != 0 && b.node != a.node) a.node = a.node == 0 ? b.node : append({a.node, b.node});
  return a;
}

NodeId ValueGraph::add(const trace::Value& value, NodeId made_from) {
  const NodeId id =
      append({made_from, static_cast<std::uint32_t>(flow_.values.size()) | trace::Node::kValueBit});
  if (too_long_ == 0) flow_.values.push_back(value);
  return id;
}

std::uint32_t ValueGraph::name(const std::string& text) {
  const auto [entry, is_new] = names_.emplace(text, flow_.names.size());
  if (is_new) flow_.names.push_back(text);
  return entry->second;
}

ValueGraph::Memory& ValueGraph::memory_of(const Access& access) {
  return access.extent.space == trace::Space::kShared ? shared_[access.value.block] : global_;
}

bool ValueGraph::is_as_written(const Access& access, std::uint32_t byte, NodeId write) const {
  const trace::Value& written = *flow_.value_of(write);
  if (written.kind != ValueKind::kWrite) return true;
  const std::int64_t nth = access.value.address.offset() + byte - written.address.offset();
  return (written.bits >> 8 * nth & 0xff) == (access.value.bits >> 8 * byte & 0xff);
}

Shadow ValueGraph::read_first(Memory& memory, const Access& access, bool is_not_finite) {
  NodeId& node = memory.first_reads[access.address << 4 | access.value.bytes];
  if (node == 0) {
    trace::Value value = access.value;
    value.kind =
        access.extent.space == trace::Space::kShared ? ValueKind::kUnwritten : ValueKind::kInput;
    node = add(value);
  }
  return {node, is_not_finite ? node : 0};
}

Shadow ValueGraph::read(const Access& access, bool is_not_finite) {
  trace::Value value = access.value;
  if (!access.extent.holds(access.address, value.bytes)) {
    value.kind = ValueKind::kOutside;
    return {add(value)};
  }
  Memory& memory = memory_of(access);
  if (access.extent.region == trace::unmapped_region(access.extent.space)) {
    return memory.nameless[access.address];
  }

  Shadow shadow;
  NodeId previous = 0, oldest = trace::kNone;
  bool has_changed = false;
  for (std::uint32_t byte = 0; byte < value.bytes; ++byte) {
    const auto word = memory.writes.find((access.address + byte) / 4);
    const NodeId write =
        word == memory.writes.end() ? 0 : word->second[(access.address + byte) % 4];
    oldest = std::min(oldest, write);
    if (write == 0) continue;
    has_changed |= !is_as_written(access, byte, write);
    if (std::exchange(previous, write) != write) {
      shadow = join(shadow, {write, flow_.value_of(write)->origin});
    }
  }
  if (memory.unfollowed != 0 && access.extent.space != trace::Space::kConstant &&
      (oldest < memory.unfollowed || has_changed || memory.is_open_to_others)) {
    return {has_changed ? memory.unfollowed : join(shadow, {memory.unfollowed}).node};
  }
  if (has_changed) {
    // Others' atomics build on what a followed block left; their stores do not.
    value.kind = ValueKind::kOtherBlock;
    return {add(value, value.is_atomic != 0 ? shadow.node : 0)};
  }
  return oldest == 0 ? join(shadow, read_first(memory, access, is_not_finite)) : shadow;
}

void ValueGraph::write(const Access& access, Shadow shadow) {
  trace::Value value = access.value;
  if (!access.extent.holds(access.address, value.bytes)) return;
  Memory& memory = memory_of(access);
  if (access.extent.region == trace::unmapped_region(access.extent.space)) {
    memory.nameless[access.address] = shadow;
    return;
  }
  value.kind = ValueKind::kWrite;
  value.origin = shadow.origin;
  const NodeId node = add(value, shadow.node);
  for (std::uint64_t byte = access.address; byte < access.address + value.bytes; ++byte) {
    memory.writes[byte / 4][byte % 4] = node;
  }
}

void ValueGraph::note_unfollowed_write(trace::BlockIndex block, trace::Memories memories,
                                       NodeId node) {
  if ((memories & trace::kGlobalMemory) != 0) global_.unfollowed = node;
  if ((memories & (trace::kSharedMemory | trace::kClusterMemory)) != 0) {
    shared_[block].unfollowed = node;
  }
  if ((memories & trace::kClusterMemory) != 0) shared_[block].is_open_to_others = true;
}

}  // namespace warpwatch::emulator
