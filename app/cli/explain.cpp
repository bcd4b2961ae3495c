#include "app/cli/explain.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "analysis/flow/cell_names.hpp"
#include "analysis/flow/origins.hpp"
#include "analysis/names.hpp"
#include "app/cli/terminal.hpp"
#include "app/runs/follow.hpp"
#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "capture/journal/inquiry.hpp"
#include "capture/process/folders.hpp"
#include "player/inputs/pointing.hpp"
#include "player/inputs/recordings.hpp"
#include "trace/trace_file.hpp"
#include "viz/text/origins.hpp"

namespace warpwatch::app {
namespace {

using trace::NodeId;

/// Puts one answer into words and into JSON. Scripts rely on the JSON's names: add, never rename.
class Explanation {
  using Json = nlohmann::ordered_json;

 public:
  Explanation(const viz::Catalog& words, const trace::Trace& trace, const player::Pointed& pointed)
      : words_(words),
        trace_(trace),
        question_(pointed.question),
        reply_(analysis::look_up(trace, question_)) {
    if (!question_.cell) {
      tell_steps(pointed.thread);
      return;
    }
    const trace::LaunchId namer = pointed.named_by;
    cell_ = analysis::cell_name(trace, namer, question_.cell->address, question_.cell->bytes);
    json_.update({{"cell", cell_},
                  {"value", nullptr},
                  {"writer", nullptr},
                  {"variables", Json::object()},
                  {"sources", Json::array()}});
    reply_.is_forwards ? tell_reach() : tell_origin();
    for (const std::string& remark : viz::remarks_on(words, trace, reply_)) say_also(remark);
    if (reply_.flow) tell_agreement(reply_.flow->blocks[0]);
  }

  const std::string& text() const { return text_; }
  std::string json() const {
    return json_.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  }

 private:
  const trace::Flow& flow() const { return *reply_.flow; }
  viz::OriginWords worded() const { return {words_, trace_, flow()}; }

  void say(Line line, const std::string& key, viz::Fields fields) {
    if (reply_.flow) {
      fields.insert(fields.end(),
                    {{"launch", analysis::launch_number(trace_, flow().launch)},
                     {"kernel", trace_.kernels[trace_.launches[flow().launch].kernel].name}});
    }
    fields.emplace_back("cell", cell_);
    text_ += trace_.source.spell(line) + ": " + words_("explain." + key, fields) + "\n";
  }

  void indent(const std::string& line, std::size_t depth = 1) {
    if (!line.empty()) text_ += std::string(4 * depth, ' ') + line + "\n";
  }

  void say_also(const std::string& sentence) {
    indent(sentence);
    if (!sentence.empty()) json_["notes"].push_back(sentence);
  }

  std::string code_of(Line line) const {
    const std::string_view code = trace_.source.text_of(line);
    return std::string(code.substr(std::min(code.find_first_not_of(" \t"), code.size())));
  }

  Json place(Line line) const {
    return {{"file", trace_.source.file_of(line).path}, {"line", line.number()}};
  }

  Json maker(const trace::Value& value) const {
    Json who = {{"launch", analysis::launch_number(trace_, flow().launch)},
                {"block", value.block},
                {"thread", value.thread}};
    who.update(place(value.line));
    return who;
  }

  static Json by_name(const std::vector<analysis::VariableValue>& variables) {
    Json object = Json::object();
    for (const analysis::VariableValue& variable : variables) {
      object[variable.name] = variable.value;
    }
    return object;
  }

  Json cells(const std::vector<NodeId>& nodes) const {
    Json list = Json::array();
    std::set<std::string> listed;
    for (const NodeId node : nodes) {
      for (const auto& [cell, value] : analysis::cells_of(trace_, flow(), *flow().value_of(node))) {
        if (listed.insert(cell).second) list.push_back({{"cell", cell}, {"value", value}});
      }
    }
    return list;
  }

  void tell_agreement(trace::BlockIndex block) {
    constexpr std::array kNames = {"unchecked", "same", "rounded", "different"};
    const analysis::Agreement agreement = analysis::compare_runs(
        trace_, flow(), block, reply_.is_forwards ? std::nullopt : reply_.use);
    json_["second_run"] = kNames[static_cast<std::size_t>(agreement.kind)];
    say_also(viz::describe(words_, agreement));
  }

