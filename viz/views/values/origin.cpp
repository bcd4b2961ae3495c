// One step of a value's past: the values that it was made from, each of which leads further back.
// Or the other way, the results that an input reaches.
#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "analysis/flow/cell_names.hpp"
#include "analysis/flow/origins.hpp"
#include "analysis/flow/thread_steps.hpp"
#include "analysis/names.hpp"
#include "viz/scene/widgets.hpp"
#include "viz/text/origins.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/targets.hpp"
#include "viz/views/values/pictures.hpp"

namespace warpwatch::viz {
namespace {

using trace::NodeId;
using trace::ValueKind;

constexpr float kOriginRow = 46, kOriginCard = 230, kOriginWires = 70;

class OriginView : public View {
 public:
  /// `node` is 0 for a look forwards.
  OriginView(const Subject& subject, const analysis::Reply& reply, NodeId node)
      : trace_(subject.trace),
        words_(subject.words),
        flow_(*reply.flow),
        worded_(words_, trace_, flow_),
        choice_(*subject.selection.cell),
        asked_(node),
        remarks_(remarks_on(words_, trace_, reply)) {
    std::erase_if(choice_.trail,
                  [&](NodeId id) { return id >= flow_.nodes.size() || !flow_.value_of(id); });
    node_ = choice_.trail.empty() ? node : choice_.trail.back();
    story_.least_width = 1100;
    story_.has_variables = true;
    story_.footnote = words_("values.footnote");
    story_.shown = {flow_.launch};
    node_ == 0 ? look_forwards(reply) : look_back();
    story_.shown.cell = choice_;
    const analysis::Agreement agreement = analysis::compare_runs(
        trace_, flow_, flow_.blocks[0], reply.is_forwards ? std::nullopt : reply.use);
    if (const std::string warning = warning_of(words_, agreement); !warning.empty()) {
      remarks_.insert(remarks_.begin(), warning);
    }
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_, title_, remark_);
    Rect area = stage.inset(kPadding, 0);
    draw_buttons(canvas, area.cut_bottom(68));
    for (std::size_t nth = std::min<std::size_t>(remarks_.size(), 3); nth-- > 0;) {
      canvas.text(area.cut_bottom(30).left_middle(), remarks_[nth],
                  kNote.in(Role::kWaitingText).within(area.w));
    }
    if (!choice_.trail.empty()) draw_trail(canvas, area.cut_top(44));
    area.cut_bottom(6);
    draw_rows(canvas, area, cursor.scroll);
  }

  SourceMarks marks(std::size_t /*step*/) const override { return marks_; }

 private:
  const trace::Value& value(NodeId node) const { return *flow_.value_of(node); }

  std::string cell() const {
    return analysis::cell_name(trace_, flow_.launch, choice_.question.cell->address,
                               choice_.question.cell->bytes);
  }

  void look_forwards(const analysis::Reply& reply) {
    const auto block = reply.use ? std::nullopt : choice_.question.block;
    for (const NodeId result :
         analysis::results_reached(trace_, flow_, *choice_.question.cell, block)) {
      rows_.push_back({result});
    }
    own_.name = cell();
    for (const trace::Value& input : flow_.values) {
      if (input.kind != ValueKind::kInput || input.address != choice_.question.cell->address) {
        continue;
      }
      own_.value = analysis::cells_of(trace_, flow_, input)[0].value;
    }
    title_ = words_("values.origin.reach_title", {{"cell", own_.name}});
    remark_ = launch_words();
    add_moment(
        0, "",
        rich(words_, rows_.empty() ? "values.origin.reaches_nothing" : "values.origin.reaches",
             {{"cell", own_.name}, {"count", rows_.size()}}));
  }

