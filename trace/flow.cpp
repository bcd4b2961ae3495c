#include "trace/flow.hpp"

#include <algorithm>
#include <bit>
#include <type_traits>

#include "base/error.hpp"

namespace warpwatch::trace {
namespace {

/// Lists the fields of each type once, for writing and for reading.
template <typename T>
void for_fields(T& of, const auto& visit) {
  using Type = std::remove_const_t<T>;
  const auto each = [&](auto&... fields) { (visit(fields), ...); };
  if constexpr (std::is_same_v<Type, Member>) {
    each(of.name, of.offset, of.bytes, of.count, of.scalar);
  } else if constexpr (std::is_same_v<Type, ElementType>) {
    each(of.name, of.bytes, of.scalar, of.members);
  } else if constexpr (std::is_same_v<Type, CellUse>) {
    each(of.launch, of.cell.address, of.cell.bytes, of.reader_count, of.writer_count, of.readers,
         of.writers, of.thread, of.line, of.bits, of.is_whole);
  } else if constexpr (std::is_same_v<Type, LexicalScope>) {
    each(of.parent, of.function);
  } else if constexpr (std::is_same_v<Type, SourceVariable>) {
    each(of.name, of.line, of.scope, of.element, of.shape, of.offset, of.is_on_stack);
  } else if constexpr (std::is_same_v<Type, WarpMarks>) {
    each(of.block, of.warp, of.marks, of.is_cut);
  } else {
    each(of.uses, of.launch, of.blocks, of.scopes, of.variables, of.warps, of.planes, of.spans,
         of.nodes, of.values, of.names);
  }
}

template <typename T>
concept List = requires(T list) { list.emplace_back(); };

template <typename T>
void put_part(ByteWriter& writer, const T& part) {
  if constexpr (Flat<T>) {
    writer.put(part);
  } else if constexpr (std::is_same_v<T, std::string>) {
    writer.put_text(part);
  } else if constexpr (!List<T>) {
    for_fields(part, [&](const auto& field) { put_part(writer, field); });
  } else if constexpr (Flat<typename T::value_type>) {
    writer.put_array(part);
  } else {
    writer.put<std::uint64_t>(part.size());
    for (const auto& item : part) put_part(writer, item);
  }
}

template <typename T>
void get_part(ByteReader& reader, T& part) {
  if constexpr (std::is_same_v<T, bool>) {
    part = reader.get<std::uint8_t>() != 0;
  } else if constexpr (Flat<T>) {
    part = reader.get<T>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    part = reader.get_text();
  } else if constexpr (!List<T>) {
    for_fields(part, [&](auto& field) { get_part(reader, field); });
  } else if constexpr (Flat<typename T::value_type>) {
    part = reader.get_array<typename T::value_type>();
  } else {
    part.clear();
    for (auto left = reader.get<std::uint64_t>(); left > 0; --left) {
      get_part(reader, part.emplace_back());
    }
  }
}

class FlowCheck {
 public:
  FlowCheck(const Trace& trace, const Flow& flow) : trace_(trace), flow_(flow) {}

  void check() const {
    for (const CellUse& use : flow_.uses) check(use);
    if (flow_.launch == kNone) {
      return expect(flow_.blocks.empty() && flow_.warps.empty() && flow_.values.empty());
    }
    expect(flow_.launch < trace_.launches.size() && !flow_.nodes.empty());
    for (std::uint32_t id = 0; id < flow_.scopes.size(); ++id) {
      expect(flow_.scopes[id].parent == kNone || flow_.scopes[id].parent < id);
    }
    for (const SourceVariable& variable : flow_.variables) check(variable);
    for (const WarpMarks& warp : flow_.warps) {
      for (const Mark& mark : warp.marks) check(mark);
    }
    for (const RegionSpan& span : flow_.spans) {
      expect(span.region == kNone || span.region < trace_.regions.size());
    }
    check_graph();
  }

 private:
  static void expect(bool holds) {
    if (!holds) throw Error("a followed block is out of range");
  }
  bool has(Line line) const { return line.file() < trace_.source.files.size(); }
  bool has(Address address) const { return address.region() < trace_.regions.size(); }
  bool has(LaunchId launch, BlockIndex block, std::uint32_t thread) const {
    return block < trace_.launches[launch].grid.count() &&
           thread < trace_.launches[launch].block.count();
  }

  void check(const CellUse& use) const {
    expect(use.launch < trace_.launches.size() && has(use.cell.address) && has(use.line) &&
           use.cell.bytes - 1 < sizeof use.bits && use.writers.empty() == (use.writer_count == 0));
    for (const BlockIndex block : use.writers) expect(has(use.launch, block, use.thread));
    for (const BlockIndex block : use.readers) expect(has(use.launch, block, 0));
  }

  void check(const SourceVariable& variable) const {
    expect(has(variable.line) && variable.scope < flow_.scopes.size() &&
           variable.element.bytes > 0 && variable.element.scalar <= Scalar::kPointer &&
           variable.shape.size() <= kMostVariableBytes);
    for (const Member& member : variable.element.members) {
      expect(member.bytes > 0 && member.scalar <= Scalar::kPointer);
    }
  }

  void check(const Mark& mark) const {
    expect(mark.kind <= MarkKind::kReturn &&
           (mark.plane == kNone || mark.plane < flow_.planes.size()));
    if (mark.kind == MarkKind::kLine) expect(has(std::bit_cast<Line>(mark.id)));
    if (mark.kind == MarkKind::kScope) expect(mark.id < flow_.scopes.size());
  }

  void check_graph() const {
    expect(flow_.nodes[0].first == 0 && flow_.nodes[0].second == 0);
    for (NodeId id = 1; id < flow_.nodes.size(); ++id) {
      const Node node = flow_.nodes[id];
      expect(node.first < id &&
             (node.is_value() ? node.value() < flow_.values.size() : node.second < id));
    }
    for (const Value& value : flow_.values) {
      expect(value.kind <= ValueKind::kTooLong && has(value.address) && has(value.line) &&
             has(flow_.launch, value.block, value.thread) && value.name < flow_.names.size() &&
             value.bytes <= sizeof value.bits && value.origin < flow_.nodes.size() &&
             (value.origin == 0 || flow_.nodes[value.origin].is_value()));
    }
  }

  const Trace& trace_;
  const Flow& flow_;
};

}  // namespace

void put_flow(ByteWriter& writer, const Flow& flow) { put_part(writer, flow); }

Flow get_flow(ByteReader& reader) {
  Flow flow;
  get_part(reader, flow);
  return flow;
}

void validate(const Trace& trace, const Flow& flow) { FlowCheck(trace, flow).check(); }

}  // namespace warpwatch::trace
