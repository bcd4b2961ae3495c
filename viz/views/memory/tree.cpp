// A reduction or scan as rows of cells, one for each round, with a wire for each value that moves.
#include <algorithm>
#include <cmath>

#include "analysis/analysis.hpp"
#include "trace/text.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/lanes.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::Flaw;
using analysis::Merge;
using analysis::MergeRound;
using Values = std::vector<std::optional<std::string>>;

constexpr float kRoundColumn = 92, kRoundCountColumn = 82, kMergeTextHeight = 64,
                kPlaceAxisHeight = 34;
/// Wires and cells that would lie closer than this are thinned out.
constexpr float kFinestPitch = 3.4F;
constexpr std::size_t kMostAside = 8, kRoundsTold = 2;

class TreeView : public View {
 public:
  TreeView(const Subject& subject, analysis::MergeTree tree)
      : trace_(subject.trace), words_(subject.words), tree_(std::move(tree)), block_(*tree_.block) {
    story_.steps = tree_.rounds.size();
    story_.shown = {block_.launch, block_.block};
    if (!tree_.array) story_.shown.warp = tree_.rounds[0].warps[0];
    for (const MergeRound& round : tree_.rounds) passes_ += round.passes;
    if (passes_ > 0) {
      story_.cost = passes_;
      story_.cost_name = words_("memory.tree.cost");
    }
    story_.least_width = kNarrowStage;
    story_.footnote = words_(passes_ > 0 ? "banks.footnote" : "memory.tree.footnote");
    find_faults(subject);
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    const std::string title = tree_.array
                                  ? array_title(trace_, tree_.region, *tree_.array)
                                  : words_("view.warp_title", {{"warp", *story_.shown.warp}});
    draw_stage_heading(canvas, stage, story_, title,
                       words_(tree_.array ? "memory.tree.remark" : "memory.tree.shuffle_remark",
                              {{"block", block_.block}}));
    draw_foot(canvas, stage.cut_bottom(kMergeTextHeight), cursor.done());
    Rect area = stage.inset(kPadding - 8, 0);
    area.cut_bottom(14);
    draw_axis(canvas, area.cut_top(kPlaceAxisHeight));
    const auto rounds = static_cast<float>(steps());
    const float height = std::clamp(area.h / (rounds + 1) * 0.42F, 21.F, 34.F);
    const float pitch = std::min(220.F, (area.h - height) / rounds);
    const auto row = [&](std::size_t index) {
      return Rect{area.x, area.y + pitch * static_cast<float>(index), area.w, height};
    };
    for (std::size_t round = 0; round < steps() && round <= cursor.done(); ++round) {
      draw_wires(canvas, round, columns(row(round)), columns(row(round + 1)),
                 round < cursor.done() ? 1 : cursor.motion(), round + 1 >= cursor.done());
    }
    canvas.text({area.x + 8, row(0).centre().y}, words_("view.start"), kNote.in(Role::kText));
    draw_values(canvas, columns(row(0)), tree_.leaves, nullptr);
    for (std::size_t round = 0; round < steps(); ++round) {
      draw_round(canvas, row(round + 1), round, cursor.done());
    }
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    return step == 0 ? std::nullopt : std::optional(caption(step - 1));
  }

  SourceMarks marks(std::size_t step) const override {
    if (step == 0) return {};
    const Role role = faults_[step - 1] ? Role::kWrong : Role::kRunning;
    SourceMarks marks{.line = lead(step - 1).read.event().line, .role = role};
    for (const int warp : tree_.rounds[step - 1].warps) {
      const bool leads = warp == lead(step - 1).read.event().warp;
      marks.markers.push_back({marks.line, std::to_string(warp), leads ? role : Role::kRunning});
    }
    return marks;
  }

  std::string progress(std::size_t step) const override {
    return words_("memory.tree.progress", {{"now", step}, {"all", steps()}});
  }

  std::optional<Instant> instant(std::size_t step) const override {
    if (step == 0) return {};
    return instant_of(trace_, block_, tree_.rounds[step - 1].last_event);
  }

  std::optional<std::size_t> step_at(const Instant& instant) const override {
    const auto event = event_at(trace_, block_, instant);
    if (!event) return {};
    return std::ranges::count_if(
        tree_.rounds, [&](const MergeRound& round) { return round.last_event <= *event; });
  }

 private:
  int places() const { return static_cast<int>(tree_.leaves.size()); }

  Rect columns(Rect row) const {
    row.cut_left(kRoundColumn);
    if (tree_.array) row.cut_right(kRoundCountColumn * (places() > 32 ? 3 : 1));
    return row;
  }