  void look_back() {
    const trace::Value& made = value(node_);
    own_ = worded_.describe(node_);
    rows_ = analysis::ingredients_of(flow_, node_);
    mark_copies_of_one_cell();
    title_ = words_("values.origin.title", {{"cell", own_.name}});
    remark_ = launch_words();
    story_.shown = thread_selection(flow_.launch, made.block, made.thread);
    marks_ = {{{made.line, std::to_string(made.thread)}}, made.line};
    marks_.owner = worded_.thread(made.block, made.thread);
    for (const auto& variable :
         worded_.variables_at(node_).value_or(std::vector<analysis::VariableValue>())) {
      marks_.variables.push_back({variable.name, variable.value});
    }
    const std::vector<analysis::ThreadStep> steps =
        analysis::ThreadReplay(trace_, flow_, made.block, made.thread).steps();
    step_ = std::ranges::lower_bound(steps, made.marks, {}, &analysis::ThreadStep::marks) -
            steps.begin() + 1;
    const std::vector<std::string> unknowns = worded_.unknowns(analysis::sources_of(flow_, node_));
    remarks_.insert(remarks_.end(), unknowns.begin(), unknowns.end());
    if (leads_to_first_nan()) remarks_.insert(remarks_.begin(), worded_.not_finite(node_));
    add_moment(0, "", caption());
  }

  /// Two cells of a tile that are copies of one input are as much a repeat as one cell read twice.
  void mark_copies_of_one_cell() {
    std::set<NodeId> seen;
    for (analysis::Ingredient& row : rows_) {
      const NodeId from = flow_.nodes[row.node].first;
      row.is_repeat |= from != 0 && flow_.value_of(from) &&
                       value(row.node).kind == ValueKind::kWrite && !seen.insert(from).second;
    }
  }

  bool leads_to_first_nan() const {
    return node_ != 0 && value(node_).origin != 0 && value(node_).origin != node_;
  }

  std::string launch_words() const {
    return words_("values.origin.remark",
                  {{"launch", analysis::launch_number(trace_, flow_.launch)},
                   {"kernel", trace_.kernels[trace_.launches[flow_.launch].kernel].name}});
  }

  RichText caption() const {
    const trace::Value& made = value(node_);
    const Fields fields = {{"cell", own_.name},
                           {"value", own_.value},
                           {"who", marks_.owner},
                           {"line", made.line},
                           {"count", rows_.size()}};
    if (made.kind == ValueKind::kNotFinite) return rich(words_, "values.origin.not_finite", fields);
    RichText text =
        rich(words_, rows_.empty() ? "values.origin.from_nothing" : "values.origin.made", fields);
    const auto repeats = std::ranges::count_if(rows_, &analysis::Ingredient::is_repeat);
    if (repeats > 0) {
      std::ranges::copy(rich(words_, "values.origin.repeats", {{"count", repeats}}),
                        std::back_inserter(text));
    }
    return text;
  }

  Select select(CellChoice choice) const {
    return {{.launch = flow_.launch, .cell = std::move(choice)}, kOriginView, 0};
  }

  Select deeper(NodeId node) const {
    CellChoice choice = choice_;
    choice.trail.push_back(node);
    return select(std::move(choice));
  }

  /// An input leads to the launch before that wrote it, or else to all that it reaches.
  std::optional<Select> way_on(NodeId node) const {
    const trace::Value& other = value(node);
    if (other.kind > ValueKind::kNotFinite) return {};
    if (other.kind != ValueKind::kInput) return deeper(node);
    const trace::Cell cell =
        analysis::scalar_holding(trace_, flow_.launch, other.address, other.bytes);
    return select({{.cell = cell, .launch = flow_.launch, .is_before = true}});
  }

  void draw_trail(const Canvas& canvas, Rect strip) const {
    constexpr std::size_t kMostShown = 4;
    const std::size_t count = choice_.trail.size();
    for (std::size_t depth = 0; depth <= count; ++depth) {
      if (depth > 0 && depth + kMostShown <= count) continue;
      const NodeId node = depth == 0 ? asked_ : choice_.trail[depth - 1];
      const TextStyle style =
          (depth == count ? kStrongNote : kNote.in(Role::kText)).centred().within(190);
      const std::string name = node == 0 ? cell() : worded_.describe(node).name;
      if (depth > 0) {
        canvas.text(strip.cut_left(32).centre(), depth == 1 && asked_ == 0 ? "→" : "←",
                    kNote.centred());
      }
      const Rect chip =
          strip.cut_left(std::min(canvas.width(name, style), style.max_width) + 24).inset(0, 5);
      canvas.box(chip, Role::kRaised, 8);
      canvas.text(chip.centre(), name, style);
      CellChoice back = choice_;
      back.trail.resize(depth);
      canvas.hotspot(chip, select(std::move(back)));
    }
  }

