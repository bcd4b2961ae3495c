// A block's shape folding into rows of 32. One step is one warp; a last one marks idle threads.
#include <algorithm>
#include <cmath>

#include "viz/views/aspects.hpp"
#include "viz/views/grid/pictures.hpp"
#include "viz/views/parts.hpp"
#include "viz/views/wording.hpp"

namespace warpwatch::viz {
namespace {

using trace::kWarpSize;

constexpr float kSumsHeight = 132, kWarpNameColumn = 92, kShapeTitle = 36, kRulerHeight = 32,
                kHighestThread = 56;

Rect between(Rect from, Rect to, float share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share),
          std::lerp(from.w, to.w, share), std::lerp(from.h, to.h, share)};
}

class WarpsView : public View {
 public:
  WarpsView(const Subject& subject, trace::LaunchId id)
      : trace_(subject.trace),
        words_(subject.words),
        id_(id),
        launch_(trace_.launches[id]),
        shape_(launch_.block),
        threads_(static_cast<int>(shape_.count())),
        warps_(static_cast<int>(trace::warps_in(shape_))),
        block_(std::min(subject.selection.block.value_or(~0ULL), launch_.grid.count() - 1)) {
    find_idle_threads();
    // By default the thread whose numbers teach most: one just inside the last warp.
    const int picked = subject.selection.warp.value_or(warps_ - 1) * kWarpSize +
                       subject.selection.lane.value_or(5);
    thread_ = std::min(picked, threads_ - 1);
    story_.steps = warps_ + (idle_count_ > 0 ? 1 : 0);
    story_.key_step = warps_;
    story_.shown = {id, block_};
    story_.least_width = kNarrowStage;
    story_.footnote = words_("grid.warps.footnote");
    add_moments();
  }

  void draw(const Canvas& canvas, Rect stage, const Cursor& cursor) const override {
    draw_stage_heading(canvas, stage, story_, words_("view.block_title", {{"block", block_}}),
                       words_("memory.cells.of_kernel", {{"kernel", launch_text(trace_, id_)}}));
    const Rect foot = stage.cut_bottom(kSumsHeight);
    draw_divider(canvas, foot, foot.y);
    draw_sums(canvas, foot.inset(kPadding, 12), cursor.done());
    const Layout layout = lay_out(canvas, stage.inset(kPadding, 10), cursor.done());
    draw_labels(canvas, layout, cursor.done());
    for (int thread = 0; thread < warps_ * kWarpSize; ++thread) {
      draw_thread(canvas, layout, thread, cursor.done());
    }
    if (const int warp = static_cast<int>(cursor.done()); warp < warps_ && cursor.motion() > 0) {
      for (const int lane : trace::Lanes{trace::lanes_in(shape_, warp)}) {
        const int thread = warp * kWarpSize + lane;
        canvas.box(between(in_shape(layout, thread), in_warp(layout, thread), cursor.motion()),
                   fill(warp), 4);
      }
    }
    draw_focus(canvas, in_shape(layout, thread_).inset(-3, -3), 6);
    if (is_folded(thread_, cursor.done())) {
      draw_focus(canvas, in_warp(layout, thread_).inset(-3, -3), 6);
    }
  }

  std::string progress(std::size_t step) const override {
    return words_("grid.warps.progress",
                  {{"now", std::min<std::size_t>(step, warps_)}, {"all", warps_}});
  }

 private:
  struct Layout {
    Rect shape, warps;
  };

  int shape_rows() const { return static_cast<int>(shape_.y * shape_.z); }
  static bool is_folded(int thread, std::size_t done) {
    return std::cmp_less(thread / kWarpSize, done);
  }
  static Paint fill(int warp) {
    return warp % 2 == 0 ? Paint(Role::kRunning) : Paint(Role::kRunning, 0.4F);
  }

  /// Threads that touch no memory, where others of the launch do.
  void find_idle_threads() {
    const auto log = std::ranges::find_if(trace_.blocks, [&](const trace::BlockLog& each) {
      return each.launch == id_ && each.block == block_;
    });
    if (log == trace_.blocks.end() || log->dropped > 0) return;
    std::vector<trace::LaneMask> busy(warps_);
    for (const trace::WarpEvent& event : log->events) {
      if (trace_.site(event).is_access()) busy[event.warp] |= event.mask;
    }
    if (std::ranges::none_of(busy, std::identity())) return;
    for (int warp = 0; warp < warps_; ++warp) {
      idle_.push_back(trace::lanes_in(shape_, warp) & ~busy[warp]);
      idle_count_ += trace::lane_count(idle_.back());
    }
  }

