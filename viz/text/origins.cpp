#include "viz/text/origins.hpp"

#include <algorithm>
#include <array>

#include "analysis/flow/cell_names.hpp"
#include "analysis/flow/origins.hpp"
#include "analysis/names.hpp"
#include "base/text.hpp"
#include "viz/text/witnesses.hpp"

namespace warpwatch::viz {
namespace {

using trace::NodeId;
using trace::ValueKind;

std::string key_of(ValueKind kind) {
  constexpr std::array kKeys = {"input",   "write",       "shuffle",    "not_finite", "unwritten",
                                "outside", "other_block", "unfollowed", "too_long"};
  return kKeys[static_cast<std::size_t>(kind)];
}

std::string place_in_shape(trace::Dim3 shape, std::uint64_t flat) {
  if (shape.y == 1 && shape.z == 1) return std::to_string(flat);
  const trace::Dim3 at = shape.coordinates(flat);
  return "(" + std::to_string(at.x) + "," + std::to_string(at.y) +
         (shape.z > 1 ? "," + std::to_string(at.z) : "") + ")";
}

}  // namespace

std::string variable_list(const std::vector<analysis::VariableValue>& variables) {
  std::string list;
  for (const analysis::VariableValue& variable : variables) {
    append_item(list, variable.name + " = " + variable.value);
  }
  return list;
}

std::string OriginWords::thread(trace::BlockIndex block, std::uint32_t thread) const {
  const trace::Launch& launch = trace_.launches[flow_.launch];
  return words_("explain.thread_of_block", {{"thread", place_in_shape(launch.block, thread)},
                                            {"block", place_in_shape(launch.grid, block)}});
}

std::optional<std::vector<analysis::VariableValue>> OriginWords::variables_at(NodeId node) const {
  const trace::Value& value = *flow_.value_of(node);
  analysis::ThreadReplay replay(trace_, flow_, value.block, value.thread);
  return replay.knows(value.marks) ? std::optional(replay.variables_after(value.marks))
                                   : std::nullopt;
}

ValueWords OriginWords::describe(NodeId node) const {
  const trace::Value& value = *flow_.value_of(node);
  ValueWords made{flow_.names[value.name], analysis::text_of(trace_, flow_, node)};
  if (value.kind == ValueKind::kShuffle) {
    made.name = words_("explain.shuffled", {{"lane", value.from}});
  } else if (value.kind != ValueKind::kNotFinite && value.kind < ValueKind::kUnfollowed) {
    made.name = analysis::cell_name(trace_, flow_.launch, value.address,
                                    std::max<std::uint32_t>(value.bytes, 1));
  }
  const std::string who =
      flow_.blocks.size() > 1
          ? thread(value.block, value.thread)
          : words_("explain.thread",
                   {{"thread", place_in_shape(trace_.launches[flow_.launch].block, value.thread)}});
  made.maker = words_("explain.maker." + key_of(value.kind),
                      {{"who", who}, {"line", line_name(words_, trace_.source, value.line)}});
  if (value.kind == ValueKind::kInput || value.kind > ValueKind::kOutside) return made;

  auto variables = variables_at(node).value_or(std::vector<analysis::VariableValue>());
  std::erase_if(variables, [&](const analysis::VariableValue& variable) {
    return flow_.variables[variable.id].element.scalar == trace::Scalar::kPointer ||
           !analysis::line_has(trace_.source, value.line, variable.name);
  });
  made.variables = variable_list(variables);
  const NodeId from = flow_.nodes[node].first;
  const trace::Value* single = flow_.value_of(from);
  if (single && (single->kind <= ValueKind::kWrite || single->kind == ValueKind::kOutside)) {
    made.from = analysis::cell_name(trace_, flow_.launch, single->address,
                                    std::max<std::uint32_t>(single->bytes, 1));
  }
  return made;
}

std::string OriginWords::cell_list(const std::vector<NodeId>& nodes) const {
  constexpr std::size_t kMostRuns = 10;
  std::string list;
  std::size_t at = 0;
  for (std::size_t runs = 0; at < nodes.size() && runs < kMostRuns; ++runs) {
    const trace::Value& first = *flow_.value_of(nodes[at]);
    const analysis::Array array =
        analysis::array_at(trace_, flow_.launch, first.address, first.bytes);
    std::uint32_t bytes = 0;
    do {
      bytes += flow_.value_of(nodes[at++])->bytes;
    } while (at < nodes.size() && array.shape.size() == 1 && array.element.members.empty() &&
             flow_.value_of(nodes[at])->address ==
                 trace::Address(first.address.region(), first.address.offset() + bytes));
    append_item(list, analysis::cell_name(array, first.address.offset(), bytes));
  }
  return at == nodes.size()
             ? list
             : words_("explain.and_more", {{"list", list}, {"number", nodes.size() - at}});
}

std::vector<std::string> OriginWords::unknowns(const std::vector<NodeId>& sources) const {
  std::vector<std::string> sentences;
  for (auto kind = ValueKind::kUnwritten; kind <= ValueKind::kTooLong;
       kind = static_cast<ValueKind>(static_cast<int>(kind) + 1)) {
    const auto first =
        std::ranges::find(sources, kind, [&](NodeId id) { return flow_.value_of(id)->kind; });
    if (first == sources.end()) continue;
    sentences.push_back(
        words_("explain.unknown." + key_of(kind),
               {{"name", describe(*first).name},
                {"line", line_name(words_, trace_.source, flow_.value_of(*first)->line)}}));
  }
  return sentences;
}

std::string OriginWords::not_finite(NodeId node) const {
  const NodeId origin = flow_.value_of(node)->origin;
  if (origin == 0) return "";
  const ValueWords made = describe(origin);
  const bool was_made = flow_.value_of(origin)->kind == ValueKind::kNotFinite;
  const char* key = !was_made           ? "explain.not_finite.read"
                    : made.from.empty() ? "explain.not_finite.made"
                                        : "explain.not_finite.made_from";
  return words_(
      key,
      {{"name", made.name}, {"value", made.value}, {"maker", made.maker}, {"from", made.from}});
}

std::string describe(const Catalog& words, const analysis::Agreement& agreement) {
  constexpr std::array kKeys = {"unchecked", "same", "rounded", "different"};
  const auto or_nothing = [&](const std::string& value) {
    return value.empty() ? words("explain.rerun.nothing") : value;
  };
  return words(std::string("explain.rerun.") + kKeys[static_cast<std::size_t>(agreement.kind)],
               {{"cell", agreement.cell},
                {"first", or_nothing(agreement.first)},
                {"second", or_nothing(agreement.second)}});
}

NodeId write_asked_for(const analysis::Question& question, const analysis::Reply& reply) {
  if (!reply.flow || reply.is_forwards) return 0;
  if (!reply.use) {
    return analysis::last_write(*reply.flow, *question.cell, question.block.value_or(0));
  }
  // Blocks that update one cell may take their turns in another order the second time.
  const NodeId last = analysis::last_write(*reply.flow, reply.use->cell);
  const bool is_sum = last != 0 && reply.flow->value_of(last)->is_atomic != 0 &&
                      reply.use->writer_count == reply.use->writers.size();
  return is_sum ? last : analysis::last_write(*reply.flow, reply.use->cell, reply.use->writers[0]);
}

std::vector<std::string> remarks_on(const Catalog& words, const trace::Trace& trace,
                                    const analysis::Reply& reply) {
  std::vector<std::string> remarks;
  if (reply.copy) {
    const trace::HostCall& call = trace.calls[reply.copy->call];
    remarks.push_back(
        words(reply.is_forwards ? "explain.filled" : "explain.overwritten",
              {{"call", call.name}, {"line", line_name(words, trace.source, call.line)}}));
  }
  if (!reply.use) return remarks;
  const std::uint64_t all = reply.is_forwards ? reply.use->reader_count : reply.use->writer_count;
  const std::size_t followed = (reply.is_forwards ? reply.use->readers : reply.use->writers).size();
  if (followed < all) {
    remarks.push_back(words("explain.some_blocks", {{"all", all}, {"followed", followed}}));
  } else if (all > 1 && !reply.is_forwards) {
    remarks.push_back(words("explain.many_writers", {{"all", all}}));
  }
  const auto lost = std::ranges::find_if(reply.flow->values, [](const trace::Value& value) {
    return value.kind >= ValueKind::kUnfollowed;
  });
  if (reply.is_forwards && lost != reply.flow->values.end()) {
    remarks.push_back(words("explain.may_reach_more"));
  }
  return remarks;
}

}  // namespace warpwatch::viz
