#include "viz/views/profile/profile.hpp"

#include <algorithm>

#include "analysis/time/changes.hpp"
#include "viz/text/findings.hpp"
#include "viz/text/profile.hpp"
#include "viz/text/run_title.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/profile/charts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using analysis::KernelProfile;

constexpr float kKernelRow = 32, kTextRow = 27;
constexpr int kMostKernelRows = 6;

struct KernelRow {
  const KernelProfile* kernel = nullptr;
  std::string name;
  /// None for a kernel of the earlier run, which is only there to be compared with.
  std::optional<std::size_t> step;
};

/// Templates' names can fill a screen.
std::string short_name(const std::string& name) {
  constexpr std::size_t kLongest = 28;
  const std::size_t arguments = name.find('<');
  if (name.size() <= kLongest || arguments == std::string::npos) return name;
  return name.substr(0, arguments) + "<…>";
}

class ProfileView : public View {
 public:
  ProfileView(const Subject& subject, analysis::Profile profile)
      : trace_(subject.trace), words_(subject.words), profile_(std::move(profile)) {
    if (subject.earlier) add_earlier_run(subject);
    const std::vector<KernelProfile>& kernels = profile_.kernels;
    const std::optional<std::size_t> picked = picked_kernel(subject.selection);
    for (std::size_t step = 0; step < kernels.size(); ++step) {
      others_.push_back(find_other(step, picked));
      if (subject.earlier && others_.back()) {
        rows_.push_back({others_.back(), "A  " + short_name(others_.back()->name)});
      }
      rows_.push_back(
          {&kernels[step], (subject.earlier ? "B  " : "") + short_name(kernels[step].name), step});
      add_kernel(step);
    }
    for (const KernelRow& row : rows_) kernels_.push_back(row.kernel);
    story_.steps = kernels.size() - 1;
    story_.key_step = picked;
    if (kernels.size() == 1) story_.shown.launch = kernels[0].launch;
    story_.footnote = subject.earlier && earlier_.is_measured != profile_.is_measured
                          ? sentence(words_, words_("profile.unlike"))
                          : describe_origin(words_, trace_, profile_);
    if (!subject.earlier && kernels.size() > 1) remark_ = words_("profile.pick");
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    const std::size_t step = std::min(cursor.done(), steps());
    const KernelProfile& kernel = profile_.kernels[step];
    const KernelProfile* other = others_[step];
    draw_heading(canvas, stage.cut_top(kHeadingHeight - 8).inset(kPadding, 0),
                 words_("profile.title"), remark_);
    draw_kernels(canvas, stage, step, cursor.scroll);
    if (std::ranges::any_of(others_, std::identity())) {
      draw_gain(canvas, stage.cut_top(2 * kTextRow + 12).inset(kPadding, 6), kernel, other);
    }
    draw_divider(canvas, stage, stage.y);

    const std::vector<std::string> figures = describe_figures(words_, trace_, kernel);
    Rect foot = stage.cut_bottom(3 * kTextRow + 16);
    draw_divider(canvas, foot, foot.y);
    foot = foot.inset(kPadding, 8);
    for (std::size_t at = 0; at < std::min<std::size_t>(figures.size(), 3); ++at) {
      canvas.text(foot.cut_top(kTextRow).left_middle(), figures[at], kNote.within(foot.w));
    }
    if (!kernel.is_known()) return;
    if (other && !other->is_known()) other = nullptr;
    draw_limit_bars(canvas, stage.column(0, 2).inset(kPadding, 6), kernel, other);
    draw_roofline(canvas, stage.column(1, 2).inset(kPadding / 2, 6), kernels_, kernel, other);
  }

  SourceMarks marks(std::size_t step) const override {
    const KernelProfile& kernel = profile_.kernels[std::min(step, steps())];
    SourceMarks marks{.line = first_line(kernel), .role = Role::kWaiting};
    double most = 0;
    for (const auto& [line, share] : kernel.line_shares) {
      if (share >= 0.005) marks.shares[line] = share;
      if (share > std::exchange(most, std::max(most, share))) marks.line = line;
    }
    return marks;
  }

  std::string progress(std::size_t step) const override {
    return words_("profile.progress", {{"now", step + 1}, {"all", profile_.kernels.size()}});
  }

 private:
  Line first_line(const KernelProfile& kernel) const {
    return trace_.kernels[trace_.launches[kernel.launch].kernel].line;
  }

  void add_earlier_run(const Subject& subject) {
    earlier_ = analysis::make_profile(*subject.earlier);
    has_earlier_ = true;
    remark_ = "A: " + run_title(words_, *subject.earlier, trace_, subject.knob_labels) +
              "  ·  B: " + run_title(words_, trace_, *subject.earlier, subject.knob_labels);
  }

  std::optional<std::size_t> picked_kernel(const Selection& selection) const {
    for (std::size_t at = 0; selection.launch && at < profile_.kernels.size(); ++at) {
      const trace::KernelId kernel = trace_.launches[*selection.launch].kernel;
      if (profile_.kernels[at].name == trace_.kernels[kernel].name) return at;
    }
    return {};
  }

  const KernelProfile* find_other(std::size_t step, std::optional<std::size_t> picked) const {
    if (has_earlier_) {
      const auto twin = analysis::find_counterpart(profile_, step, earlier_);
      return twin ? &earlier_.kernels[*twin] : nullptr;
    }
    const auto other = picked ? picked : analysis::find_forerunner(profile_, step);
    return other && other != step ? &profile_.kernels[*other] : nullptr;
  }