  void add_moments() {
    const int spare = warps_ * kWarpSize - threads_;
    const Fields fields = {{"shape", shape_text(shape_)},
                           {"threads", threads_},
                           {"count", warps_},
                           {"spare", spare},
                           {"first", std::min(threads_, kWarpSize)},
                           {"rows", kWarpSize / shape_.x}};
    add_moment(
        0, words_("grid.warps.moment.block"),
        rich(words_, shape_rows() > 1 ? "grid.warps.caption.shape" : "grid.warps.caption.line",
             fields));
    const bool whole_rows = shape_rows() > 1 && shape_.x < kWarpSize && kWarpSize % shape_.x == 0;
    add_moment(
        1, words_("view.warp", {{"warp", 0}}),
        rich(words_, whole_rows ? "grid.warps.caption.first_rows" : "grid.warps.caption.first",
             fields));
    add_moment(
        warps_, words_("grid.warps.moment.all"),
        rich(words_, spare > 0 ? "grid.warps.caption.partial" : "grid.warps.caption.full", fields));
    if (idle_count_ == 0) return;
    add_moment(
        steps(), words_("grid.warps.moment.idle"),
        rich(words_, "grid.warps.caption.idle", {{"count", idle_count_}, {"block", block_}}));
  }

  /// A flat block lies above its warps, and a tall one beside them.
  Layout lay_out(const Canvas& canvas, Rect area, std::size_t done) const {
    const auto rows = static_cast<float>(shape_rows()), columns = static_cast<float>(shape_.x);
    const bool beside = shape_rows() > 4 && shape_.x <= 2 * kWarpSize;
    Rect shape =
        beside ? area.cut_left(std::min(area.w * 0.36F, 48 + 40 * std::max(columns, 6.F)))
               : area.cut_top(kShapeTitle + kRulerHeight + std::min(kHighestThread * rows, 130.F));
    beside ? area.cut_left(kPadding) : area.cut_top(warps_ > 4 ? 10 : 64);
    draw_heading(canvas, shape.cut_top(kShapeTitle), words_("grid.warps.written"),
                 shape_text(shape_));
    draw_heading(
        canvas, area.cut_top(kShapeTitle), words_("grid.warps.run"),
        std::cmp_less(done, warps_) ? "" : words_("grid.warps.warp_count", {{"count", warps_}}));
    shape.cut_top(kRulerHeight);
    area.cut_top(kRulerHeight);
    shape.cut_left(beside ? 48 : kWarpNameColumn);
    area.cut_left(kWarpNameColumn);
    shape.w = std::min(shape.w, area.w / kWarpSize * columns * (beside ? 1.6F : 1));
    shape.h = std::min(shape.h, rows * (beside ? shape.w / columns * 1.1F : kHighestThread));
    area.h = std::min(area.h, kHighestThread * static_cast<float>(warps_) * 1.15F);
    return {shape, area};
  }

  static Rect spaced(Rect slot) {
    return slot.inset(std::min(1.5F, slot.w / 12), std::min(3.F, slot.h / 12));
  }

  Rect in_shape(const Layout& layout, int thread) const {
    const int columns = static_cast<int>(shape_.x);
    return spaced(
        layout.shape.row(thread / columns, shape_rows()).column(thread % columns, columns));
  }

  Rect in_warp(const Layout& layout, int thread) const {
    return spaced(
        layout.warps.row(thread / kWarpSize, warps_).column(thread % kWarpSize, kWarpSize));
  }

  static void draw_ruler(const Canvas& canvas, Rect cells, int count, const std::string& name) {
    int interval = 1;
    while (cells.w / static_cast<float>(count) * static_cast<float>(interval) < 90) interval *= 2;
    canvas.text({cells.x - 14, cells.y - 20}, name, kNote.right());
    for (int i = 0; i < count; i += interval) {
      canvas.text({cells.column(i, count).centre().x, cells.y - 20}, std::to_string(i),
                  kNote.centred());
    }
  }

