#include <algorithm>
#include <cmath>
#include <utility>

#include "viz/compare/compare.hpp"
#include "viz/text/run_title.hpp"
#include "viz/views/views.hpp"

namespace warpwatch::viz {
namespace {

/// Stories up to this long go step for step, so that the longer one is seen to be longer.
constexpr std::size_t kLongestLockstep = 64;

struct Side {
  std::unique_ptr<View> view;
  std::string title;
};

class SideBySide : public View {
 public:
  SideBySide(const Catalog& words, Side a, Side b)
      : words_(words), a_(std::move(a)), b_(std::move(b)) {
    const Story& first = a_.view->story();
    story_ = b_.view->story();
    story_.cost.reset();
    story_.least_width = 2 * std::max(first.least_width, story_.least_width) + 4;
    if (std::max(first.steps, story_.steps) > kLongestLockstep || key_moments_differ()) {
      match_moments();
    } else if (first.steps > story_.steps) {
      story_.steps = first.steps;
      add_moment(first.steps, words("compare.a_ends"), story_.moments.back().caption);
    }
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    const auto [left, right] = split_stage(canvas, stage);
    draw_side(canvas, left, "A", a_, position_in_a(cursor.position), cursor);
    draw_side(canvas, right, "B", b_, cursor.position, cursor);
  }

  std::optional<RichText> live_caption(std::size_t step) const override {
    RichText caption = caption_at(*b_.view, in_b(step));
    caption.insert(caption.begin(), {words_("compare.in_b"), Role::kSecondary});
    return caption;
  }

  SourceMarks marks(std::size_t step) const override { return b_.view->marks(in_b(step)); }
  std::string progress(std::size_t step) const override {
    return "B · " + b_.view->progress(in_b(step));
  }
  std::optional<Instant> instant(std::size_t step) const override {
    return b_.view->instant(in_b(step));
  }
  std::optional<std::size_t> step_at(const Instant& instant) const override {
    return b_.view->step_at(instant);
  }

 private:
  struct Anchor {
    double a, b;
  };

  std::size_t in_b(std::size_t step) const { return std::min(step, b_.view->steps()); }

  /// Step for step, the still picture would then miss the telling moment of run A.
  bool key_moments_differ() const {
    if (!story_.key_step) return false;
    const std::string& label = moment_at(story_, static_cast<double>(*story_.key_step)).label;
    const auto twin = std::ranges::find(a_.view->story().moments, label, &Moment::label);
    return twin != a_.view->story().moments.end() && twin->step != *story_.key_step;
  }

  /// Moments of one name happen together, where that keeps both runs going forwards.
  void match_moments() {
    const Story& first = a_.view->story();
    anchors_ = {{0, 0}};
    for (const Moment& moment : story_.moments) {
      const auto twin = std::ranges::find_if(first.moments, [&](const Moment& other) {
        return other.label == moment.label && static_cast<double>(other.step) > anchors_.back().a;
      });
      if (twin == first.moments.end() || moment.step == 0 || moment.step == steps()) continue;
      anchors_.push_back({static_cast<double>(twin->step), static_cast<double>(moment.step)});
    }
    anchors_.push_back({static_cast<double>(first.steps), std::max<double>(steps(), 1)});
  }

  double position_in_a(double position) const {
    if (anchors_.empty()) return position;
    const auto to =
        std::ranges::lower_bound(anchors_.begin() + 1, anchors_.end(), position, {}, &Anchor::b);
    const auto from = to - 1;
    return std::round(std::lerp(from->a, to->a, (position - from->b) / (to->b - from->b)));
  }

  static void draw_side(const Canvas& canvas, Rect area, const char* letter, const Side& side,
                        double position, Cursor cursor) {
    cursor.position = std::min<double>(position, side.view->steps());
    draw_side_header(canvas, area, letter, side.title, {{side.view->progress(cursor.done())}});
    side.view->draw(canvas.clipped(area), area, cursor);
  }

  const Catalog& words_;
  Side a_, b_;
  std::vector<Anchor> anchors_;
};

}  // namespace

std::unique_ptr<View> make_side_by_side(std::string_view view, Subject shown, Subject other) {
  shown.earlier = &other.trace;
  other.earlier = &shown.trace;
  Side b{make_view(view, shown),
         run_title(shown.words, shown.trace, other.trace, shown.knob_labels)};
  other.selection = {.line = b.view->story().shown.line};
  const std::string& aspect = b.view->story().aspect;
  Side a{make_view(aspect.empty() ? view : aspect, other),
         run_title(shown.words, other.trace, shown.trace, shown.knob_labels)};
  return std::make_unique<SideBySide>(shown.words, std::move(a), std::move(b));
}

}  // namespace warpwatch::viz
