// Lanes that passed a probe together read one clock. So the earliest record at the head of any
// lane's log, with the heads that have its clock and site, is the warp's next event.
#include "capture/gpu/decoder.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include "trace/clusters.hpp"
#include "trace/texels.hpp"

namespace warpwatch::gpu {
namespace {

using trace::LaneMask;
using trace::Lanes;
using trace::SiteKind;

constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

/// One thread's records, in order.
class LaneLog {
 public:
  LaneLog() = default;
  LaneLog(std::span<const Row> rows, int lane, std::uint32_t origin, std::uint32_t capacity,
          std::uint32_t records)
      : rows_(rows),
        spare_rows_(rows.size() - std::min<std::size_t>(rows.size(), capacity)),
        records_left_(records),
        lane_(lane) {
    // A block's threads start within a moment of one another, before or after the origin.
    if (!rows_.empty()) clock_ = static_cast<std::int32_t>(word(kClockWord) - origin);
  }

  /// A record may end in the spare rows, but none starts there.
  bool empty() const { return rows_.size() <= spare_rows_; }
  /// Once it is empty, these are the ones that it had no room for.
  std::uint32_t records_left() const { return records_left_; }
  std::size_t rows_left() const { return rows_.size(); }
  /// Of the head, or of the last record once the log is empty.
  std::int64_t clock() const { return clock_; }
  trace::SiteId site() const { return word(kTagWord) & kTagSiteMask; }
  bool guard_held() const { return (word(kTagWord) & kTagGuardFalse) == 0; }
  std::uint32_t barrier() const { return word(kTagWord) >> kTagBarrierShift & 15; }
  std::uint32_t space() const { return word(kTagWord) >> kTagSpaceShift & 3; }
  std::uint32_t word(std::uint32_t at) const {
    return rows_[at / kWordsPerRow][lane_][at % kWordsPerRow];
  }

  void pop(std::size_t rows) {
    const std::uint32_t before = word(kClockWord);
    rows_ = rows_.subspan(rows);
    if (records_left_ > 0) --records_left_;
    // The clock has 32 bits; the difference is right across a wrap.
    if (!empty()) clock_ += word(kClockWord) - before;
  }

 private:
  std::span<const Row> rows_;
  std::size_t spare_rows_ = 0;
  std::uint32_t records_left_ = 0;
  int lane_ = 0;
  std::int64_t clock_ = 0;
};

struct Warp {
  trace::PerLane<LaneLog> lanes;
  /// The line that each lane was last on, for code in a header's function.
  trace::PerLane<Line> lines{};
  std::uint16_t slot = 0;
  /// The lane whose head is earliest; -1 once all are empty.
  int leader = -1;

  void elect() {
    leader = -1;
    for (int lane = 0; lane < trace::kWarpSize; ++lane) {
      if (!lanes[lane].empty() && lanes[lane].clock() < clock()) leader = lane;
    }
  }
  std::int64_t clock() const { return leader < 0 ? kNever : lanes[leader].clock(); }
};

class BlockDecoder {
 public:
  BlockDecoder(const RawBlock& raw, const std::vector<trace::Site>& sites, trace::Dim3 shape,
               const AddressMap& addresses, std::optional<std::uint32_t> rank,
               const trace::Trace* objects)
      : raw_(raw),
        sites_(sites),
        addresses_(addresses),
        rank_(rank),
        objects_(objects),
        warps_(trace::warps_in(shape)) {
    log_ = {.launch = raw.launch, .block = raw.block, .sm = raw.summaries[0].sm};
    const std::uint32_t origin = raw.rows.empty() ? 0 : raw.rows[0][0][kClockWord];
    std::span<const Row> rows = raw.rows;
    for (std::size_t index = 0; index < warps_.size(); ++index) {
      Warp& warp = warps_[index];
      for (const int lane : Lanes{trace::lanes_in(shape, index)}) {
        warp.lanes[lane] = LaneLog(rows.first(raw.rows_of_lane(index, lane)), lane, origin,
                                   raw.capacity, summary(index, lane).records);
      }
      warp.slot = summary(index, 0).warp_slot;
      warp.elect();
      start_ = std::min(start_, warp.clock());
      rows = rows.subspan(raw.rows_of_warp(index, shape));
    }
  }

  DecodedBlock decode() && {
    for (;;) {
      const auto next = std::ranges::min_element(warps_, {}, &Warp::clock);
      if (next->leader < 0) break;
      take_event(*next, next - warps_.begin());
      next->elect();
    }
    for (const Warp& warp : warps_) {
      for (const LaneLog& lane : warp.lanes) log_.dropped += lane.records_left();
    }
    return {std::move(log_), strays_};
  }

 private:
  const ThreadSummary& summary(std::size_t warp, int lane) const {
    return raw_.summaries[warp * trace::kWarpSize + lane];
  }

  void take_event(Warp& warp, trace::WarpIndex index) {
    LaneLog& leader = warp.lanes[warp.leader];
    if (leader.site() >= sites_.size() || record_rows(sites_[leader.site()]) > leader.rows_left()) {
      ++strays_;
      return leader.pop(leader.rows_left());
    }
    const trace::Site& site = sites_[leader.site()];
    const std::uint32_t rows = record_rows(site);
    LaneMask present = 0;
    for (int lane = warp.leader; lane < trace::kWarpSize; ++lane) {
      const LaneLog& log = warp.lanes[lane];
      if (!log.empty() && log.rows_left() >= rows && log.clock() == leader.clock() &&
          log.site() == leader.site()) {
        present |= trace::lane_bit(lane);
      }
    }
    // Once one thread's log is full, the block's picture would have holes: it ends there.
    if (is_cut_) {
      log_.dropped += trace::lane_count(present);
    } else {
      add_event(warp, index, site, present);
    }
    for (const int lane : Lanes{present}) {
      warp.lanes[lane].pop(rows);
      is_cut_ = is_cut_ || (warp.lanes[lane].empty() && warp.lanes[lane].records_left() > 0);
    }
  }

