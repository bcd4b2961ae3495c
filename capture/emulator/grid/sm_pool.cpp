#include "capture/emulator/grid/sm_pool.hpp"

#include <algorithm>
#include <tuple>

namespace warpwatch::emulator {
namespace {

constexpr std::uint32_t kWholeSm = 1 << 16;

/// Shares no factor with the number of SMs, so that stepping by it visits them all.
constexpr std::uint32_t kSmStride = 17;

constexpr auto is_free_later = [](const Seat& a, const Seat& b) {
  return std::tie(a.free, a.rank) > std::tie(b.free, b.rank);
};

}  // namespace

void SmPool::open(const LaunchContext& launch, Cycles earliest) {
  share_ = kWholeSm / launch.occupancy;
  next_start_ = earliest;
  std::erase_if(tenants_, [&](const Tenant& tenant) { return tenant.until <= earliest; });
  std::ranges::sort(tenants_, {}, [](const Tenant& t) { return std::tie(t.sm, t.until, t.share); });

  const bool is_mixed = launch.schedule == trace::Schedule::kMixed;
  const std::uint32_t first = Random(mix(launch.seed) + launch.id).below(hardware::kSmCount);
  const std::uint64_t per_sm = tenants_.empty()
                                   ? launch.blocks_per_sm
                                   : std::min<std::uint64_t>(launch.occupancy, launch.grid.count());
  for (std::uint32_t nth = 0; nth < hardware::kSmCount; ++nth) {
    const std::uint32_t sm = is_mixed ? (first + nth * kSmStride) % hardware::kSmCount : nth;
    auto [tenant, end] = std::ranges::equal_range(tenants_, sm, {}, &Tenant::sm);
    std::uint32_t load = 0;
    for (auto other = tenant; other != end; ++other) load += other->share;
    Cycles free = earliest;
    for (std::uint64_t seat = 0; seat < per_sm; ++seat, load += share_) {
      for (; load + share_ > kWholeSm && tenant != end; ++tenant) {
        load -= tenant->share;
        free = tenant->until;
      }
      seats_.push_back({free, load * hardware::kSmCount + nth, sm});
    }
  }
  std::ranges::make_heap(seats_, is_free_later);
}

Seat SmPool::take() {
  Seat seat;
  if (seats_.empty() || (!in_order_.empty() && is_free_later(seats_[0], in_order_.front()))) {
    seat = in_order_.front();
    in_order_.pop_front();
  } else {
    std::ranges::pop_heap(seats_, is_free_later);
    seat = seats_.back();
    seats_.pop_back();
  }
  seat.free = std::max(seat.free, next_start_);
  next_start_ = seat.free + between_starts_;
  return seat;
}

void SmPool::give_back(const Seat& seat, Cycles end) {
  const Seat used{end, seat.rank, seat.sm, true};
  if (in_order_.empty() || is_free_later(used, in_order_.back())) {
    in_order_.emplace_back(end, seat.rank, seat.sm, true);
    return;
  }
  seats_.push_back(used);
  std::ranges::push_heap(seats_, is_free_later);
}

void SmPool::close() {
  seats_.insert(seats_.end(), in_order_.begin(), in_order_.end());
  in_order_.clear();
  for (const Seat& seat : seats_) {
    if (seat.was_used) tenants_.push_back({seat.free, seat.sm, share_});
  }
  seats_.clear();
}

}  // namespace warpwatch::emulator
