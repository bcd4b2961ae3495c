// Blocks that signal to each other, in turns on one core.
//
// A GPU holds a thousand blocks at once, and holding as many here would cost memory and cache for
// nothing. So only a few run at a time, until they turn out to be waiting for one that does not.
#include <algorithm>
#include <memory>

#include "capture/emulator/grid/runner.hpp"
#include "trace/clusters.hpp"

namespace warpwatch::emulator {
namespace {

constexpr std::uint64_t kSmallGrid = 64, kUsualResidents = 4;
/// Cycles that a block may run ahead of the others.
constexpr Cycles kFineTurn = 64, kCoarseTurn = 4096;
/// Turns that each resident may spend polling, with none finishing, before more are let in.
constexpr std::uint64_t kPollingTurns = 1024;

}  // namespace

class Grid::Residents {
 public:
  explicit Residents(Grid& grid) : grid_(grid), launch_(*grid.launch_) {
    const bool is_mixed = launch_.schedule == trace::Schedule::kMixed;
    const bool is_small = launch_.grid.count() <= kSmallGrid;
    limit_ = !is_mixed ? 1 : is_small ? kSmallGrid : kUsualResidents;
    if (launch_.grid_workspace != 0) limit_ = launch_.grid.count();
    turn_cycles_ = is_mixed && is_small ? kFineTurn : kCoarseTurn;
  }

  void run() {
    while (admit() && !*launch_.stop && !is_stuck_) take_turn();
    std::ranges::sort(running_, {}, [](Runner* runner) { return runner->block.placement().index; });
    for (Runner* runner : running_) {
      grid_.note_hang(runner->block.state(), runner->block.whereabouts());
      retire(*runner);
    }
  }

 private:
  static Cycles time_of(const Runner* runner) {
    return runner->seat.free + runner->block.elapsed();
  }
  static bool is_later(const Runner* a, const Runner* b) {
    return std::pair(time_of(a), a->block.placement().index) >
           std::pair(time_of(b), b->block.placement().index);
  }

  bool can_admit() const {
    const std::uint64_t seats = std::uint64_t{launch_.blocks_per_sm} * hardware::kSmCount;
    const bool has_room =
        grid_.sms_.has_seat() && (cluster_size_ == 1 || running_.size() + cluster_size_ <= seats);
    return started_ < launch_.grid.count() && has_room && !grid_.must_end();
  }

  /// The blocks of a cluster have turns in a row.
  trace::BlockIndex block_of_turn(std::uint64_t turn) const {
    if (cluster_size_ == 1) return grid_.block_of_turn(turn);
    const trace::Clusters clusters{launch_.grid, launch_.cluster};
    const trace::Dim3 at = clusters.count().coordinates(turn / cluster_size_),
                      shape = clusters.shape;
    const trace::BlockIndex first =
        (std::uint64_t{at.z} * shape.z * launch_.grid.y + std::uint64_t{at.y} * shape.y) *
            launch_.grid.x +
        std::uint64_t{at.x} * shape.x;
    const std::uint64_t rank = turn % cluster_size_;
    return clusters.block_at(
        first, launch_.schedule == trace::Schedule::kReversed ? cluster_size_ - 1 - rank : rank);
  }

  /// False when no block is left.
  bool admit() {
    while (started_ % cluster_size_ != 0 || (running_.size() < limit_ && can_admit())) {
      if (idle_.empty()) idle_.push_back(&grid_.runner(running_.size()));
      Runner& runner = *idle_.back();
      idle_.pop_back();
      runner.seat = grid_.sms_.take();
      const bool joins_cluster = started_ % cluster_size_ != 0;
      runner.start({block_of_turn(started_++), runner.seat.sm, runner.seat.free,
                    joins_cluster ? cluster_ : nullptr},
                   {}, &counters_, std::min(limit_, launch_.grid.count()));
      if (cluster_size_ > 1) cluster_ = runner.block.placement().cluster;
      running_.push_back(&runner);
      std::ranges::push_heap(running_, is_later);
    }
    return !running_.empty();
  }

  void take_turn() {
    std::ranges::pop_heap(running_, is_later);
    Runner& runner = *running_.back();
    runner.run(running_.size() == 1 ? kCoarseTurn : turn_cycles_);
    const Block::State state = runner.block.state();
    if (state == Block::State::kFinished || state == Block::State::kDeadlocked) {
      if (state == Block::State::kDeadlocked) grid_.note_hang(state, runner.block.whereabouts());
      running_.pop_back();
      retire(runner);
      idle_.push_back(&runner);
      polling_turns_ = 0;
      return;
    }
    std::ranges::push_heap(running_, is_later);
    const bool all_circle = state == Block::State::kCircling && all_are_circling();
    if (all_circle && !can_admit()) is_stuck_ = true;
    if (all_circle || (runner.block.is_polling() && ++polling_turns_ > kPollingTurns * limit_)) {
      limit_ = 2 * running_.size();
      polling_turns_ = 0;
    }
  }

  bool all_are_circling() const {
    return std::ranges::all_of(running_, [](const Runner* runner) {
      return runner->block.state() == Block::State::kCircling;
    });
  }

  void retire(Runner& runner) {
    grid_.note_span(runner.block.placement().index, runner.seat, runner.block.elapsed());
    grid_.result_.side_effects.absorb(runner.block.side_effects());
    runner.submit(finished_++);
    grid_.observer_->progress(static_cast<double>(finished_) / launch_.grid.count());
  }

  Grid& grid_;
  const LaunchContext& launch_;
  const std::uint64_t cluster_size_ = launch_.cluster.count();
  /// Of the block that was let in last.
  std::shared_ptr<Cluster> cluster_;
  SharedCounters counters_;
  /// A heap, with the block that is furthest behind on top.
  std::vector<Runner*> running_;
  std::vector<Runner*> idle_;
  std::uint64_t limit_ = 1, started_ = 0, finished_ = 0, polling_turns_ = 0;
  Cycles turn_cycles_ = 0;
  bool is_stuck_ = false;
};

void Grid::run_interleaved() { Residents(*this).run(); }

}  // namespace warpwatch::emulator