  Rect slot(Rect row, std::int64_t place) const {
    return row.column(static_cast<int>(place - tree_.first), places());
  }

  std::string place_name(std::int64_t place) const {
    if (!tree_.array) return words_("view.lanes", {{"count", 1}, {"list", place}});
    const analysis::Array& array = *tree_.array;
    return analysis::cell_name(array, array.origin + place * array.element.bytes,
                               array.element.bytes);
  }

  /// In each round, the first merge that went wrong. Where none did, the read of a race counts.
  void find_faults(const Subject& subject) {
    for (const MergeRound& round : tree_.rounds) {
      const auto flawed = std::ranges::find_if(
          round.merges, [](const Merge& merge) { return merge.flaw != Flaw::kNone; });
      faults_.push_back(flawed == round.merges.end() ? nullptr : &*flawed);
    }
    if (std::ranges::any_of(faults_, std::identity())) return;
    for (const trace::Finding& finding : subject.findings) {
      if (finding.kind > trace::FindingKind::kGlobalRace) continue;
      for (const trace::Witness& witness : finding.witnesses) {
        const auto place = analysis::locate(trace_, witness);
        if (place) mark_fault({&trace_.blocks[place->block], place->event, witness.lane()});
      }
    }
  }

  void mark_fault(const analysis::LaneEvent& read) {
    for (std::size_t round = 0; round < steps(); ++round) {
      const auto& merges = tree_.rounds[round].merges;
      const auto found = std::ranges::find(merges, read, &Merge::read);
      if (found != merges.end()) faults_[round] = &*found;
    }
  }

  /// The merge of a round that is spelled out.
  const Merge& lead(std::size_t round) const {
    if (faults_[round]) return *faults_[round];
    const auto& merges = tree_.rounds[round].merges;
    const auto at_root = std::ranges::find(merges, tree_.root, &Merge::to);
    return at_root == merges.end() ? merges.front() : *at_root;
  }

  std::string caption_key(std::size_t index) const {
    const MergeRound& round = tree_.rounds[index];
    if (const Merge* fault = faults_[index]) {
      constexpr std::array kKeys = {"unordered", "stale", "unwritten", "outside"};
      return tree_.array ? kKeys[static_cast<std::size_t>(fault->flaw)] : "unnamed";
    }
    const bool spoiled = std::ranges::any_of(
        faults_, [](const Merge* fault) { return fault && fault->flaw != Flaw::kNone; });
    if (index + 1 == steps() && !spoiled && round.keeps_own &&
        round.values[tree_.root - tree_.first]) {
      if (tree_.array && std::ranges::any_of(faults_, std::identity())) return "unordered_result";
      return tree_.array ? "result" : "shuffled_result";
    }
    if (!tree_.array) return "shuffle";
    if (round.worst_passes > 1) return "conflict";
    return std::ssize(round.warps) > (round.threads + 31) / 32 ? "spread" : "round";
  }

  void add_moments() {
    add_moment(0, words_("view.start"),
               rich(words_, tree_.array ? "memory.tree.caption.start" : "memory.tree.caption.lanes",
                    {{"number", std::ranges::count_if(tree_.leaves,
                                                      [](auto& leaf) { return leaf.has_value(); })},
                     {"array", tree_.array ? array_text(*tree_.array) : ""}}));
    for (std::size_t index = steps(); index-- > 0;) {
      // A later round that is only more of the same is no stop.
      const bool is_told = index < kRoundsTold || index + 1 == steps() ||
                           caption_key(index) != caption_key(index - 1);
      if (is_told) {
        add_moment(index + 1, words_("memory.tree.round", {{"round", index + 1}}), caption(index));
      }
      if (faults_[index]) story_.key_step = index + 1;
    }
  }

  RichText caption(std::size_t index) const {
    const MergeRound& round = tree_.rounds[index];
    const Merge& merge = lead(index);
    return rich(words_, "memory.tree.caption." + caption_key(index),
                {{"round", index + 1},
                 {"count", round.threads},
                 {"warps", round.warps.size()},
                 {"ways", round.worst_passes},
                 {"thread", merge.read.thread()},
                 {"from", place_name(merge.from)},
                 {"to", place_name(merge.to)},
                 {"leaves", tree_.leaves_in_root},
                 {"root", place_name(tree_.root)},
                 {"value", round.values[tree_.root - tree_.first].value_or("")}});
  }

