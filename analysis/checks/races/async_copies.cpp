#include "analysis/checks/races/async_copies.hpp"

#include <algorithm>
#include <utility>

namespace warpwatch::analysis {
namespace {

constexpr std::int64_t kCopyCellBytes = 4;

Topic copy_topic(Line access, Line copy) {
  return {trace::FindingKind::kSharedRace, trace::Cause::kCopyInFlight, access, copy};
}

trace::Action action_at(const trace::Site& site) {
  using enum trace::SiteKind;
  if (site.kind == kAtomic) return trace::Action::kAtomic;
  return site.kind == kLoad || site.kind == kBulkRead ? trace::Action::kRead
                                                      : trace::Action::kWrite;
}

}  // namespace

void CopyCheck::reset() {
  arrays_.clear();
  queues_.clear();
  barriers_ = {};
}

CopyCheck::Queue& CopyCheck::queue_of(std::uint32_t thread, trace::Copy kind) {
  const std::size_t index = 2 * std::size_t{thread} + (kind == trace::Copy::kBulk ? 1 : 0);
  if (index >= queues_.size()) queues_.resize(index + 1);
  return queues_[index];
}

void CopyCheck::commit_or_wait(const BlockState& block, const trace::Site& site,
                               const trace::WarpEvent& event) {
  for (const int lane : trace::Lanes{event.mask}) {
    Queue& queue = queue_of(event.warp * trace::kWarpSize + lane, site.copy);
    const std::uint32_t landed = queue.waits.empty() ? 0 : queue.waits.back().groups;
    if (site.kind == trace::SiteKind::kCopyCommit) {
      ++queue.commits;
    } else if (queue.commits - landed > site.groups_left) {
      queue.waits.push_back({block.now, event.line, queue.commits - site.groups_left});
    }
  }
}

void CopyCheck::arrive(Point point, const trace::Site& site, Phase phase) {
  if (site.copy == trace::Copy::kBulk || site.arrival == trace::Arrival::kAfterCopies) {
    queue_of(point.thread, site.copy).ties.push_back({point.event, phase});
  }
}

void CopyCheck::pass_barrier(const BlockState& block, const trace::WarpEvent& event) {
  barriers_[event.warp] = {block.now, event.line};
}

std::vector<CopyCheck::Cell>* CopyCheck::cells_of(const BlockState& block, trace::RegionId region,
                                                  bool may_add) {
  const auto known = std::ranges::find(arrays_, region, &SharedCells::region);
  if (known != arrays_.end()) return &known->cells;
  if (!may_add || trace_.regions[region].space != trace::Space::kShared) return nullptr;
  const std::uint64_t bytes = trace_.region_bytes(region, block.name.launch);
  return &arrays_.emplace_back(region, std::vector<Cell>(bytes / kCopyCellBytes)).cells;
}

std::optional<CopyCheck::Wait> CopyCheck::wait_for(const Cell& copy) {
  // A bulk copy into shared memory is in no group.
  if (copy.kind == trace::Copy::kBulk && !copy.reads) return {};
  const std::vector<Wait>& waits = queue_of(copy.start.thread, copy.kind).waits;
  if (waits.empty() || waits.back().groups <= copy.group) return {};
  return *std::ranges::upper_bound(waits, copy.group, {}, &Wait::groups);
}

bool CopyCheck::has_landed(const BlockOrder& order, const Cell& copy, Point point) {
  const std::optional<Wait> wait = wait_for(copy);
  if (wait && order.before({copy.start.thread, wait->event}, point)) return true;
  const std::vector<Tie>& ties = queue_of(copy.start.thread, copy.kind).ties;
  for (auto tie = std::ranges::upper_bound(ties, copy.start.event, {}, &Tie::event);
       tie != ties.end() && !copy.reads; ++tie) {
    if (order.ends_before(tie->phase, tie->event, point)) return true;
    // A bulk copy has only its own mbarrier.
    if (copy.kind == trace::Copy::kBulk) break;
  }
  return false;
}

/// Of a plain access: the lanes that may meet a copy. Most find their cells long since landed.
trace::LaneMask CopyCheck::lanes_near_copies(const BlockState& block, const trace::BlockLog& log,
                                             const trace::WarpEvent& event) {
  const trace::PerLane<trace::Address>& addresses = log.addresses[event.addresses];
  const trace::RegionId region = addresses[trace::first_lane(event.mask)].region();
  const std::vector<Cell>* const known = cells_of(block, region, false);
  const std::span<const Cell> cells = known ? *known : std::span<const Cell>();
  const std::uint64_t width = trace_.site(event).width;
  trace::LaneMask lanes = 0;
  for (const int lane : trace::Lanes{event.mask}) {
    const std::uint64_t offset = addresses[lane].offset();
    bool is_near = addresses[lane].region() != region;
    for (std::uint64_t at = offset / kCopyCellBytes;
         at * kCopyCellBytes < offset + width && at < cells.size(); ++at) {
      is_near |= cells[at].start.event != trace::kNone;
    }
    lanes |= trace::LaneMask{is_near} << lane;
  }
  return lanes;
}

/// Clears the cell once its copy has landed for the whole block.
bool CopyCheck::is_in_flight(const BlockState& block, Cell& cell, Point point) {
  if (cell.start == untold_) return true;
  const std::optional<Wait> wait = wait_for(cell);
  // A barrier of the whole block has followed its thread's wait.
  if (wait && block.order.interval(wait->event) < block.order.interval(block.now)) {
    cell = {};
    return false;
  }
  if (!wait && queue_of(cell.start.thread, cell.kind).ties.empty()) untold_ = cell.start;
  return cell.start == untold_ || !has_landed(block.order, cell, point);
}

void CopyCheck::follow(BlockState& block, const trace::BlockLog& log, const trace::Site& site,
                       const trace::WarpEvent& event) {
  const bool is_copy = site.copy != trace::Copy::kNotAsync;
  const bool has_value = is_copy && !site.is_bulk();
  const trace::Action action = action_at(site);
  untold_ = {.event = trace::kNone};
  trace::RegionId region = trace::kNone;
  std::vector<Cell>* cells = nullptr;
  // The copy's line that was last reported, and how often it has raced since.
  std::optional<Line> raced_line;
  std::uint64_t repeats = 0;
  const auto count_repeats = [&] {
    if (repeats == 0) return;
    block.ledger.add(copy_topic(event.line, *raced_line), {std::exchange(repeats, 0)},
                     [](auto&) {});
  };

  for (const int lane : trace::Lanes{is_copy ? event.mask : lanes_near_copies(block, log, event)}) {
    const trace::Address address = log.address(event, lane);
    if (address.region() != region) cells = cells_of(block, region = address.region(), is_copy);
    if (!cells || address.offset() < 0) continue;
    const Point point{static_cast<std::uint32_t>(event.warp * trace::kWarpSize + lane), block.now};
    const std::int64_t first = address.offset() / kCopyCellBytes;
    const std::int64_t end =
        address.offset() + (site.is_bulk() ? log.bulk_bytes(event, lane) : site.width);
    Point judged{.event = trace::kNone};
    for (std::int64_t at = first; at * kCopyCellBytes < end && at < std::ssize(*cells); ++at) {
      Cell& cell = (*cells)[at];
      const std::uint32_t value = has_value ? log.planes[event.planes + at - first][lane] : 0;
      const bool may_clash = cell.start.event != trace::kNone && cell.start != judged &&
                             !(cell.reads && action == trace::Action::kRead);
      if (may_clash && is_in_flight(block, cell, point)) {
        if (!cell.reads && has_value && cell.kind == site.copy && cell.value == value) {
          block.verdict_depends_on_values = true;
        } else if (judged = cell.start; raced_line == cell.line) {
          ++repeats;
        } else {
          count_repeats();
          raced_line = cell.line;
          trace::Witness witness = block.witness(event, trace::lane_bit(lane), action);
          witness.address = {region, std::max(address.offset(), at * kCopyCellBytes)};
          witness.width = site.is_bulk() ? kCopyCellBytes : site.width;
          report(block, cell, witness);
        }
      }
      if (!is_copy) continue;
      cell = {point, event.line, queue_of(point.thread, site.copy).commits,
              value, site.copy,  action == trace::Action::kRead};
    }
  }
  count_repeats();
}

void CopyCheck::report(BlockState& block, const Cell& copy, trace::Witness access) {
  block.ledger.add(copy_topic(access.line, copy.line), {}, [&](trace::Finding& finding) {
    const auto like_it = [&](trace::Action action, std::uint32_t thread, Wait when) {
      trace::Witness witness = access;
      witness.action = action;
      witness.thread = thread;
      witness.lanes = trace::lane_bit(witness.lane());
      witness.event = when.event;
      witness.line = when.line;
      return witness;
    };
    finding.witnesses = {access, like_it(copy.reads ? trace::Action::kRead : trace::Action::kWrite,
                                         copy.start.thread, {copy.start.event, copy.line})};
    const std::optional<Wait> wait = wait_for(copy);
    const Wait barrier = barriers_[access.warp()];
    if (!wait && barrier.event <= copy.start.event) return;

    trace::Witness& third = finding.witnesses.emplace_back(
        wait ? like_it(trace::Action::kRun, copy.start.thread, *wait)
             : like_it(trace::Action::kWaitAtBarrier, access.thread, barrier));
    third.blamed = false;
    third.width = 0;
  });
}

}  // namespace warpwatch::analysis