  void draw_buttons(const Canvas& canvas, Rect strip) const {
    cut_button(canvas, strip, words_("values.origin.another"), Menu::kCell);
    if (node_ == 0) return;
    const trace::Value& made = value(node_);
    cut_button(canvas, strip, words_("values.origin.step"),
               Select{story_.shown, kVariablesView, step_});
    if (made.kind == ValueKind::kWrite && choice_.trail.empty()) {
      CellChoice forwards{choice_.question};
      forwards.question.is_forwards = true;
      forwards.question.is_before = false;
      forwards.question.launch = flow_.launch;
      const bool is_shared = trace_.region(made.address).space == trace::Space::kShared;
      if (is_shared || ++forwards.question.launch < trace_.launches.size()) {
        cut_button(canvas, strip, words_("values.origin.reach"), select(std::move(forwards)));
      }
    }
    if (const auto origin = leads_to_first_nan() ? way_on(made.origin) : std::nullopt) {
      cut_button(canvas, strip, words_("values.origin.first_nan"), *origin);
    }
  }

  static Role role_of(const trace::Value& value, bool is_repeat) {
    if (value.kind == ValueKind::kUnwritten || value.kind == ValueKind::kOutside ||
        value.kind == ValueKind::kNotFinite || value.origin != 0) {
      return Role::kWrong;
    }
    return is_repeat || value.kind > ValueKind::kOutside ? Role::kWaiting : Role::kRunning;
  }

  /// From the left: who made it and with which variables, the cell that it copies, and the value.
  void draw_row(const Canvas& canvas, Rect strip, analysis::Ingredient row) const {
    auto [entry, is_new] = described_.try_emplace(row.node);
    if (is_new) entry->second = worded_.describe(row.node);
    const ValueWords& made = entry->second;
    const Role role = role_of(value(row.node), row.is_repeat);
    if (const auto way = way_on(row.node)) canvas.hotspot(strip, *way);
    const TextStyle code = kNote.with(Face::kMono).in(Role::kText);
    const Rect box = (node_ == 0 ? strip.cut_left(300) : strip.cut_right(300)).inset(0, 4);
    canvas.outline(box, {role, 2}, role == Role::kWaiting ? box.h : 6, tint(role));
    canvas.text(box.centre(), made.name + " = " + made.value,
                code.with(Face::kMonoBold).centred().within(box.w - 16));
    strip = strip.inset(node_ == 0 ? 16 : 0, 0);
    if (node_ != 0 && !made.from.empty()) {
      canvas.text(strip.cut_right(34).centre(), "→", kNote.centred());
      const TextStyle style =
          code.in(role == Role::kRunning ? Role::kText : text_role(role)).right().within(170);
      strip.cut_right(canvas.text(strip.right_middle(), made.from, style).w);
    }
    strip.cut_right(12);
    if (made.variables.empty()) {
      canvas.text(strip.left_middle(), made.maker, kNote.within(strip.w));
      return;
    }
    canvas.text({strip.x, strip.centre().y - 11}, made.maker, kNote.within(strip.w));
    // The last ones are the innermost, which tell this row from the others.
    std::string variables = made.variables;
    for (std::size_t comma = 0; canvas.width(variables, kNote) > strip.w;) {
      comma = made.variables.find(", ", comma + 1);
      if (comma == std::string::npos) break;
      variables = "…" + made.variables.substr(comma);
    }
    canvas.text({strip.x, strip.centre().y + 11}, variables, kNote.in(Role::kText).within(strip.w));
  }

