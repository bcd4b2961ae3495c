// Takes the accesses of one block, and looks for races in each stretch between barriers.
//
// Nearly all of them are in arrays that the stretch only reads, so an access is first just noted.
#pragma once

#include <map>
#include <vector>

#include "analysis/checks/block_state.hpp"
#include "analysis/checks/memory/fetches.hpp"
#include "analysis/checks/memory/patterns.hpp"
#include "analysis/checks/memory/written_bytes.hpp"
#include "analysis/checks/races/races.hpp"

namespace warpwatch::analysis {

class BlockAccesses {
 public:
  BlockAccesses(const trace::Trace& trace, BlockState& block)
      : trace_(trace), block_(block), patterns_(trace), shared_reads_(trace) {}

  void start_block(trace::SiteId entry);
  void start_piece(const trace::BlockLog& piece);
  void access(const trace::Site& site, const trace::WarpEvent& event);
  void fetch(const trace::WarpEvent& event);
  void bulk_copy(const trace::Site& site, const trace::WarpEvent& event);
  /// Setting one up is a write, and any other use is atomic.
  void use_mbarrier(const trace::Site& site, const trace::WarpEvent& event);
  void fence(const trace::Site& site, const trace::WarpEvent& event);
  void end_interval();
  /// The log may go after this.
  void end_piece();
  void finish() { fetches_.finish(block_); }

 private:
  /// A load of shared memory that is not yet a StridedAccess.
  struct NotedLoad {
    trace::EventIndex event;
    std::uint32_t first_stride, strides;
  };
  struct Peek {
    trace::EventIndex event = trace::kNone;
    Line line = 0;
    trace::LaneMask lanes = 0;
    trace::PerLane<trace::Address> addresses{};
    trace::Plane values{};
  };
  struct RolesSeen {
    trace::RegionId region = 0;
    std::uint32_t roles = 0;
  };

  AccessRole role_of(const trace::Site& site, const trace::WarpEvent& event);
  void add_accesses(Pattern& pattern, const trace::WarpEvent& event, AccessRole role);
  void add_values(const StridedAccess& access, const trace::WarpEvent& event);
  void add_sync_accesses(const trace::WarpEvent& event, AccessRole role);
  bool has_room(const trace::WarpEvent& event);
  bool add(const StridedAccess& access);
  void add_unknown_bytes(const trace::WarpEvent& event, Stride place, std::uint32_t bytes,
                         AccessRole role);
  bool add_as_narrower(const trace::Site& site, const trace::WarpEvent& event, AccessRole role);
  void turn_read_into_peek(const trace::WarpEvent& event);
  void note_stale_peek(const trace::Site& site, const trace::WarpEvent& event);
  void see(trace::RegionId region, AccessRole role);
  void expand_noted_loads(trace::RegionId only);
  void check_region(trace::RegionId region);

  const trace::Trace& trace_;
  BlockState& block_;
  const trace::BlockLog* log_ = nullptr;
  trace::EventIndex piece_start_ = 0;
  std::vector<AccessRole> roles_;
  trace::SiteId entry_ = trace::kNone;
  bool kernel_uses_signals_ = false;
  Patterns patterns_;
  FetchCheck fetches_{trace_};
  SharedReadCheck shared_reads_;
  RaceFinder races_;
  /// Lanes that have written nothing since their latest fence.
  PerWarp<trace::LaneMask> just_fenced_{};
  /// By thread: its latest entry of `sync_accesses`.
  std::vector<std::uint32_t> latest_sync_;
  /// By warp: the one that no atomic has followed yet.
  std::vector<Peek> peeks_;
  /// The bytes of an element of each region that a compare-and-swap of this block went to.
  std::map<trace::RegionId, std::uint32_t> element_bytes_;

  // Of the current interval.
  std::vector<NotedLoad> noted_loads_;
  std::vector<StridedAccess> shared_accesses_;
  std::size_t first_global_access_ = 0;
  std::vector<RolesSeen> seen_;
  std::vector<PlacedAccess> placed_;
};

}  // namespace warpwatch::analysis
