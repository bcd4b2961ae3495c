#include "analysis/checks/races/sync_order.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "analysis/checks/races/cluster_memory.hpp"

namespace warpwatch::analysis {
namespace {

using trace::kNone;

/// Block by block, in the order of the logs.
SyncOrder list_steps(const trace::Trace& trace, std::span<const BlockSummary> blocks) {
  SyncOrder order;
  std::map<std::pair<Home, std::int64_t>, std::uint32_t> cells;
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    for (const SyncAccess& access : blocks[block].sync_accesses) {
      const std::pair key(home_of(trace, blocks[block].name, access.address),
                          access.address.offset());
      order.steps.push_back({&access, block, cells.emplace(key, cells.size()).first->second});
    }
  }
  order.cells = cells.size();
  return order;
}

void sort_by_number(SyncOrder& order) {
  // A plain store that serves as a signal has no number: it goes with the step before it.
  std::vector<std::pair<std::uint32_t, SyncStep>> numbered;
  for (const SyncStep& step : order.steps) {
    const bool follows = !numbered.empty() && numbered.back().second.block == step.block;
    const std::uint32_t number = step.access->number;
    numbered.emplace_back(number == 0 && follows ? numbered.back().first : number, step);
  }
  std::ranges::stable_sort(numbered, {}, [](const auto& entry) { return entry.first; });
  std::vector<std::uint32_t> writes(order.cells);
  order.steps.clear();
  for (auto [number, step] : numbered) {
    step.writes_seen = writes[step.cell];
    writes[step.cell] += step.access->writes ? 1 : 0;
    order.steps.push_back(step);
  }
}

/// Plays the steps, each when its warp has got there and its cell holds what it found.
class ValueReplay {
 public:
  ValueReplay(const SyncOrder& listed, std::span<const BlockSummary> blocks)
      : steps_(listed.steps), blocks_(blocks), cells_(listed.cells), cursors_(blocks.size()) {
    order_.cells = listed.cells;
    for (std::uint32_t id = steps_.size(); id-- > 0;) {
      cursors_[steps_[id].block].next = id;
      if (access(id).writes) written_.emplace(steps_[id].cell, access(id).left);
    }
  }

  SyncOrder play() && {
    for (std::uint32_t block = 0; block < blocks_.size(); ++block) open_interval(block);
    while (order_.steps.size() < steps_.size()) perform(choose());
    return std::move(order_);
  }

 private:
  struct Cell {
    std::uint64_t value = 0;
    bool known = false;
    std::uint32_t writes = 0;
    /// For each value that it has held, the number of writes when it last did.
    std::map<std::uint64_t, std::uint32_t> held;
    /// For each block and warp, the number of writes up to its own latest.
    std::map<std::pair<std::uint32_t, trace::WarpIndex>, std::uint32_t> seen;
  };
  struct Cursor {
    /// The first step after the current interval.
    std::uint32_t next = kNone;
    std::uint32_t left_in_interval = 0;
    /// By warp: its steps of this interval that are not yet offered, and those that are.
    std::map<trace::WarpIndex, std::pair<std::deque<std::uint32_t>, int>> warps;
  };

  const SyncAccess& access(std::uint32_t id) const { return *steps_[id].access; }
  auto awaited(std::uint32_t id) const {
    return std::tuple(steps_[id].cell, access(id).found, access(id).writes, id);
  }
  bool is_initial(std::uint32_t id) const {
    return !written_.contains({steps_[id].cell, access(id).found});
  }
  /// When nothing fits, a value that no log wrote is the best guess: it was there at the start.
  /// The next best is a read, which cannot break a lock that is held.
  auto guess(std::uint32_t id) const {
    return std::tuple(is_initial(id) ? 0 : access(id).writes ? 2 : 1, access(id).found, id);
  }
  auto warp_of(std::uint32_t id) const {
    return std::pair(steps_[id].block, access(id).point.warp());
  }
  /// A read may be stale, but a warp never goes back behind what it has written to a cell.
  bool has_been_readable(std::uint32_t id) {
    Cell& cell = cells_[steps_[id].cell];
    const auto held = cell.held.find(access(id).found);
    return held != cell.held.end() && held->second >= cell.seen[warp_of(id)];
  }