  /// Each line of the text has only the variables that its step changed.
  void tell_steps(std::uint32_t thread) {
    analysis::ThreadReplay replay(trace_, flow(), *question_.block, thread);
    const std::vector<analysis::ThreadStep> steps = replay.steps();
    say(0, "steps", {{"who", worded().thread(*question_.block, thread)}, {"count", steps.size()}});
    json_["steps"] = Json::array();
    std::map<std::uint32_t, std::string> before;
    for (const analysis::ThreadStep& step : steps) {
      std::vector<analysis::VariableValue> variables = replay.variables_after(step.marks);
      json_["steps"]
          .emplace_back(place(step.line))
          .update({{"function", replay.function()}, {"variables", by_name(variables)}});
      std::erase_if(variables, [&](const analysis::VariableValue& each) {
        return std::exchange(before[each.id], each.value) == each.value;
      });
      text_ += trace_.source.spell(step.line) + ": " + code_of(step.line) + "\n";
      indent(viz::variable_list(variables));
    }
    json_["complete"] = !replay.is_cut();
    if (replay.is_cut()) say_also(words_("explain.too_many_steps"));
    tell_agreement(*question_.block);
  }

  void tell_reach() {
    if (!reply_.flow) return say(0, question_.is_forwards ? "unread_forwards" : "unread", {});
    const auto block = reply_.use ? std::nullopt : question_.block;
    const std::vector<NodeId> results =
        analysis::results_reached(trace_, flow(), *question_.cell, block);
    for (const trace::Value& value : flow().values) {
      if (value.kind != trace::ValueKind::kInput || value.address != question_.cell->address) {
        continue;
      }
      json_["value"] = analysis::cells_of(trace_, flow(), value)[0].value;
    }
    json_["reaches"] = cells(results);
    say(0, results.empty() ? "reaches_nothing" : "reaches",
        {{"count", results.size()}, {"list", worded().cell_list(results)}});
  }

  void tell_origin() {
    const NodeId node = viz::write_asked_for(question_, reply_);
    if (node == 0 && !reply_.use) return say(0, "never_written", {{"block", *question_.block}});
    const trace::Value write = node != 0 ? *flow().value_of(node)
                                         : trace::Value{.block = reply_.use->writers[0],
                                                        .thread = reply_.use->thread,
                                                        .line = reply_.use->line};
    std::string value = node != 0 ? analysis::text_of(trace_, flow(), node) : "?";
    if (reply_.use && reply_.use->is_whole) {
      const analysis::TypedCell type = analysis::scalar_holding(
          trace_, flow().launch, reply_.use->cell.address, reply_.use->cell.bytes);
      value = analysis::exact_value(reply_.use->bits, type.scalar, reply_.use->cell.bytes);
    }
    json_.update({{"value", value}, {"writer", maker(write)}, {"complete", false}});
    say(write.line, "written",
        {{"value", value}, {"who", worded().thread(write.block, write.thread)}});
    indent(code_of(write.line));
    if (node == 0) return say_also(words_("explain.not_followed"));
    if (const auto variables = worded().variables_at(node)) {
      json_["variables"] = by_name(*variables);
      indent(viz::variable_list(*variables));
    } else {
      say_also(words_("explain.too_many_steps"));
    }
    tell_ingredients(node);
    tell_sources(node);
  }

  void tell_ingredients(NodeId node) {
    constexpr std::size_t kShownAtEachEnd = 48;
    const std::vector<analysis::Ingredient> ingredients = analysis::ingredients_of(flow(), node);
    indent(words_(ingredients.empty() ? "explain.from_no_cell" : "explain.made_from"));
    json_["made_from"] = Json::array();
    for (std::size_t nth = 0; nth < ingredients.size(); ++nth) {
      if (nth == kShownAtEachEnd && ingredients.size() > 2 * kShownAtEachEnd) {
        indent(words_("explain.left_out", {{"number", ingredients.size() - 2 * kShownAtEachEnd}}),
               2);
        nth = ingredients.size() - kShownAtEachEnd;
      }
      const auto [id, is_repeat] = ingredients[nth];
      const viz::ValueWords made = worded().describe(id);
      std::string row = made.name + " = " + made.value +
                        (made.from.empty() ? "" : " ← " + made.from) + ": " + made.maker;
      if (!made.variables.empty()) row += " (" + made.variables + ")";
      indent(is_repeat ? row + ", " + words_("explain.again") : row, 2);
      Json& entry = json_["made_from"].emplace_back(
          Json{{"name", made.name}, {"value", made.value}, {"again", is_repeat}});
      if (!made.from.empty()) entry["from"] = made.from;
      if (flow().value_of(id)->kind != trace::ValueKind::kInput) {
        entry["by"] = maker(*flow().value_of(id));
      }
    }
  }

