#include "viz/views/streams/graph.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "viz/scene/icons.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/streams/tracks.hpp"

namespace warpwatch::viz {
namespace {

trace::CallId call_behind(const trace::Trace& trace, const trace::Witness& witness) {
  return witness.is_thread() ? trace.launches[witness.launch].call : witness.call;
}

/// The launch of a graph between two of whose nodes this is a race, or kNone.
trace::CallId graph_of_race(const trace::Trace& trace, const trace::Finding& finding) {
  if (finding.cause != trace::Cause::kBetweenStreams || finding.witnesses.size() < 2) {
    return trace::kNone;
  }
  const trace::CallId one = call_behind(trace, finding.witnesses[0]),
                      other = call_behind(trace, finding.witnesses[1]);
  if (one == trace::kNone || other == trace::kNone ||
      trace.calls[one].graph != trace.calls[other].graph) {
    return trace::kNone;
  }
  return trace.calls[one].graph;
}

class GraphView : public View {
 public:
  GraphView(const Subject& subject, trace::CallId launch)
      : trace_(subject.trace), words_(subject.words), launch_(launch) {
    for (trace::CallId id = launch + 1; id < trace_.calls.size(); ++id) {
      if (trace_.calls[id].graph == launch) add_node(id);
    }
    for (const trace::Operation& operation : trace_.operations) {
      if (const auto node = nodes_.find(operation.call);
          node != nodes_.end() && !node->second.work) {
        node->second.work = &operation;
      }
    }
    for (const trace::Finding& finding : subject.findings) {
      if (graph_of_race(trace_, finding) == launch) races_.push_back(&finding);
    }
    story_.steps = heights_.size();
    story_.key_step = std::ranges::max_element(heights_) - heights_.begin() + 1;
    story_.least_width = kNarrowStage;
    story_.footnote = words_("streams.graph.footnote");
    for (const auto& [id, node] : nodes_) story_.lines.push_back(trace_.calls[id].line);
    add_moment(0, words_("view.start"),
               rich(words_, "streams.graph.caption.start", {{"count", nodes_.size()}}));
    add_moment(*story_.key_step, words_("streams.graph.moment.widest"),
               caption_of(*story_.key_step));
    if (races_.empty()) return;
    story_.key_step = step_of(*races_.front());
    add_moment(*story_.key_step, words_("barrier.moment.race"), caption_of(*story_.key_step));
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    constexpr float kNarrowestColumn = 190, kLowestRow = 76;
    draw_stage_heading(canvas, stage, story_,
                       words_("streams.graph.title", {{"line", trace_.calls[launch_].line}}),
                       words_("streams.graph.remark", {{"count", nodes_.size()}}));
    const Rect area = stage.inset(kPadding, 16);
    const int columns =
        std::min(static_cast<int>(heights_.size()), static_cast<int>(area.w / kNarrowestColumn));
    const int first = static_cast<int>(
        first_visible(std::max<std::size_t>(cursor.done(), 1) - 1, columns, heights_.size()));
    const int tallest = std::ranges::max(heights_),
              rows = std::min(tallest, static_cast<int>(area.h / kLowestRow));
    const int top = scroll_rows(canvas, area, {0, rows, tallest}, cursor.scroll);
    const auto box_of = [&](const Node& node) -> std::optional<Rect> {
      const int height = std::min(heights_[node.column], rows),
                row = node.row - (heights_[node.column] > rows ? top : 0);
      if (node.column < first || node.column >= first + columns || row < 0 || row >= height) {
        return {};
      }
      const Rect room = area.column(node.column - first, columns).row(row, height);
      return Rect::around(room.centre(), std::min(room.w - 44, 240.F), std::min(room.h - 12, 88.F));
    };
    for (const auto& [id, node] : nodes_) {
      const std::optional<Rect> box = box_of(node);
      if (!box) continue;
      for (const trace::CallId earlier : trace_.calls[id].after) {
        const auto from = nodes_.contains(earlier) ? box_of(nodes_.at(earlier)) : std::nullopt;
        if (from) draw_edge(canvas, *from, *box, node.column - nodes_.at(earlier).column);
      }
    }
    for (const trace::Finding* race : races_) {
      const auto one = box_of(node_of(race->witnesses[0])),
                 other = box_of(node_of(race->witnesses[1]));
      if (one && other && cursor.done() >= step_of(*race)) {
        canvas.line(one->centre(), other->centre(), {Role::kWrong, 4, 9});
        canvas.text({(one->centre().x + other->centre().x) / 2 + 14,
                     (one->centre().y + other->centre().y) / 2},
                    words_("streams.graph.no_edge"), kNote.in(Role::kWrongText));
      }
    }
    for (const auto& [id, node] : nodes_) {
      if (const auto box = box_of(node)) draw_node(canvas, *box, id, cursor.done());
    }
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    return step == 0 ? std::nullopt : std::optional(caption_of(step));
  }

  SourceMarks marks(std::size_t step) const override {
    SourceMarks marks;
    for (const auto& [id, node] : nodes_) {
      if (node.column + std::size_t{1} == step && marks.line == 0) {
        marks.line = trace_.calls[id].line;
      }
    }
    return marks;
  }
  std::string progress(std::size_t step) const override {
    return std::to_string(step) + " / " + std::to_string(steps());
  }