  void open_interval(std::uint32_t block) {
    Cursor& cursor = cursors_[block];
    const auto interval = [&](std::uint32_t id) {
      return blocks_[block].order.interval(access(id).point.event);
    };
    for (const std::uint32_t first = cursor.next;
         cursor.next < steps_.size() && steps_[cursor.next].block == block &&
         interval(cursor.next) == interval(first);
         ++cursor.next, ++cursor.left_in_interval) {
      cursor.warps[access(cursor.next).point.warp()].first.push_back(cursor.next);
    }
    for (auto& [warp, queue] : cursor.warps) offer_event(queue.first, queue.second);
  }

  void offer_event(std::deque<std::uint32_t>& queue, int& offered) {
    if (queue.empty()) return;
    const trace::EventIndex event = access(queue.front()).point.event;
    for (; !queue.empty() && access(queue.front()).point.event == event; queue.pop_front()) {
      ++offered;
      offer(queue.front());
    }
  }

  void offer(std::uint32_t id) {
    const SyncAccess& step = access(id);
    if (is_store(step.role)) {
      stores_.push_back(id);
    } else if (!step.writes && (has_been_readable(id) || is_initial(id))) {
      reads_.push_back(id);
    } else {
      awaiting_.insert(awaited(id));
      guesses_.insert(guess(id));
      changed_.push_back(steps_[id].cell);
    }
  }

  std::uint32_t withdraw(std::uint32_t id) {
    awaiting_.erase(awaited(id));
    guesses_.erase(guess(id));
    return id;
  }

  /// Reads go first, since they change nothing; stores wait, since nothing tells when they came.
  std::uint32_t choose() {
    const auto take = [](std::deque<std::uint32_t>& queue) {
      const std::uint32_t id = queue.front();
      queue.pop_front();
      return id;
    };
    if (!reads_.empty()) return take(reads_);
    for (; !changed_.empty(); changed_.pop_back()) {
      const std::uint32_t cell = changed_.back();
      const auto match = awaiting_.lower_bound({cell, cells_[cell].value, false, 0});
      if (cells_[cell].known && match != awaiting_.end() && std::get<0>(*match) == cell &&
          std::get<1>(*match) == cells_[cell].value) {
        return withdraw(std::get<3>(*match));
      }
    }
    if (!stores_.empty()) return take(stores_);
    const std::uint32_t id = withdraw(std::get<2>(*guesses_.begin()));
    if (cells_[steps_[id].cell].known || !access(id).writes) order_.certain = false;
    if (access(id).writes) hold(steps_[id].cell, access(id).found);
    return id;
  }

  void hold(std::uint32_t id, std::uint64_t value) {
    Cell& cell = cells_[id];
    cell.value = value;
    cell.known = true;
    if (!cell.held.insert_or_assign(value, cell.writes).second) order_.certain = false;
    changed_.push_back(id);
  }

  void perform(std::uint32_t id) {
    SyncStep step = steps_[id];
    Cell& cell = cells_[step.cell];
    const auto seen = cell.held.find(step.access->found);
    step.writes_seen = step.access->writes       ? cell.writes
                       : seen == cell.held.end() ? 0
                                                 : seen->second;
    order_.steps.push_back(step);
    if (step.access->writes) {
      ++cell.writes;
      cell.seen[warp_of(id)] = cell.writes;
      hold(step.cell, step.access->left);
    }
    Cursor& cursor = cursors_[step.block];
    auto& [queue, offered] = cursor.warps[step.access->point.warp()];
    if (--offered == 0) offer_event(queue, offered);
    if (--cursor.left_in_interval == 0) open_interval(step.block);
  }

  const std::vector<SyncStep>& steps_;
  std::span<const BlockSummary> blocks_;
  std::vector<Cell> cells_;
  std::vector<Cursor> cursors_;
  std::set<std::pair<std::uint32_t, std::uint64_t>> written_;
  std::deque<std::uint32_t> reads_, stores_;
  /// Steps that wait for their cell to hold the value that they found, by cell and value.
  std::set<std::tuple<std::uint32_t, std::uint64_t, bool, std::uint32_t>> awaiting_;
  std::set<std::tuple<int, std::uint64_t, std::uint32_t>> guesses_;
  std::vector<std::uint32_t> changed_;
  SyncOrder order_;
};

}  // namespace

SyncOrder order_sync_accesses(const trace::Trace& trace, std::span<const BlockSummary> blocks) {
  SyncOrder order = list_steps(trace, blocks);
  const bool numbered = trace.device().kind == trace::DeviceKind::kEmulator &&
                        std::ranges::any_of(order.steps, [](const SyncStep& step) {
                          return step.access->number > 0;
                        });
  if (!numbered) return ValueReplay(order, blocks).play();
  sort_by_number(order);
  return order;
}

}  // namespace warpwatch::analysis
