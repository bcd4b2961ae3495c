#include "capture/gpu/hooks/screener.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "capture/gpu/hooks/stream_wait.hpp"

namespace warpwatch::gpu {
namespace {

/// Nobody asked for this run, and a timing loop would repeat itself for minutes.
constexpr std::chrono::seconds kLongestScreening{5};
/// With this many slots or bytes for shared memory, a block is seldom overtaken in its slot.
constexpr std::uint64_t kMostSlots = 1 << 16, kMostSlotBytes = 1 << 30;

static_assert(screen::kShared == int(trace::Space::kShared) &&
              screen::kConstant == int(trace::Space::kConstant));
static_assert(screen::kUnwritten == int(trace::Suspicion::kUnwritten) &&
              screen::kBadAddress == int(trace::Suspicion::kBadAddress) &&
              screen::kUnclear == int(trace::Suspicion::kUnclear));

std::uint32_t cell_shift_for(const std::vector<KernelPlan>& plans) {
  std::uint32_t widths = sizeof(double);
  for (const KernelPlan& plan : plans) widths |= plan.narrowest_access;
  return std::countr_zero(widths);
}

}  // namespace

Screener::Screener(const capture::Journal& journal, HostLog& log, const trace::Trace& setup,
                   std::vector<KernelPlan> plans)
    : journal_(journal),
      log_(log),
      setup_(setup),
      plans_(std::move(plans)),
      cell_shift_(cell_shift_for(plans_)),
      time_left_(kLongestScreening) {
  if (setup.options.probes == trace::Probes::kScreen) log.keep_operations();
}

cudaError_t Screener::run(trace::LaunchId id, const trace::Launch& launch, cudaStream_t stream,
                          const Start& start) {
  const OwnCalls own;
  const std::lock_guard lock(mutex_);
  has_stopped_ = has_stopped_ || !can_screen(id, launch) ||
                 !symbols_.hold(setup_.regions.size() * sizeof(std::uint64_t)) ||
                 cudaDeviceSynchronize() != cudaSuccess;
  if (has_stopped_) return start({});

  const Clock::time_point began = Clock::now();
  cudaError_t status = locate_variables(launch.kernel, start);
  if (status == cudaSuccess) {
    has_stopped_ = has_stopped_ || !set_up_board(launch);
    status = start({.board = has_stopped_ ? 0 : board_.address()});
  }
  if (status == cudaSuccess && !has_stopped_) {
    const bool has_ended = wait_for(stream, time_left_) == cudaSuccess;
    const bool may_go_on = take_suspects(id, launch);
    if (!has_ended) call_off();
    has_stopped_ = !has_ended || !may_go_on;
    next_block_ += launch.grid.count();
  }
  if (!has_stopped_) screening_.launches = id + 1;
  time_left_ -= Clock::now() - began;
  journal_.write(screening_);
  return status;
}

bool Screener::can_screen(trace::LaunchId id, const trace::Launch& launch) const {
  return id == screening_.launches && launch.device == 0 && launch.cluster.count() == 1 &&
         !launch.cooperative && plans_[launch.kernel].narrowest_access != 0 &&
         time_left_ > Clock::duration::zero() &&
         launch.grid.count() < screen::kMostBlocks - next_block_;
}

cudaError_t Screener::locate_variables(trace::KernelId kernel, const Start& start) {
  const std::vector<trace::RegionId>& regions = plans_[kernel].symbols;
  if (regions.empty() || located_.contains(kernel)) return cudaSuccess;
  const cudaError_t status = start({.symbols = symbols_.address()});
  if (status != cudaSuccess) return status;
  std::vector<std::uint64_t> bases(regions.size());
  cudaDeviceSynchronize();
  has_stopped_ = !copy(bases.data(), symbols_.data(), bases.size() * sizeof bases[0]);
  for (std::size_t at = 0; at < bases.size(); ++at) log_.place_variable(regions[at], bases[at]);
  located_.insert(kernel);
  return status;
}

bool Screener::set_up_board(const trace::Launch& launch) {
  const std::vector<trace::Operation> operations = log_.take_operations();
  const std::vector<trace::Region> regions = log_.regions();
  if (!shadows_.update(regions, operations)) return false;

  std::array<std::vector<screen::Range>, 3> spaces = {shadows_.ranges()};
  screen::Board board{.cell_shift = cell_shift_, .first_block = next_block_};
  for (const trace::RegionId id : plans_[launch.kernel].symbols) {
    const trace::Region& region = regions[id];
    const bool is_dynamic = region.kind == trace::RegionKind::kDynamicShared;
    const std::uint64_t bytes = is_dynamic ? launch.dynamic_shared_bytes : region.bytes;
    if (region.space == trace::Space::kGlobal || bytes == 0) continue;
    spaces[std::size_t(region.space)].push_back(
        {region.base, region.base + bytes, board.cells_in_slot * sizeof(screen::Cell)});
    if (region.space == trace::Space::kShared) board.cells_in_slot += shadows_.cells_for(bytes);
  }
  const std::uint64_t slot_bytes = std::max(board.cells_in_slot, 1U) * sizeof(screen::Cell);
  board.slots = std::min({launch.grid.count(), kMostSlots, kMostSlotBytes / slot_bytes});
  if (!slots_.hold(board.slots * slot_bytes)) return false;
  for (screen::Range& range : spaces[screen::kShared]) range.cells += slots_.address();

  std::vector<screen::Range> ranges;
  for (std::size_t space = 0; space < spaces.size(); ++space) {
    std::ranges::sort(spaces[space], {}, &screen::Range::begin);
    ranges.insert(ranges.end(), spaces[space].begin(), spaces[space].end());
    board.first_range[space + 1] = ranges.size();
  }
  const std::uint64_t range_bytes = ranges.size() * sizeof(screen::Range);
  if (!ranges_.hold(range_bytes + 1) || !board_.hold(sizeof board) ||
      !raised_.hold(setup_.sites.size() * sizeof(std::uint32_t))) {
    return false;
  }
  board.ranges = ranges_.address();
  board.raised = raised_.address();
  return cudaDeviceSynchronize() == cudaSuccess &&
         copy(ranges_.data(), ranges.data(), range_bytes) &&
         copy(board_.data(), &board, sizeof board);
}

void Screener::call_off() {
  const std::uint32_t yes = 1;
  copy(board_.data() + offsetof(screen::Board, is_called_off), &yes, sizeof yes);
}

bool Screener::copy(void* to, const void* from, std::size_t bytes) {
  return (beside_ || cudaStreamCreateWithFlags(&beside_, cudaStreamNonBlocking) == cudaSuccess) &&
         cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, beside_) == cudaSuccess &&
         cudaStreamSynchronize(beside_) == cudaSuccess;
}

bool Screener::take_suspects(trace::LaunchId id, const trace::Launch& launch) {
  screen::Board board{};
  bool may_go_on = copy(&board, board_.data(), sizeof board);
  for (const screen::RawSuspect& raw :
       std::span(board.suspects, std::min(board.suspect_count, screen::kMostSuspects))) {
    const Line line = setup_.sites.at(raw.site).line;
    const auto* const pointer = reinterpret_cast<const void*>(raw.address);
    screening_.suspects.push_back(
        {.suspicion = static_cast<trace::Suspicion>(raw.suspicion),
         .launch = id,
         .line = line != 0 ? line : setup_.kernels[launch.kernel].line,
         .block = raw.block,
         .other_block = raw.other_block,
         .address = raw.space == screen::kGlobal ? log_.address(pointer) : trace::Address{}});
    // That thread was ended, so all that follows is in doubt.
    may_go_on = may_go_on && raw.suspicion != screen::kBadAddress;
  }
  return may_go_on && screening_.suspects.size() < screen::kMostSuspects;
}

}  // namespace warpwatch::gpu