  void draw_axis(const Canvas& canvas, Rect strip) const {
    const float y = strip.centre().y - 4;
    canvas.text({strip.x + 8, y}, words_(tree_.array ? "memory.tree.cell" : "view.lane"), kNote);
    const Rect row = columns(strip);
    int interval = 1;
    while (row.w / static_cast<float>(places()) * static_cast<float>(interval) < 100) interval *= 2;
    for (int place = 0; place < places(); place += interval) {
      const Point at{row.column(place, places()).centre().x, y};
      if (at.x + 30 > row.right()) break;
      canvas.text(at, std::to_string(tree_.first + place), kNote.with(Face::kMono).centred());
    }
    if (!tree_.array) return;
    const auto heading = [&](const char* key) {
      canvas.text({strip.cut_right(kRoundCountColumn).right() - 8, y}, words_(key), kNote.right());
    };
    if (places() > 32) heading("memory.tree.passes");
    if (places() > 32) heading("memory.tree.warps");
    heading("memory.tree.threads");
  }

  void draw_wires(const Canvas& canvas, std::size_t index, Rect above, Rect below, float share,
                  bool is_latest) const {
    const MergeRound& round = tree_.rounds[index];
    const auto wire = [&](std::int64_t from, std::int64_t to, Pen pen) {
      const Point start{slot(above, from).centre().x, above.bottom()};
      const Point end{slot(below, to).centre().x, below.y};
      if (share <= 0) return;
      canvas.line(start, {std::lerp(start.x, end.x, share), std::lerp(start.y, end.y, share)}, pen);
    };
    for (const bool matters : {false, true}) {
      float free_from = 0;
      for (const Merge& merge : round.merges) {
        const float x = slot(below, merge.to).centre().x;
        if (x < free_from || (merge.reaches_root || !round.keeps_own) != matters) continue;
        free_from = x + 2 * kFinestPitch;
        const Paint paint =
            !matters ? Paint(Role::kRaised) : Paint(Role::kRunning, is_latest ? 1 : 0.55F);
        if (round.keeps_own && matters) wire(merge.to, merge.to, {Role::kRule});
        wire(merge.from, merge.to, {merge.flaw == Flaw::kNone ? paint : Paint(Role::kWrong, 0.6F)});
      }
    }
    if (const Merge* fault = faults_[index]) {
      wire(fault->from, fault->to, {Role::kWrongText, 4, 8});
      if (share < 1) return;
      Rect source = slot(above, fault->from);
      if (index > 0 && tree_.rounds[index - 1].values[fault->from - tree_.first]) {
        source = widened(source, cell_width(canvas, tree_.rounds[index - 1], above));
      }
      canvas.outline(source.inset(-4, -4), {Role::kWrongText, 3}, 7);
    }
  }

  /// Whether the values gather towards the last place.
  bool gathers_right() const { return 2 * (tree_.root - tree_.first) >= places(); }

  /// The cells of a sparse round spread away from the root's end, as far as their values need.
  float cell_width(const Canvas& canvas, const MergeRound& round, Rect row) const {
    const float width = row.w / static_cast<float>(places());
    std::int64_t gap = gathers_right() ? round.merges.front().to - tree_.first + 1
                                       : tree_.first + places() - round.merges.back().to;
    float wanted = 0;
    for (std::size_t i = 0; i < round.merges.size(); ++i) {
      if (i > 0) gap = std::min(gap, round.merges[i].to - round.merges[i - 1].to);
      wanted = std::max(
          wanted,
          canvas.width(round.values[round.merges[i].to - tree_.first].value_or(""), kStrongNote));
    }
    const float most = width * static_cast<float>(gap);
    if (wanted + 2 <= width) return width;
    return std::max(
        width, wanted + 6 <= most ? std::min(wanted + 16, most - 2) : std::min(12.F, most * 0.6F));
  }

  Rect widened(Rect cell, float width) const {
    return {gathers_right() ? cell.right() - width : cell.x, cell.y, width, cell.h};
  }

  /// The few values that reach the root from cells huddled at the left end are listed beside them.
  void draw_values_aside(const Canvas& canvas, Rect row, const MergeRound& round) const {
    const auto count = std::ranges::count_if(round.merges, &Merge::reaches_root);
    if (count == 0 || std::cmp_greater(count, kMostAside)) return;
    std::string list;
    std::int64_t last = 0;
    for (const Merge& merge : round.merges) {
      if (!merge.reaches_root) continue;
      append_item(list, round.values[merge.to - tree_.first].value_or(""), "  ");
      last = merge.to;
    }
    row.cut_left(slot(row, last).right() - row.x + 14);
    const float width = canvas.width(list, kStrongNote);
    if (width + 16 > row.w) return;
    canvas.box({row.x - 13, row.y, width + 26, row.h}, Role::kPanel);
    canvas.text(row.left_middle(), list, kStrongNote.in(Role::kWrittenText));
  }