  void draw_rows(const Canvas& canvas, Rect area, int scroll) const {
    constexpr float kPitch = kOriginRow + 8;
    const int count = static_cast<int>(rows_.size());
    const int visible = std::min(count, static_cast<int>(area.h / kPitch));
    const auto telling = std::ranges::find_if(rows_, [&](analysis::Ingredient row) {
      return role_of(value(row.node), row.is_repeat) != Role::kRunning;
    });
    const int natural =
        telling == rows_.end()
            ? 0
            : static_cast<int>(first_visible(telling - rows_.begin(), visible, count));
    const int first = scroll_rows(canvas, area.inset(-20, 0), {natural, visible, count}, scroll);

    const bool is_back = node_ != 0;
    const Rect card =
        Rect::around((is_back ? area.cut_right(kOriginCard) : area.cut_left(kOriginCard)).centre(),
                     kOriginCard, 88);
    const Role role =
        is_back && role_of(value(node_), false) == Role::kWrong ? Role::kWrong : Role::kNowText;
    draw_value_card(canvas, card, own_.name, own_.value, role, Role::kRaised);
    if (visible < count) {
      canvas.text({card.centre().x, card.bottom() + 24},
                  words_("values.origin.window",
                         {{"first", first + 1}, {"last", first + visible}, {"all", count}}),
                  kNote.centred().within(card.w));
    }
    const Rect wires = is_back ? area.cut_right(kOriginWires) : area.cut_left(kOriginWires);
    area.cut_top((area.h - visible * kPitch) / 2);
    for (int nth = first; nth < first + visible; ++nth) {
      const Rect strip = area.cut_top(kPitch).inset(0, 2);
      draw_row(canvas, strip, rows_[nth]);
      const Point from{wires.x, is_back ? strip.centre().y : card.centre().y},
          to{wires.right(), is_back ? card.centre().y : strip.centre().y};
      canvas.curve(from, {wires.centre().x, from.y}, {wires.centre().x, to.y}, to,
                   {role_of(value(rows_[nth].node), rows_[nth].is_repeat)});
    }
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  const trace::Flow& flow_;
  OriginWords worded_;
  CellChoice choice_;
  /// The write of the selected cell, and the value that the trail has led to.
  NodeId asked_, node_ = 0;
  std::vector<std::string> remarks_;
  ValueWords own_;
  std::vector<analysis::Ingredient> rows_;
  std::string title_, remark_;
  SourceMarks marks_;
  /// Of its maker, at which it was made.
  std::size_t step_ = 0;
  /// Wording a row replays its maker, so only those that come into sight are worded, once.
  mutable std::map<NodeId, ValueWords> described_;
};

}  // namespace

std::unique_ptr<View> make_origin_view(const Subject& subject) {
  const Catalog& words = subject.words;
  const auto prompt = [&](const std::string& key, const Fields& fields, const std::string& reason) {
    return make_prompt_view(rich(words, "values.origin." + key, fields), reason,
                            words("values.origin.name_one"), Menu::kCell, {});
  };
  if (!subject.selection.cell) return prompt("ask", {}, words("values.origin.how"));
  const CellChoice& choice = *subject.selection.cell;
  const analysis::Reply reply = analysis::look_up(subject.trace, choice.question);
  if (reply.errand) return make_unfetched_view(subject, {}, choice.question);
  NodeId node = write_asked_for(choice.question, reply);
  if (node != 0 && choice.event != trace::kNone) {
    node = analysis::write_as_of(subject.trace, *reply.flow, node, choice.event);
  }
  if (reply.flow && (node != 0 || reply.is_forwards)) {
    return std::make_unique<OriginView>(subject, reply, node);
  }

  const auto& [address, bytes] = *choice.question.cell;
  const Fields fields = {
      {"cell",
       analysis::cell_name(subject.trace, subject.selection.launch.value_or(choice.question.launch),
                           address, bytes)}};
  if (!reply.flow) {
    return prompt(choice.question.is_forwards ? "unread" : "unused", fields,
                  words("values.origin.how"));
  }
  return reply.use ? prompt("not_followed", fields, words("explain.not_followed"))
                   : prompt("never_written", fields, words("values.origin.how"));
}

}  // namespace warpwatch::viz
