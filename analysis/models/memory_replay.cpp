#include "analysis/models/memory_replay.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/checks/gaps/gaps.hpp"
#include "analysis/models/barrier_rounds.hpp"
#include "analysis/models/shared_history.hpp"
#include "base/rounding.hpp"
#include "trace/ptx/assignments.hpp"
#include "trace/ptx/parser.hpp"

namespace warpwatch::analysis {
namespace {

using trace::kNone;
using trace::SiteKind;

/// Orders the events of different blocks: by launch, then by time.
std::pair<trace::LaunchId, double> when(const trace::Trace& trace, const trace::BlockLog& block,
                                        trace::EventIndex event) {
  return {block.launch, event_time(trace, block, event)};
}

}  // namespace

const MemoryReplay::Touch* MemoryReplay::Cell::latest_write(std::size_t done) const {
  const auto next = std::ranges::lower_bound(writes, done, {}, &Touch::step);
  return next == writes.begin() ? nullptr : &*(next - 1);
}

std::int64_t MemoryReplay::ArrayState::element_at(trace::Address address) const {
  return floor_divide(address.offset() - array.origin, array.element.bytes);
}

const MemoryReplay::Cell* MemoryReplay::ArrayState::cell(std::int64_t element) const {
  const auto found = cells.find(element);
  return found == cells.end() ? nullptr : &found->second;
}

MemoryReplay::MemoryReplay(const trace::Trace& trace, std::vector<const trace::BlockLog*> blocks)
    : trace_(trace), blocks_(std::move(blocks)), own_steps_(blocks_.size()) {
  add_steps();
  for (std::uint32_t step = 0; step < steps_.size(); ++step) {
    own_steps_[std::ranges::find(blocks_, steps_[step].block) - blocks_.begin()].push_back(step);
    for (const int lane : trace::Lanes{at(step).event().mask}) record(step, lane);
  }
  if (blocks_.back()->launch != blocks_.front()->launch) name_arrays();
  find_bad_reads();
  spread_bad_reads();
}

const trace::Unlogged* MemoryReplay::unlogged_writer_of(trace::Memories memories) const {
  return unlogged_writer(trace_, blocks_.front()->launch, memories);
}

LaneEvent MemoryReplay::at(std::size_t step, int lane) const {
  return {steps_[step].block, steps_[step].event, lane};
}

LaneEvent MemoryReplay::at(std::size_t step) const {
  return at(step, trace::first_lane(at(step, 0).event().mask));
}

std::size_t MemoryReplay::steps_before(const trace::BlockLog& block,
                                       trace::EventIndex event) const {
  const auto& own = own_steps_[std::ranges::find(blocks_, &block) - blocks_.begin()];
  const auto next = std::ranges::lower_bound(
      own, event, {}, [&](std::uint32_t step) { return steps_[step].event; });
  if (next != own.end() && steps_[*next].event == event) return *next;
  return next == own.begin() ? 0 : *(next - 1) + 1;
}

const MemoryReplay::ArrayState* MemoryReplay::array_of(trace::Address address) const {
  const auto found = std::ranges::find(arrays_, address.region(), &ArrayState::region);
  return found == arrays_.end() ? nullptr : &*found;
}

void MemoryReplay::add_steps() {
  for (const trace::BlockLog* block : blocks_) {
    std::vector<std::uint32_t> phases(trace::warps_in(trace_.launches[block->launch].block));
    for (trace::EventIndex index = 0; index < block->events.size(); ++index) {
      const trace::WarpEvent& event = block->events[index];
      phases[event.warp] += passes_removed_barrier(trace_, event) ? 1 : 0;
      if (!trace_.site(event).is_access() || event.mask == 0) continue;
      const trace::Address address = block->address(event, trace::first_lane(event.mask));
      if (block == blocks_.front() || trace_.region(address).space != trace::Space::kShared) {
        steps_.push_back({block, index, phases[event.warp]});
      }
    }
  }
  if (blocks_.size() == 1) return;
  std::ranges::stable_sort(steps_, {},
                           [&](const Step& step) { return when(trace_, *step.block, step.event); });
}

void MemoryReplay::record(std::uint32_t step, int lane) {
  const LaneEvent access = at(step, lane);
  const trace::Site& site = trace_.site(access.event());
  const trace::Address address = access.address();
  const bool inside = is_inside(trace_, access);
  if (trace_.region(address).kind == trace::RegionKind::kUnmapped) return;
  if (!inside) steps_[step].bad |= trace::lane_bit(lane);

  auto state = std::ranges::find(arrays_, address.region(), &ArrayState::region);
  if (state == arrays_.end()) {
    state =
        arrays_.insert(state, {.region = address.region(),
                               .array = array_at(trace_, access.block->launch, address, site.width),
                               .is_shared = trace_.region(address).space == trace::Space::kShared});
  }
  if (state->steps.empty() || state->steps.back() != step) state->steps.push_back(step);
  if (!inside) return;
  const std::int64_t last =
      state->element_at({address.region(), address.offset() + site.width - 1});
  for (std::int64_t element = state->element_at(address); element <= last; ++element) {
    Cell& cell = state->cells[element];
    if (site.kind != SiteKind::kLoad) cell.writes.push_back({step, lane});
    if (site.kind == SiteKind::kLoad && cell.first_read.step == kNone) {
      cell.first_read = {step, lane};
    }
  }
  state->is_written |= site.kind != SiteKind::kLoad;
}

void MemoryReplay::name_arrays() {
  for (ArrayState& state : arrays_) {
    const auto name_in = [&](const trace::BlockLog* block) {
      const bool touches = std::ranges::any_of(
          state.steps, [&](std::uint32_t step) { return steps_[step].block == block; });
      return touches ? array_at(trace_, block->launch, {state.region, state.array.origin}).name
                     : state.array.name;
    };
    const std::string own = name_in(blocks_.front()), other = name_in(blocks_.back());
    state.array.name = own;
    if (other != own) state.alias = other;
  }
}

MemoryReplay::Cell* MemoryReplay::cell_of(const LaneEvent& access) {
  const auto state = std::ranges::find(arrays_, access.address().region(), &ArrayState::region);
  if (state == arrays_.end()) return nullptr;
  const auto cell = state->cells.find(state->element_at(access.address()));
  return cell == state->cells.end() ? nullptr : &cell->second;
}

// Clocks cannot order accesses that lie close together or on two SMs, so values decide.
std::optional<ReadWritePair> MemoryReplay::judge(std::uint32_t step, int lane,
                                                 const Cell& cell) const {
  const LaneEvent read = at(step, lane);
  const trace::Site& site = trace_.site(read.event());
  const auto differs = [&](Touch touch) {
    const LaneEvent write = at(touch);
    return write.address() == read.address() && trace_.site(write.event()).width == site.width &&
           value_after(trace_, write) != value_after(trace_, read);
  };
  if (cell.writes.size() == 1 && site.order == trace::Order::kWeak && differs(cell.writes[0])) {
    const LaneEvent write = at(cell.writes[0]);
    if (write.block != read.block && write.block->launch == read.block->launch) {
      return ReadWritePair{Delivery::kEarly, read, write};
    }
  }
  const std::size_t next =
      std::ranges::lower_bound(cell.writes, step, {}, &Touch::step) - cell.writes.begin();
  for (std::size_t i = std::max<std::size_t>(next, 2) - 1; i <= next && i < cell.writes.size();
       ++i) {
    const Step& writer = steps_[cell.writes[i].step];
    if (writer.block == read.block && writer.phase > steps_[step].phase &&
        !differs(cell.writes[i]) && differs(cell.writes[i - 1])) {
      return ReadWritePair{Delivery::kOverwritten, read, at(cell.writes[i])};
    }
  }
  return {};
}

void MemoryReplay::find_bad_reads() {
  std::map<std::pair<std::size_t, int>, ReadWritePair> found;
  const trace::BlockLog& first = *blocks_.front();
  // A value that no logged write explains may be the right one.
  if (unlogged_writer_of(trace::kSharedMemory | trace::kGlobalMemory)) return;
  for (const SharedHistory& history : shared_histories(trace_, first)) {
    for (const EarlyRead& early : history.early_reads) {
      ReadWritePair pair{Delivery::kUnwritten, {&first, early.read, early.lane}};
      if (early.write != kNone) {
        pair = {early.is_overwritten ? Delivery::kOverwritten : Delivery::kEarly,
                pair.access,
                {{&first, early.write, early.write_lane}}};
      }
      found[{steps_before(first, early.read), early.lane}] = pair;
    }
  }
  const bool may_be_unordered = blocks_.size() > 1 || std::ranges::any_of(steps_, &Step::phase);
  for (std::uint32_t step = 0; may_be_unordered && step < steps_.size(); ++step) {
    const trace::WarpEvent& event = at(step).event();
    if (trace_.site(event).kind != SiteKind::kLoad) continue;
    for (const int lane : trace::Lanes{event.mask}) {
      const Cell* cell = cell_of(at(step, lane));
      if (const auto pair = cell ? judge(step, lane, *cell) : std::nullopt) {
        found[{step, lane}] = *pair;
      }
    }
  }
  for (const auto& [place, pair] : found) {
    steps_[place.first].bad |= trace::lane_bit(place.second);
    bad_reads_.push_back(pair);
  }
}

// The logs do not say what a stored value was made from, and the code only says which stores use
// no read at all. Any other result is suspect once its thread has read something amiss. A shared
// cell is if that is what its thread read last, which leaves out the next tile that it fetches, and
// the zeros that pad one.
void MemoryReplay::spread_bad_reads() {
  struct Misled {
    trace::LaneMask ever = 0, lately = 0;
  };
  std::map<std::pair<const trace::BlockLog*, trace::WarpIndex>, Misled> warps;
  if (std::ranges::none_of(steps_, &Step::bad)) return;
  const trace::ModuleId module = trace_.site(at(0).event()).module;
  const std::set<std::uint32_t> fresh =
      module < trace_.modules.size()
          ? ptx::find_stores_of_fresh_values(ptx::parse_or_empty(trace_.modules[module].ptx))
          : std::set<std::uint32_t>();
  for (std::uint32_t step = 0; step < steps_.size(); ++step) {
    const trace::WarpEvent& event = at(step).event();
    Misled& misled = warps[{steps_[step].block, event.warp}];
    const trace::Site& site = trace_.site(event);
    if (site.module == module && fresh.contains(site.ptx_line)) continue;
    const bool is_load = site.kind == SiteKind::kLoad;
    for (const int lane : trace::Lanes{event.mask}) {
      const LaneEvent access = at(step, lane);
      const bool is_shared = trace_.region(access.address()).space == trace::Space::kShared;
      const bool is_bad = trace::has_lane(steps_[step].bad, lane);
      Cell* cell = cell_of(access);
      if (is_load) {
        if (cell && is_bad) cell->misread = std::min(cell->misread, step);
        const Touch* write = cell ? cell->latest_write(step) : nullptr;
        if (!is_shared) misled.lately &= ~trace::lane_bit(lane);
        if (!is_bad && !(write && write->is_spoiled)) continue;
        misled.ever |= trace::lane_bit(lane);
        misled.lately |= trace::lane_bit(lane);
      } else if (cell && trace::has_lane(is_shared ? misled.lately : misled.ever, lane)) {
        for (Touch& write : std::ranges::equal_range(cell->writes, step, {}, &Touch::step)) {
          write.is_spoiled |= !is_shared || value_after(trace_, access) != 0;
        }
      }
    }
  }
}

std::optional<ReadWritePair> MemoryReplay::first_read_write_pair() const {
  std::optional<ReadWritePair> best;
  int best_reach = 0;
  const int farthest = blocks_.size() > 1 ? 3 : 2;
  for (std::uint32_t step = 0; step < steps_.size() && best_reach < farthest; ++step) {
    const trace::WarpEvent& event = at(step).event();
    if (trace_.site(event).kind != SiteKind::kLoad) continue;
    for (const int lane : trace::Lanes{event.mask & ~steps_[step].bad}) {
      const LaneEvent read = at(step, lane);
      const ArrayState* state = array_of(read.address());
      const Cell* cell = state ? state->cell(state->element_at(read.address())) : nullptr;
      const Touch* latest = cell ? cell->latest_write(step) : nullptr;
      if (!latest) continue;
      const LaneEvent write = at(*latest);
      const int reach = write.block != read.block          ? 3
                        : write.event().warp != event.warp ? 2
                                                           : static_cast<int>(write.lane != lane);
      if (reach <= best_reach || value_after(trace_, write) != value_after(trace_, read)) continue;
      best = {Delivery::kInOrder, read, write};
      best_reach = reach;
    }
  }
  return best;
}

}  // namespace warpwatch::analysis
