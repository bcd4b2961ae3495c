#include "capture/emulator/grid/grid.hpp"

#include <algorithm>
#include <limits>

#include "capture/emulator/grid/runner.hpp"

namespace warpwatch::emulator {
namespace {

/// A block holds its seat a little longer than its threads live.
constexpr Cycles kBlockOverhead = 200;
constexpr std::uint64_t kMostSpansPerLaunch = 1 << 18;
constexpr std::size_t kMostWitnesses = 64;

}  // namespace

Grid::Grid(const trace::Trace& trace, analysis::Checker& checker, BlockSample& sample)
    : trace_(trace), checker_(checker), sample_(sample) {}

Grid::~Grid() = default;

void Grid::begin(const LaunchContext& launch, const GridObserver& observer) {
  launch_ = &launch;
  observer_ = &observer;
  meter_.emplace(trace_, plans_.of(trace_.launches[launch.id].kernel), launch.id);
}

GridResult Grid::run(LaunchContext& launch, Nanoseconds earliest, const GridObserver& observer) {
  launch.complete();
  begin(launch, observer);
  earliest_ = hardware::to_cycles(std::max(earliest, order_clock_)) + 2;
  lengths_.assign(std::min(launch.grid.count(), kMostSpansPerLaunch), 1);
  result_ = {.time = {std::numeric_limits<Nanoseconds>::max(), earliest}};
  make_room_for_spans(launch);
  sample_.begin_launch(trace_.launches[launch.id].kernel, launch.grid.count());
  sms_.open(launch, earliest_);
  if (must_interleave()) {
    run_interleaved();
  } else {
    observer.has_no_races && !observer.needs_every_log() ? run_unchecked() : run_in_batches();
  }
  if (result_.hang && result_.hang->cause != trace::Cause::kTimeLimit &&
      result_.side_effects.endless_wait) {
    result_.hang = result_.side_effects.endless_wait;
  }
  sms_.close();

  result_.time.start = std::min(result_.time.start, result_.time.end);
  std::vector<trace::BlockSpan>& spans = result_.spans;
  spans.erase(std::ranges::find(spans, trace::TimeSpan{}, &trace::BlockSpan::time), spans.end());
  settle_time(earliest);
  return std::move(result_);
}

GridResult Grid::repeat(LaunchContext& launch, Nanoseconds earliest, const LaunchCost& cost,
                        const GridObserver* observer) {
  launch.complete();
  result_ = {.time = {earliest, earliest}};
  if (observer) {
    begin(launch, *observer);
    run_unchecked();
    if (must_end()) {
      checker_.cut_repeat();
      return std::move(result_);
    }
  }
  result_.counts = cost.counts;
  make_room_for_spans(launch);
  const analysis::Timing timing = analysis::time_of(
      analysis::total_of(cost.counts), analysis::shape_of(trace_, trace_.launches[launch.id]));
  result_.time = timeline_.place(launch, earliest, timing, cost.lengths, result_.spans);
  return std::move(result_);
}

void Grid::make_room_for_spans(const LaunchContext& launch) {
  if (trace_.options.probes == trace::Probes::kOff) return;
  result_.spans.resize(std::min({launch.grid.count(), kMostSpansPerLaunch, spans_left_}));
  spans_left_ -= result_.spans.size();
}

/// A launch that was cut short has no counts, and keeps the times of its order.
void Grid::settle_time(Nanoseconds earliest) {
  order_clock_ = result_.time.end;
  if (must_end() || !observer_->checks) return;
  result_.counts = meter_->counts();
  const analysis::Timing timing = analysis::time_of(
      analysis::total_of(result_.counts), analysis::shape_of(trace_, trace_.launches[launch_->id]));
  result_.time = timeline_.place(*launch_, earliest, timing, lengths_, result_.spans);
}

Grid::Runner& Grid::runner(std::size_t nth) {
  while (runners_.size() <= nth) runners_.push_back(std::make_unique<Runner>(*this));
  return *runners_[nth];
}

/// The reversed schedule turns each wave round. Later waves stay later, as some algorithms need.
trace::BlockIndex Grid::block_of_turn(std::uint64_t turn) const {
  if (launch_->schedule != trace::Schedule::kReversed) return turn;
  const std::uint64_t wave = launch_->blocks_per_sm * hardware::kSmCount;
  const std::uint64_t first = turn / wave * wave;
  return std::min(first + wave, launch_->grid.count()) - 1 - (turn - first);
}

void Grid::note_length(trace::BlockIndex block, double length) {
  if (block < lengths_.size()) lengths_[block] = static_cast<float>(length);
}

void Grid::note_span(trace::BlockIndex block, const Seat& seat, Cycles cycles) {
  const Cycles end = seat.free + cycles + kBlockOverhead;
  const trace::TimeSpan time{hardware::to_nanoseconds(seat.free), hardware::to_nanoseconds(end)};
  if (block < result_.spans.size()) result_.spans[block] = {time, seat.sm};
  result_.time = {std::min(result_.time.start, time.start), std::max(result_.time.end, time.end)};
  sms_.give_back(seat, end);
}

void Grid::note_hang(Block::State state, const std::vector<trace::Witness>& whereabouts) {
  if (!result_.hang) {
    result_.hang = {.kind = trace::FindingKind::kHang,
                    .cause = state == Block::State::kDeadlocked ? trace::Cause::kDeadlock
                             : state == Block::State::kCircling ? trace::Cause::kEndlessLoop
                                                                : trace::Cause::kTimeLimit};
  }
  std::vector<trace::Witness>& witnesses = result_.hang->witnesses;
  if (witnesses.size() + whereabouts.size() > kMostWitnesses && !witnesses.empty()) return;
  witnesses.insert(witnesses.end(), whereabouts.begin(), whereabouts.end());
}

bool Grid::must_end() const {
  return result_.hang || result_.side_effects.ends_launch() || *launch_->stop;
}

/// A small grid's atomics are there to be watched, so its blocks' are mixed as on a GPU.
bool Grid::must_interleave() const {
  const DecodedKernel& program = *launch_->program;
  return program.blocks_interact || launch_->cluster.count() > 1 ||
         (program.has_blind_atomics && launch_->grid.count() <= hardware::kSmCount);
}

}  // namespace warpwatch::emulator