  /// `round` is null for the leaves.
  void draw_values(const Canvas& canvas, Rect row, const Values& values,
                   const MergeRound* round) const {
    const float width = row.w / static_cast<float>(places());
    const float room = round ? cell_width(canvas, *round, row) : width;
    const bool labelled = std::ranges::all_of(values, [&](const auto& value) {
      return !value || canvas.width(*value, kStrongNote) <= room - 2;
    });
    std::vector<const Merge*> merges(values.size());
    for (std::size_t i = 0; round && i < round->merges.size(); ++i) {
      merges[round->merges[i].to - tree_.first] = &round->merges[i];
    }
    canvas.box(Rect::around(row.centre(), row.w, 2), Role::kRaised);
    float free_from = 0;
    for (int place = 0; place < places(); ++place) {
      Rect cell = row.column(place, places()).inset(std::min(1.F, width / 8), 0);
      const Merge* merge = merges[place];
      if (!values[place] && !merge) {
        if (!round && width >= kFinestPitch)
          canvas.outline(cell, {Role::kRule, std::min(2.F, width / 4)}, 3);
        continue;
      }
      if (cell.x < free_from) continue;
      free_from = cell.x + kFinestPitch - 0.5F;
      cell = widened(cell, std::max(cell.w + room - width, 2.F));
      const bool idle = merge && round->keeps_own && !merge->reaches_root;
      const Role role = merge && merge->flaw != Flaw::kNone ? Role::kWrong
                        : idle                              ? Role::kRaised
                                                            : Role::kWritten;
      draw_tag(canvas, cell, role, labelled ? values[place].value_or("") : "");
    }
    if (round && !labelled) draw_values_aside(canvas, row, *round);
  }

  void draw_round(const Canvas& canvas, Rect row, std::size_t index, std::size_t done) const {
    const MergeRound& round = tree_.rounds[index];
    const float y = row.centre().y;
    const bool now = index + 1 == done;
    canvas.text({row.x + 8, y}, words_("memory.tree.round", {{"round", index + 1}}),
                now ? kStrongNote.in(Role::kNowText) : kNote);
    canvas.hotspot(row, Seek{static_cast<double>(index + 1)});
    if (index >= done)
      return canvas.box(Rect::around(columns(row).centre(), columns(row).w, 2), Role::kRaised);
    draw_values(canvas, columns(row), round.values, &round);
    if (!tree_.array) return;
    const auto figure = [&](std::size_t number, bool slow) {
      canvas.text({row.cut_right(kRoundCountColumn).right() - 8, y}, std::to_string(number),
                  kStrongLabel.in(slow ? Role::kWaitingText : Role::kText).right());
    };
    if (places() > 32) figure(round.passes, round.worst_passes > 1);
    if (places() > 32)
      figure(round.warps.size(), std::ssize(round.warps) > (round.threads + 31) / 32);
    figure(round.threads, false);
  }

  void draw_foot(const Canvas& canvas, Rect foot, std::size_t done) const {
    draw_divider(canvas, foot, foot.y);
    foot = foot.inset(kPadding, 0);
    if (done == 0) return;
    int passes = 0;
    for (std::size_t round = 0; round < done; ++round) passes += tree_.rounds[round].passes;
    if (passes > 0) {
      const std::string total = words_("memory.tree.total", {{"count", passes}});
      foot.cut_right(canvas.text(foot.right_middle(), total, kStrongLabel.right()).w + kPadding);
    }
    const Merge& merge = lead(done - 1);
    const auto& left = tree_.rounds[done - 1].values[merge.to - tree_.first];
    const char* key = !tree_.array ? (left && tree_.rounds[0].keeps_own ? "hop_fold" : "hop")
                      : merge.flaw == Flaw::kOutside ? "merge_outside"
                                                     : "merge";
    canvas.text(foot.left_middle(),
                rich(words_, std::string("memory.tree.") + key,
                     {{"thread", merge.read.thread()},
                      {"lane", merge.read.lane},
                      {"value", merge.value},
                      {"from", place_name(merge.from)},
                      {"to", place_name(merge.to)},
                      {"left", left.value_or("")}}),
                kLabel.within(foot.w));
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  analysis::MergeTree tree_;
  const trace::BlockLog& block_;
  int passes_ = 0;
  /// For each round; null if it has none.
  std::vector<const Merge*> faults_;
};

}  // namespace

std::unique_ptr<View> make_tree_view(const Subject& subject, analysis::MergeTree tree) {
  return std::make_unique<TreeView>(subject, std::move(tree));
}

}  // namespace warpwatch::viz