  void draw_labels(const Canvas& canvas, const Layout& layout, std::size_t done) const {
    draw_ruler(canvas, layout.shape, static_cast<int>(shape_.x), "x");
    draw_ruler(canvas, layout.warps, kWarpSize, words_("view.lane"));
    // A 3D block has its layers one under the other.
    const int stride = shape_.z > 1 ? static_cast<int>(shape_.y) : 1, count = shape_rows() / stride;
    const int interval =
        std::max(label_interval(layout.shape.h / static_cast<float>(count)), count > 8 ? 4 : 1);
    for (int i = 0; i < count && shape_rows() > 1; i += interval) {
      canvas.text({layout.shape.x - 8, layout.shape.row(i * stride, shape_rows()).centre().y},
                  (shape_.z > 1 ? "z " : "y ") + std::to_string(i), kNote.right());
    }
    for (int warp = 0; warp < warps_;
         warp += label_interval(layout.warps.h / static_cast<float>(warps_))) {
      const float y = layout.warps.row(warp, warps_).centre().y;
      if (std::cmp_less(warp, done)) {
        canvas.text({layout.warps.x - 10, y}, words_("view.warp", {{"warp", warp}}),
                    kNote.in(Role::kText).right());
      }
    }
  }

  void draw_thread(const Canvas& canvas, const Layout& layout, int thread, std::size_t done) const {
    const int warp = thread / kWarpSize, lane = thread % kWarpSize;
    const bool folded = is_folded(thread, done);
    if (thread >= threads_) {
      if (folded) canvas.circle(in_warp(layout, thread).centre(), 3.5F, Role::kMasked);
      return;
    }
    const bool idle = std::cmp_greater(done, warps_) && trace::has_lane(idle_[warp], lane);
    const Role ink = idle || !folded ? Role::kSecondary
                     : warp % 2 == 0 ? Role::kOnRunning
                                     : Role::kText;
    const auto draw = [&](Rect cell) {
      const float radius = std::min({4.F, cell.w / 4, cell.h / 4});
      if (idle) {
        canvas.outline(cell, {Role::kMasked, std::min({2.F, cell.w / 4, cell.h / 4})}, radius);
      }
      if (!idle) canvas.box(cell, folded ? fill(warp) : Role::kRaised, radius);
      if (canvas.width(std::to_string(threads_ - 1), kNote) <= cell.w + 2 && cell.h >= kNote.size) {
        canvas.text(cell.centre(), std::to_string(thread), kNote.in(ink).centred());
      }
      canvas.hotspot(
          cell, Select{{id_, block_, static_cast<trace::WarpIndex>(warp), lane}, "grid/warps"});
    };
    draw(in_shape(layout, thread));
    if (folded) draw(in_warp(layout, thread));
  }

  /// The ringed thread's numbers, by CUDA's own rules; nothing here is read from the source.
  void draw_sums(const Canvas& canvas, Rect area, std::size_t done) const {
    const trace::Dim3 at = shape_.coordinates(thread_);
    const Fields fields = {{"x", at.x},
                           {"y", at.y},
                           {"z", at.z},
                           {"width", shape_.x},
                           {"height", shape_.y},
                           {"thread", thread_},
                           {"warp", thread_ / kWarpSize},
                           {"lane", thread_ % kWarpSize},
                           {"block", block_},
                           {"threads", threads_},
                           {"global", block_ * threads_ + thread_}};
    const char* form = shape_.z > 1 ? "3d" : shape_.y > 1 ? "2d" : "1d";
    const std::array<std::string, 3> keys = {std::string("in_block_") + form, "in_warp", "in_grid"};
    for (int i = 0; i < 3; ++i) {
      if (i > 0 && !is_folded(thread_, done)) break;
      Rect row = area.row(i, 3);
      canvas.text(row.cut_left(310).left_middle(), words_("grid.warps.question." + keys[i], fields),
                  kLabel.in(Role::kSecondary).within(300));
      canvas.text(row.left_middle(), rich(words_, "grid.warps.sum." + keys[i], fields),
                  kCode.within(row.w));
    }
  }

  const trace::Trace& trace_;
  const Catalog& words_;
  trace::LaunchId id_;
  const trace::Launch& launch_;
  trace::Dim3 shape_;
  int threads_, warps_;
  trace::BlockIndex block_;
  int thread_ = 0;
  /// For each warp, if the block was logged.
  std::vector<trace::LaneMask> idle_;
  int idle_count_ = 0;
};

}  // namespace

std::unique_ptr<View> make_warps_view(const Subject& subject, trace::LaunchId launch) {
  return std::make_unique<WarpsView>(subject, launch);
}

}  // namespace warpwatch::viz