 private:
  struct Node {
    /// It stands to the right of all that it follows.
    int column = 0, row = 0;
    const trace::Operation* work = nullptr;
  };

  void add_node(trace::CallId id) {
    Node node;
    for (const trace::CallId earlier : trace_.calls[id].after) {
      if (nodes_.contains(earlier)) {
        node.column = std::max(node.column, nodes_.at(earlier).column + 1);
      }
    }
    heights_.resize(std::max<std::size_t>(heights_.size(), node.column + 1));
    node.row = heights_[node.column]++;
    nodes_[id] = node;
  }

  const Node& node_of(const trace::Witness& witness) const {
    return nodes_.at(call_behind(trace_, witness));
  }
  std::size_t step_of(const trace::Finding& race) const {
    return std::max(node_of(race.witnesses[0]).column, node_of(race.witnesses[1]).column) + 1;
  }

  std::string name_of(trace::CallId id) const {
    const trace::Operation* const work = nodes_.at(id).work;
    if (!work) {
      return words_(trace_.calls[id].kind == trace::CallKind::kHostFunction
                        ? "streams.graph.host"
                        : "streams.graph.empty");
    }
    if (work->launch != trace::kNone) {
      return trace_.kernels[trace_.launches[work->launch].kernel].name;
    }
    if (work->kind == trace::OperationKind::kLibrary) return trace_.calls[id].name;
    return words_("streams.graph." + kind_key(work->kind));
  }

  RichText caption_of(std::size_t step) const {
    for (const trace::Finding* race : races_) {
      if (step_of(*race) != step) continue;
      return rich(words_, "streams.graph.caption.race",
                  {{"one", name_of(call_behind(trace_, race->witnesses[0]))},
                   {"other", name_of(call_behind(trace_, race->witnesses[1]))},
                   {"cell", race->witnesses[0].cell}});
    }
    return rich(words_, step == 1 ? "streams.graph.caption.first" : "streams.graph.caption.next",
                {{"count", heights_[step - 1]}});
  }

  /// One that skips a column bows, so that it does not seem to pass through a node.
  static void draw_edge(const Canvas& canvas, Rect from, Rect to, int columns) {
    const Point start = from.right_middle(), end = to.left_middle();
    const float pull = (end.x - start.x) / (columns > 1 ? 6 : 2),
                bow = columns > 1 && std::abs(end.y - start.y) < from.h ? from.h : 0;
    const Pen pen{Role::kSecondary, 2};
    canvas.curve(start, {start.x + pull, start.y + bow}, {end.x - pull, end.y + bow}, end, pen);
    draw_arrow_head(canvas, {end.x - pull, end.y + bow}, end, pen);
  }

  void draw_node(const Canvas& canvas, Rect box, trace::CallId id, std::size_t step) const {
    const Node& node = nodes_.at(id);
    const bool races = std::ranges::any_of(races_, [&](const trace::Finding* race) {
      return step >= step_of(*race) &&
             (&node_of(race->witnesses[0]) == &node || &node_of(race->witnesses[1]) == &node);
    });
    const Role role = races       ? Role::kWrong
                      : node.work ? role_of(node.work->kind)
                                  : Role::kSecondary;
    const bool is_reached = static_cast<std::size_t>(node.column) < step;
    canvas.outline(box, {is_reached ? role : Role::kRule, 3}, 10,
                   is_reached ? tint(role) : Paint(Role::kPanel));
    if (node.column + std::size_t{1} == step && !races) draw_focus(canvas, box, 10);
    canvas.text({box.centre().x, box.centre().y - 14}, name_of(id),
                kStrongLabel.centred().within(box.w - 16));
    canvas.text({box.centre().x, box.centre().y + 15},
                words_("streams.graph.line", {{"line", trace_.calls[id].line}}),
                kNote.centred().within(box.w - 16));
    canvas.hotspot(box, InspectLine{trace_.calls[id].line});
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  trace::CallId launch_;
  std::map<trace::CallId, Node> nodes_;
  /// The nodes of each column.
  std::vector<int> heights_;
  std::vector<const trace::Finding*> races_;
};

}  // namespace

trace::CallId choose_graph_launch(const Subject& subject) {
  const trace::Trace& trace = subject.trace;
  if (const auto launch = subject.selection.launch;
      launch && trace.calls[trace.launches[*launch].call].graph != trace::kNone) {
    return trace.calls[trace.launches[*launch].call].graph;
  }
  for (const trace::Finding& finding : subject.findings) {
    if (const trace::CallId launch = graph_of_race(trace, finding); launch != trace::kNone) {
      return launch;
    }
  }
  const auto node = std::ranges::find_if(
      trace.calls, [](const trace::HostCall& call) { return call.graph != trace::kNone; });
  return node == trace.calls.end() ? trace::kNone : node->graph;
}

std::unique_ptr<View> make_graph_view(const Subject& subject, trace::CallId launch) {
  return std::make_unique<GraphView>(subject, launch);
}

}  // namespace warpwatch::viz