  void add_event(Warp& warp, trace::WarpIndex index, const trace::Site& site, LaneMask present) {
    const LaneLog& leader = warp.lanes[warp.leader];
    LaneMask acting = 0;
    for (const int lane : Lanes{present}) {
      const LaneLog& log = warp.lanes[lane];
      if (log.guard_held() && log.space() != kLocalSpace) acting |= trace::lane_bit(lane);
      if (site.line != 0) warp.lines[lane] = site.line;
    }
    trace::WarpEvent event{.clock = static_cast<std::uint64_t>(leader.clock() - start_),
                           .site = leader.site(),
                           .line = warp.lines[warp.leader],
                           .mask = site.kind == SiteKind::kBranch ? present : acting,
                           .warp = index,
                           .slot = warp.slot};
    if (event.mask == 0) return;
    if (site.kind == SiteKind::kBranch) event.detail = acting;
    if (site.kind == SiteKind::kBarrierArrive || site.kind == SiteKind::kBarrierRelease) {
      event.detail = leader.barrier();
    }
    const bool uses_surface = site.is_access() && site.geometry != trace::Geometry::kNoTexture;
    if (uses_surface) {
      add_surface_addresses(warp, site, event);
      if (event.mask == 0) return;
    } else if (site.has_address()) {
      add_addresses(warp, event);
    }
    add_planes(warp, site, event,
               uses_surface         ? 1 + kCoordinateWords
               : site.has_address() ? kAddressWords
                                    : 0);
    for (const int lane : Lanes{site.kind == SiteKind::kFetch ? event.mask : 0}) {
      log_.planes[event.planes + trace::kTexturePlane][lane] = object_of(warp.lanes[lane], false);
    }
    log_.events.push_back(event);
  }

  trace::TextureId object_of(const LaneLog& log, bool is_surface) const {
    if (!objects_) return trace::kNone;
    return trace::find_texture(*objects_, log.word(kPayloadWord), objects_->launches[raw_.launch],
                               is_surface);
  }

  /// A lane that the surface ignores leaves the event.
  void add_surface_addresses(const Warp& warp, const trace::Site& site, trace::WarpEvent& event) {
    event.addresses = log_.addresses.size();
    auto& addresses = log_.addresses.emplace_back();
    for (const int lane : Lanes{event.mask}) {
      const LaneLog& log = warp.lanes[lane];
      const trace::TextureId id = object_of(log, true);
      if (id == trace::kNone) continue;
      trace::Coordinates given{};
      for (std::uint32_t nth = 0; nth < kCoordinateWords; ++nth) {
        given[nth] = log.word(kPayloadWord + 1 + nth);
      }
      if (const auto address = trace::find_surface_address(objects_->textures[id], site.geometry,
                                                           site.lookup, given, site.width)) {
        addresses[lane] = *address;
      } else {
        event.mask &= ~trace::lane_bit(lane);
      }
    }
  }

  std::int64_t place_in_cluster(std::int64_t address) const {
    const std::int64_t own = trace::without_cluster_rank(address);
    const std::int64_t rank = (address - own) / trace::kBytesPerRank;
    return !rank_ || rank == *rank_ || own < 0 ? own : own + peer_offset(rank);
  }

  void add_addresses(const Warp& warp, trace::WarpEvent& event) {
    event.addresses = log_.addresses.size();
    auto& addresses = log_.addresses.emplace_back();
    for (const int lane : Lanes{event.mask}) {
      const LaneLog& log = warp.lanes[lane];
      const auto space = static_cast<trace::Space>(log.space());
      auto raw = std::uint64_t{log.word(kPayloadWord + 1)} << 32 | log.word(kPayloadWord);
      if (space == trace::Space::kShared) raw = place_in_cluster(std::int64_t(raw));
      addresses[lane] = addresses_.find_nearest(space, raw);
    }
  }

  void add_planes(const Warp& warp, const trace::Site& site, trace::WarpEvent& event,
                  std::uint32_t words_before) {
    if (site.plane_count() > 0) event.planes = log_.planes.size();
    const std::uint32_t first = kPayloadWord + words_before;
    for (std::uint32_t at = first; at < first + site.plane_count(); ++at) {
      trace::Plane& plane = log_.planes.emplace_back();
      for (const int lane : Lanes{event.mask}) plane[lane] = warp.lanes[lane].word(at);
    }
  }

  const RawBlock& raw_;
  const std::vector<trace::Site>& sites_;
  const AddressMap& addresses_;
  std::optional<std::uint32_t> rank_;
  const trace::Trace* objects_;
  std::vector<Warp> warps_;
  trace::BlockLog log_;
  std::int64_t start_ = kNever;
  std::uint64_t strays_ = 0;
  bool is_cut_ = false;
};

}  // namespace

DecodedBlock decode_log(const RawBlock& raw, const std::vector<trace::Site>& sites,
                        trace::Dim3 shape, const AddressMap& addresses,
                        std::optional<std::uint32_t> rank, const trace::Trace* objects) {
  return BlockDecoder(raw, sites, shape, addresses, rank, objects).decode();
}

}  // namespace warpwatch::gpu