  void add_kernel(std::size_t step) {
    const KernelProfile& kernel = profile_.kernels[step];
    const LimitText text = describe_limit(words_, trace_, kernel);
    add_moment(step, short_name(kernel.name),
               {{short_name(kernel.name) + " ", Role::kRunningText},
                {text.waits, Role::kWaitingText},
                {words_("profile.colon") + text.because + words_("profile.stop")}});
    story_.lines.push_back(first_line(kernel));
    for (const auto& [line, share] : kernel.line_shares) story_.lines.push_back(line);
  }

  /// Cuts their rows off the top of the stage.
  void draw_kernels(const Canvas& canvas, Rect& stage, std::size_t step, int scrolled) const {
    const int count = static_cast<int>(rows_.size()), visible = std::min(count, kMostKernelRows);
    Rect area = stage.cut_top(kKernelRow * visible + 6);
    const std::size_t own = std::ranges::find(rows_, step, &KernelRow::step) - rows_.begin();
    const int natural = static_cast<int>(first_visible(own, visible, count));
    const int first = scroll_rows(canvas, area, {natural, visible, count}, scrolled);
    const std::span<const KernelRow> shown = std::span(rows_).subspan(first, visible);
    double longest = 0;
    for (const KernelRow& row : shown) longest = std::max(longest, row.kernel->nanoseconds);
    for (const KernelRow& row : shown) {
      const Role role = row.step == step              ? Role::kRunning
                        : row.kernel == others_[step] ? kOtherKernel
                                                      : Role::kMasked;
      draw_kernel(canvas, area.cut_top(kKernelRow).inset(kPadding, 0), row, role, longest);
    }
  }

  void draw_kernel(const Canvas& canvas, Rect rect, const KernelRow& row, Role role,
                   double longest) const {
    constexpr float kNameWidth = 300, kTimeWidth = 110, kLimitWidth = 200;
    const KernelProfile& kernel = *row.kernel;
    const bool is_own = role == Role::kRunning;
    if (is_own) canvas.box(rect.inset(-12, 0), tint(role), 6);
    if (row.step) canvas.hotspot(rect, Seek{static_cast<double>(*row.step)});
    if (!has_earlier_ && rows_.size() > 1) {
      const Rect chip = rect.cut_left(40).inset(0, 3).cut_left(28);
      const bool is_other = role == kOtherKernel;
      canvas.box(chip, is_other ? role : Role::kRaised, 5);
      canvas.text(chip.centre(), "A", (is_other ? kStrongNote.in(ink_on(role)) : kNote).centred());
      canvas.hotspot(chip, Select{is_other ? Selection{} : Selection{.launch = kernel.launch}});
    }
    const TextStyle style = is_own ? kStrongNote : kNote.in(Role::kText);
    canvas.text(rect.cut_left(kNameWidth).left_middle(), row.name,
                style.with(is_own ? Face::kMonoBold : Face::kMono).within(kNameWidth - 10));
    const Rect limit = rect.cut_right(kLimitWidth).inset(12, 0);
    if (kernel.is_known()) {
      canvas.text(limit.left_middle(), limit_title(words_, kernel.timing.limit),
                  kNote.within(limit.w));
    }
    canvas.text(rect.cut_right(kTimeWidth).inset(8, 0).right_middle(),
                duration_text(words_, kernel.nanoseconds), style.right());
    rect = rect.inset(0, 8);
    rect.w = std::max(3.F, rect.w * static_cast<float>(kernel.nanoseconds / longest));
    canvas.box(rect, role, 3);
  }

  void draw_gain(const Canvas& canvas, Rect area, const KernelProfile& kernel,
                 const KernelProfile* other) const {
    if (!other) return;
    const std::string speed = describe_speed(words_, *other, kernel, "A");
    std::string changes;
    for (const analysis::Change& change : analysis::find_changes(*other, kernel)) {
      changes += words_(changes.empty() ? "profile.colon" : "profile.semicolon") +
                 describe(words_, change);
      const TextStyle style = kNote.within(area.w);
      if (canvas.width(kernel.name + speed + changes, style) > 1.2 * area.w) break;
    }
    const RichText text = {
        {(has_earlier_ ? "B" : short_name(kernel.name)) + " " + speed, Role::kRunningText},
        {changes + words_("profile.stop")}};
    const TextStyle style = kNote.in(Role::kText).within(area.w);
    for (const RichText& line : canvas.wrap(text, style)) {
      if (area.h >= kTextRow) canvas.text(area.cut_top(kTextRow).left_middle(), line, style);
    }
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  analysis::Profile profile_, earlier_;
  bool has_earlier_ = false;
  std::string remark_;
  std::vector<KernelRow> rows_;
  std::vector<const KernelProfile*> kernels_;
  /// For each step, the kernel that it is compared with, or null.
  std::vector<const KernelProfile*> others_;
};

}  // namespace

std::unique_ptr<View> make_profile_view(const Subject& subject) {
  analysis::Profile profile = analysis::make_profile(subject.trace);
  if (profile.kernels.empty()) {
    return empty_view(rich(subject.words, "profile.no_caption"),
                      sentence(subject.words, subject.words("profile.none")));
  }
  return std::make_unique<ProfileView>(subject, std::move(profile));
}

}  // namespace warpwatch::viz
