// Do the live threads of a block meet at the same barrier?
#pragma once

#include <span>
#include <vector>

#include "analysis/checks/block_state.hpp"

namespace warpwatch::analysis {

class BarrierCheck {
 public:
  explicit BarrierCheck(std::span<const trace::Place> calls) : calls_(calls) {}

  /// `waits` is false for a `bar.arrive`, whose threads go on at once.
  void arrive(BlockState& block, const trace::Site& site, const trace::WarpEvent& event,
              bool waits);

  /// Whether this is the first release of a barrier that all live threads came to. A barrier of
  /// only some threads is added to the block's order here.
  bool release(BlockState& block, const trace::WarpEvent& event);

  void finish(BlockState& block);

 private:
  struct Arrival {
    Party party;
    std::uint32_t id = 0;
    trace::Place place;
    trace::BarrierForm form = trace::BarrierForm::kOneCall;
    bool waits = true;

    bool is_syncthreads() const { return id == 0 && form == trace::BarrierForm::kOneCall; }
  };

  static void add_to_order(BlockState& block, std::span<const Arrival> arrivals);

  void compare_lines(const BlockState& block, std::span<const Arrival> arrivals);

  /// What the `inlined_at` of a place refers to.
  std::span<const trace::Place> calls_;
  std::vector<Arrival> waiting_;
  /// Lanes whose barrier has opened and whose own release is yet to come.
  PerWarp<trace::LaneMask> released_{};
  /// The first mismatch; all later ones follow from it.
  std::vector<trace::Witness> mismatch_;
};

}  // namespace warpwatch::analysis
