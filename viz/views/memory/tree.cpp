// Tells a reduction or scan round by round, and where it went wrong.
#include <algorithm>
#include <ranges>

#include "analysis/analysis.hpp"
#include "viz/views/aspects.hpp"
#include "viz/views/memory/pictures.hpp"
#include "viz/views/memory/tree_chart.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::Flaw;
using analysis::Merge;
using analysis::MergeRound;

constexpr float kMergeTextHeight = 64;
constexpr std::size_t kRoundsTold = 2;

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
    draw_merge_tree(canvas, stage, tree_, faults_, cursor);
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
  std::string place_name(std::int64_t place) const {
    if (!tree_.array) return words_("view.lanes", {{"count", 1}, {"list", place}});
    const analysis::Array& array = *tree_.array;
    return analysis::cell_name(array, array.origin + place * array.element.bytes,
                               array.element.bytes);
  }

  /// In each round, the merge that a finding cites, or else the first that went wrong.
  void find_faults(const Subject& subject) {
    for (const MergeRound& round : tree_.rounds) {
      const auto flawed = std::ranges::find_if(
          round.merges, [](const Merge& merge) { return merge.flaw != Flaw::kNone; });
      faults_.push_back(flawed == round.merges.end() ? nullptr : &*flawed);
    }
    const bool has_flaw = std::ranges::any_of(faults_, std::identity());
    const std::vector<const trace::Finding*> findings = findings_in_turn(subject);
    for (const trace::Finding* finding : std::views::reverse(findings)) {
      if (finding->kind > trace::FindingKind::kUninitializedRead) continue;
      for (const trace::Witness& witness : finding->witnesses) {
        const auto place = analysis::locate(trace_, witness);
        if (place) {
          mark_fault({&trace_.blocks[place->block], place->event, witness.lane()}, has_flaw);
        }
      }
    }
  }

  void mark_fault(const analysis::LaneEvent& read, bool needs_flaw) {
    for (std::size_t round = 0; round < steps(); ++round) {
      const auto& merges = tree_.rounds[round].merges;
      const auto found = std::ranges::find(merges, read, &Merge::read);
      if (found == merges.end() || (needs_flaw && found->flaw == Flaw::kNone)) continue;
      faults_[round] = &*found;
      cited_step_ = round + 1;
    }
  }

  /// The merge of a round that is spelled out.
  const Merge& lead(std::size_t round) const {
    if (faults_[round]) return *faults_[round];
    const auto& merges = tree_.rounds[round].merges;
    const auto at_root = std::ranges::find(merges, tree_.root, &Merge::to);
    return at_root == merges.end() ? merges.front() : *at_root;
  }

  static std::size_t spoiled_in(const MergeRound& round) {
    return std::ranges::count_if(
        round.merges, [](const Merge& merge) { return merge.is_spoiled && merge.reaches_root; });
  }

  bool is_butterfly() const {
    const MergeRound& last = tree_.rounds.back();
    return !tree_.array && last.keeps_own && tree_.roots > 1 && tree_.roots == last.merges.size();
  }

  std::string caption_key(std::size_t index) const {
    const MergeRound& round = tree_.rounds[index];
    if (const Merge* fault = faults_[index]) {
      constexpr std::array kKeys = {"unordered", "stale", "unwritten", "outside"};
      return tree_.array ? kKeys[static_cast<std::size_t>(fault->flaw)] : "unnamed";
    }
    if (spoiled_in(round) > 0) return "spoiled";
    const bool spoiled = std::ranges::any_of(
        faults_, [](const Merge* fault) { return fault && fault->flaw != Flaw::kNone; });
    if (index + 1 == steps() && !spoiled && !is_butterfly() && round.keeps_own &&
        round.values[tree_.root - tree_.first]) {
      if (tree_.array && std::ranges::any_of(faults_, std::identity())) return "unordered_result";
      return tree_.array ? "result" : "shuffled_result";
    }
    if (index + 1 == steps() && !spoiled && is_butterfly()) return "butterfly";
    if (!tree_.array) return "shuffle";
    if (round.worst_passes > 1) return "conflict";
    return is_spread(round) ? "spread" : "round";
  }

  void add_moments() {
    add_moment(0, words_("view.start"),
               rich(words_, tree_.array ? "memory.tree.caption.start" : "memory.tree.caption.lanes",
                    {{"number", std::ranges::count_if(tree_.leaves,
                                                      [](auto& leaf) { return leaf.has_value(); })},
                     {"array", tree_.array ? array_text(*tree_.array) : ""}}));
    for (std::size_t index = steps(); index-- > 0;) {
      // A later round that is only more of the same is no stop. Nor is one that follows a race and
      // looks sound: a finding cites just one example.
      const bool is_told =
          index < kRoundsTold || index + 1 == cited_step_ || index + 1 == steps() ||
          (caption_key(index) != caption_key(index - 1) && caption_key(index - 1) != "unordered");
      if (is_told) {
        add_moment(index + 1, words_("memory.tree.round", {{"round", index + 1}}), caption(index));
      }
      if (faults_[index]) story_.key_step = index + 1;
    }
    if (cited_step_) story_.key_step = cited_step_;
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
                 {"spoiled", spoiled_in(round)},
                 {"root", place_name(tree_.root)},
                 {"value", round.values[tree_.root - tree_.first].value_or("")}});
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
  std::optional<std::size_t> cited_step_;
};

}  // namespace

std::unique_ptr<View> make_tree_view(const Subject& subject, analysis::MergeTree tree) {
  return std::make_unique<TreeView>(subject, std::move(tree));
}

}  // namespace warpwatch::viz
