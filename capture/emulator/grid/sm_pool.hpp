// Deals blocks to SMs: as many at once as fit, and the next wherever one ends.
#pragma once

#include <deque>
#include <vector>

#include "capture/emulator/machine/launch.hpp"

namespace warpwatch::emulator {

/// Room for one block on an SM.
struct Seat {
  Cycles free = 0;
  /// Among seats that are free together, those of emptier SMs go first.
  std::uint32_t rank = 0;
  std::uint32_t sm = 0;
  bool was_used = false;
};

class SmPool {
 public:
  explicit SmPool(Cycles between_starts = 2) : between_starts_(between_starts) {}

  /// Begins a launch, which gets the room that earlier ones leave as their blocks end.
  void open(const LaunchContext& launch, Cycles earliest);
  bool has_seat() const { return !seats_.empty() || !in_order_.empty(); }
  /// The seat's `free` is when its block starts.
  Seat take();
  void give_back(const Seat& seat, Cycles end);
  void close();

 private:
  /// The last block that an earlier launch has in a seat, and its share of the SM.
  struct Tenant {
    Cycles until;
    std::uint32_t sm, share;
  };

  std::vector<Tenant> tenants_;
  /// A heap.
  std::vector<Seat> seats_;
  /// Seats that came back in the order that they are free, as most do, need no heap.
  std::deque<Seat> in_order_;
  std::uint32_t share_ = 0;
  Cycles between_starts_, next_start_ = 0;
};

}  // namespace warpwatch::emulator