  void tell_sources(NodeId node) {
    std::vector<NodeId> sources = analysis::sources_of(flow(), node);
    const std::vector<std::string> unknowns = worded().unknowns(sources);
    std::erase_if(sources,
                  [&](NodeId id) { return flow().value_of(id)->kind != trace::ValueKind::kInput; });
    json_.update({{"sources", cells(sources)}, {"complete", unknowns.empty()}});
    if (!sources.empty()) {
      indent(words_("explain.sources",
                    {{"count", sources.size()}, {"list", worded().cell_list(sources)}}));
    }
    for (const std::string& sentence : unknowns) say_also(sentence);
    say_also(worded().not_finite(node));
    if (const NodeId origin = flow().value_of(node)->origin;
        origin != 0 && flow().value_of(origin)->kind == trace::ValueKind::kNotFinite) {
      json_["first_nan"] = maker(*flow().value_of(origin));
    }
    const std::uint32_t number = analysis::launch_number(trace_, flow().launch);
    if (number == 1 || sources.empty()) return;
    const trace::Value& first = *flow().value_of(sources[0]);
    indent(
        words_("explain.earlier",
               {{"launch", number}, {"cell", analysis::cells_of(trace_, flow(), first)[0].cell}}));
  }

  const viz::Catalog& words_;
  const trace::Trace& trace_;
  analysis::Question question_;
  analysis::Reply reply_;
  std::string cell_, text_;
  Json json_ = {{"schema", 1}};
};

/// If it runs on the emulator, the first run also looks out for the cell, which saves a run.
trace::Trace first_run(const player::Input& input, player::RunSettings settings,
                       const std::string& cell, const Observer& observer) {
  const capture::TemporaryFolder folder;
  capture::write_inquiry(folder.path(), {.regions = {}, .cell_name = cell});
  if (!cell.empty()) settings.inquiry = folder.path();
  trace::Trace trace =
      obtain_trace(input, settings, {.progress = observer.progress, .stop = observer.stop});
  if (trace.outcome.ending == trace::Ending::kCancelled) throw Cancelled();
  if (trace.outcome.ending == trace::Ending::kTimedOut) {
    throw Error(Failure::kUnsupported,
                input.name + " did not finish in time; make it smaller, or raise --timeout");
  }
  if (trace.device().kind != trace::DeviceKind::kEmulator) return trace;
  for (trace::Flow& flow : capture::read_answers(folder.path())) {
    trace.flows.push_back(std::make_shared<const trace::Flow>(std::move(flow)));
  }
  return trace;
}

}  // namespace

void explain(const Invocation& invocation, const player::Input& input,
             const player::RunSettings& settings, const viz::Catalog& words,
             const Observer& observer) {
  const player::Pointing& asked = invocation.picture.pointing;
  if (asked.cell.empty() == asked.thread.empty()) {
    throw Error(Failure::kUsage,
                "say what to explain: --cell 'out[447]', or --thread BLOCK:THREAD");
  }
  trace::Trace trace =
      first_run(input, player::logging_its_block(input, settings, asked), asked.cell, observer);
  const player::Pointed pointed = player::resolve(trace, asked);
  const bool is_handed_on =
      input.trace || (input.lesson && player::brings_recordings(disk(), *input.lesson));
  if (is_handed_on &&
      (settings.device == player::DeviceChoice::kAuto ||
       settings.device == player::DeviceChoice::kRecorded) &&
      analysis::look_up(trace, pointed.question).errand) {
    throw Error(Failure::kUsage,
                "the trace does not hold that. To run its code, with your rights, name a --device");
  }
  fetch_answer(trace, make_request(input, settings), pointed.question, observer);
  if (!invocation.output.empty()) trace::write_trace(invocation.output, trace);
  const Explanation explanation(words, trace, pointed);
  print_plainly(explanation.text(), stdout);
  if (!invocation.json.empty()) write_file(invocation.json, explanation.json());
}

}  // namespace warpwatch::app
