// What the pictures of split barriers and of copies share: warps along an axis of cycles.
#pragma once

#include "analysis/models/split_barriers.hpp"
#include "viz/views/axis.hpp"
#include "viz/views/view.hpp"

namespace warpwatch::viz {

class TimedView : public View {
 public:
  SourceMarks marks(std::size_t step) const override;
  std::string progress(std::size_t step) const override;
  std::optional<Instant> instant(std::size_t step) const override;
  std::optional<std::size_t> step_at(const Instant& instant) const override;

 protected:
  TimedView(const Subject& subject, const trace::BlockLog& block, analysis::SplitBarriers barriers);

  /// `pages` are the times at which the axis starts anew.
  void set_steps(std::vector<analysis::Cycle> times, std::vector<analysis::Cycle> pages);
  std::size_t step_of(analysis::Cycle time) const;
  double now_at(const Cursor& cursor) const;
  Axis axis_in(Rect area, const Cursor& cursor) const;

  /// The names take `kNameColumn` left of the axis.
  void draw_warps(const Canvas& canvas, Rect rows, const Axis& axis, double now) const;
  /// Under the rows, with the playhead across them.
  void draw_cycles(const Canvas& canvas, Rect rows, const Axis& axis, double now) const;
  /// Gives the place of the next swatch.
  static Point draw_swatch(const Canvas& canvas, Point at, Role role, const std::string& label);
  static void draw_stretch(const Canvas& canvas, Rect bar, Role role);

  static constexpr float kNameColumn = 190, kAxisHeight = 44, kLegendHeight = 44;

  const trace::Trace& trace_;
  const Catalog& words_;
  const trace::BlockLog& block_;
  analysis::SplitBarriers barriers_;
  /// Of each step.
  std::vector<analysis::Cycle> times_;

 private:
  std::vector<analysis::Cycle> pages_;
};

/// The block must have an arrival at a split barrier, or a copy into shared memory.
std::unique_ptr<View> make_phases_view(const Subject& subject, const trace::BlockLog& block);
std::unique_ptr<View> make_stages_view(const Subject& subject, const trace::BlockLog& block);

}  // namespace warpwatch::viz
