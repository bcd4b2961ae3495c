#include "analysis/checks/races/block_accesses.hpp"

#include <algorithm>

#include "analysis/checks/races/roles.hpp"
#include "analysis/names.hpp"
#include "trace/ptx/module.hpp"

namespace warpwatch::analysis {
namespace {

using trace::kNone;
using trace::Lanes;
using trace::Space;

/// Keeps one block's share of memory to a few hundred megabytes.
constexpr std::size_t kMostAccessesPerBlock = 1 << 22;

bool any_conflict(std::uint32_t roles) {
  for (const int a : Lanes{roles}) {
    for (const int b : Lanes{roles}) {
      if (conflict(static_cast<AccessRole>(a), static_cast<AccessRole>(b), true)) return true;
    }
  }
  return false;
}

StridedAccess access_of(const Stride& stride, const trace::WarpEvent& event,
                        trace::EventIndex index, std::uint8_t width, AccessRole role) {
  return {stride, index, event.line, 0, event.warp, width, role};
}

}  // namespace

void BlockAccesses::start_block(trace::SiteId entry) {
  if (roles_.size() != trace_.sites.size()) roles_ = find_roles(trace_.sites);
  if (entry != entry_) kernel_uses_signals_ = uses_signals(trace_.sites, roles_, entry);
  entry_ = entry;
  block_.is_in_cluster = trace_.launches[block_.name.launch].cluster.count() > 1;
  block_.uses_signals = kernel_uses_signals_ || block_.is_in_cluster;
  peeks_.clear();
  element_bytes_.clear();
  shared_reads_.reset();
  just_fenced_ = {};
  first_global_access_ = 0;
  if (block_.uses_signals) latest_sync_.assign(block_.shape.count(), kNone);
}

void BlockAccesses::start_piece(const trace::BlockLog& piece) {
  log_ = &piece;
  piece_start_ = block_.now;
  patterns_.start(piece);
}

void BlockAccesses::fence(const trace::Site& site, const trace::WarpEvent& event) {
  block_.order.add_fence({block_.now, event.mask, event.warp}, site.scope);
  just_fenced_[event.warp] |= event.mask;
}

AccessRole BlockAccesses::role_of(const trace::Site& site, const trace::WarpEvent& event) {
  const AccessRole role = roles_[event.site];
  trace::LaneMask& fenced = just_fenced_[event.warp];
  if ((fenced & event.mask) == 0) return role;
  const bool signals =
      is_store(role) && site.copy == trace::Copy::kNotAsync && (event.mask & ~fenced) == 0;
  // Several flags may follow one fence; but a load after it opens a critical section.
  if (!signals || site.order == trace::Order::kWeak) {
    if (trace_.region(log_->address(event, trace::first_lane(event.mask))).space ==
            Space::kGlobal ||
        role != AccessRole::kRead) {
      fenced &= ~event.mask;
    }
  }
  return signals && !is_of_block(role) ? AccessRole::kSignal : role;
}

bool BlockAccesses::has_room(const trace::WarpEvent& event) {
  const std::size_t held = block_.global_accesses.size() + shared_accesses_.size() +
                           block_.sync_accesses.size() + block_.contended_shared_accesses.size();
  if (held > kMostAccessesPerBlock && !block_.cut) {
    block_.ledger.add(trace::Gap{trace::GapKind::kTooLarge, event.line});
    block_.cut = true;
  }
  return !block_.cut;
}

void BlockAccesses::access(const trace::Site& site, const trace::WarpEvent& event) {
  Pattern& pattern = patterns_.check(block_, site, event);
  const AccessRole role = role_of(site, event);
  if (role == AccessRole::kRead && pattern.known_written) {
    noted_loads_.push_back({block_.now, pattern.first_stride, pattern.strides});
    return;
  }
  if (!has_room(event)) return;
  if (is_atomic(role)) note_stale_peek(site, event);
  if (role == AccessRole::kPeek && !site.in_library) {
    peeks_.resize(kMostWarps);
    peeks_[event.warp] = {block_.now, event.line, event.mask, log_->addresses[event.addresses],
                          log_->planes[event.planes]};
  }
  if (is_atomic(role) && site.atomic == trace::AtomicOp::kCompareAndSwap) {
    turn_read_into_peek(event);
  }
  if (pattern.outside != 0 || !add_as_narrower(site, event, role)) {
    add_accesses(pattern, event, role);
  }
  if (block_.uses_signals && (site.order != trace::Order::kWeak || role == AccessRole::kSignal)) {
    add_sync_accesses(event, role);
  }
}

void BlockAccesses::add_accesses(Pattern& pattern, const trace::WarpEvent& event, AccessRole role) {
  const trace::Site& site = trace_.site(event);
  pattern.known_written = true;
  for (std::uint32_t i = 0; i < pattern.strides; ++i) {
    StridedAccess access =
        access_of(patterns_.stride(pattern.first_stride + i), event, block_.now, site.width, role);
    const Space space = trace_.region(access.first).space;
    pattern.known_written &= space == Space::kShared;
    if (space == Space::kConstant) continue;
    access.values = block_.values.size();
    if (is_store(role)) add_values(access, event);
    access.in_library = site.in_library;
    pattern.known_written &= add(access);
  }
}

/// Gives whether its bytes are the block's own, and known to be written.
bool BlockAccesses::add(const StridedAccess& access) {
  // Its hand-offs lean on shuffles, which the memory model does not count.
  if (trace_.region(access.first).symbol == ptx::kGroupScratch) return false;

  const bool is_shared = trace_.region(access.first).space == Space::kShared;
  if (is_shared && block_.is_in_cluster) {
    block_.contended_shared_accesses.push_back(access);
    return false;
  }
  see(access.first.region(), access.role);
  (is_shared ? shared_accesses_ : block_.global_accesses).push_back(access);
  return is_shared && shared_reads_.access(block_, access);
}

/// For what is no load or store of a value, in pieces as wide as those.
void BlockAccesses::add_unknown_bytes(const trace::WarpEvent& event, Stride place,
                                      std::uint32_t bytes, AccessRole role) {
  constexpr std::uint32_t kWidest = 16;
  if (!has_room(event) || !patterns_.check_range(block_, event, place, bytes, action_of(role))) {
    return;
  }
  for (std::uint32_t done = 0; done < bytes; done += kWidest) {
    StridedAccess access =
        access_of(place, event, block_.now, std::min(bytes - done, kWidest), role);
    access.first = {place.first.region(), place.first.offset() + done};
    access.values = block_.values.size();
    // No two such values may pass for the same.
    for (int count = is_store(role) ? trace::lane_count(place.lanes) : 0; count > 0; --count) {
      block_.values.push_back(~(block_.values.size() + (block_.name.block << 22)));
    }
    add(access);
  }
}

void BlockAccesses::fetch(const trace::WarpEvent& event) {
  if (!has_room(event)) return;
  const std::size_t added = fetches_.fetch(block_, *log_, event);
  for (const StridedAccess& access : std::span(block_.global_accesses).last(added)) {
    see(access.first.region(), access.role);
  }
}

void BlockAccesses::bulk_copy(const trace::Site& site, const trace::WarpEvent& event) {
  const AccessRole role =
      site.kind == trace::SiteKind::kBulkRead ? AccessRole::kRead : AccessRole::kWrite;
  for (const int lane : Lanes{event.mask}) {
    add_unknown_bytes(event, {log_->address(event, lane), 0, trace::lane_bit(lane)},
                      log_->bulk_bytes(event, lane), role);
  }
}

void BlockAccesses::use_mbarrier(const trace::Site& site, const trace::WarpEvent& event) {
  constexpr std::uint32_t kMbarrierBytes = 8;
  const AccessRole role = site.kind == trace::SiteKind::kPhaseInit   ? AccessRole::kWrite
                          : site.kind == trace::SiteKind::kPhaseWait ? AccessRole::kPoll
                                                                     : AccessRole::kAtomic;
  for (trace::LaneMask rest = event.mask; rest != 0;) {
    Stride place{log_->address(event, trace::first_lane(rest))};
    for (const int lane : Lanes{rest}) {
      if (log_->address(event, lane) == place.first) place.lanes |= trace::lane_bit(lane);
    }
    rest &= ~place.lanes;
    add_unknown_bytes(event, place, kMbarrierBytes, role);
  }
}

/// An atomic on one or two bytes is a loop that reads and swaps their whole word. It touches only
/// the elements that it changes. Gives whether this is such an access.
bool BlockAccesses::add_as_narrower(const trace::Site& site, const trace::WarpEvent& event,
                                    AccessRole role) {
  const bool swaps = is_atomic(role) && site.atomic == trace::AtomicOp::kCompareAndSwap;
  if (site.width != 4 || !site.in_library || (!swaps && !(is_load(role) && synchronises(role)))) {
    return false;
  }
  const trace::Address first = log_->address(event, trace::first_lane(event.mask));
  const auto [known, is_new] = element_bytes_.try_emplace(first.region());
  if (is_new) known->second = array_at(trace_, block_.name.launch, first, site.width).element.bytes;
  const std::uint32_t bytes = known->second;
  if (bytes != 1 && bytes != 2) return false;
  for (const int lane : Lanes{swaps ? event.mask : 0}) {
    const std::uint64_t changed =
        log_->value(site, event, lane) ^ log_->new_value(site, event, lane);
    const trace::Address word = log_->address(event, lane);
    for (std::uint32_t at = 0; at < site.width; at += bytes) {
      if ((changed >> 8 * at) % (1U << 8 * bytes) == 0) continue;
      add_unknown_bytes(event, {{word.region(), word.offset() + at}, 0, trace::lane_bit(lane)},
                        bytes, role);
    }
  }
  return true;
}

/// An atomic that finds another value than the plain read before it shows that the read raced.
void BlockAccesses::note_stale_peek(const trace::Site& site, const trace::WarpEvent& event) {
  if (peeks_.empty()) return;
  Peek& peek = peeks_[event.warp];
  for (const int lane : Lanes{std::exchange(peek.lanes, peek.lanes & ~event.mask) & event.mask}) {
    const trace::Address address = log_->address(event, lane);
    if (address != peek.addresses[lane] || log_->planes[event.planes][lane] == peek.values[lane]) {
      continue;
    }
    StridedAccess access = access_of({address, 0, trace::lane_bit(lane)}, event, block_.now,
                                     site.width, AccessRole::kAtomic);
    const trace::Witness atomic = witness_of(block_.name, access, lane);
    access.event = peek.event;
    access.line = peek.line;
    access.role = AccessRole::kPeek;
    return block_.ledger.add(
        trace::Finding{.kind = trace::FindingKind::kToleratedRace,
                       .cause = trace::Cause::kPeek,
                       .witnesses = {witness_of(block_.name, access, lane), atomic}});
  }
}

void BlockAccesses::add_values(const StridedAccess& access, const trace::WarpEvent& event) {
  const std::uint32_t used_bits = access.width < 4 ? (1U << 8 * access.width) - 1 : ~0U;
  if (access.lanes == trace::kAllLanes && access.width == 4) {
    const trace::Plane& plane = log_->planes[event.planes];
    block_.values.insert(block_.values.end(), plane.begin(), plane.end());
    return;
  }
  block_.values.resize(access.values + trace::lane_count(access.lanes));
  for (std::uint32_t word = 0; 4 * word < access.width; ++word) {
    const trace::Plane& plane = log_->planes[event.planes + word];
    std::uint32_t* value = &block_.values[access.values];
    for (const int lane : Lanes{access.lanes}) {
      *value = fold_word(*value, plane[lane] & used_bits);
      ++value;
    }
  }
}

void BlockAccesses::add_sync_accesses(const trace::WarpEvent& event, AccessRole role) {
  const trace::Site& site = trace_.site(event);
  std::vector<SyncAccess>& accesses = block_.sync_accesses;
  for (const int lane : Lanes{event.mask}) {
    SyncAccess access{.address = log_->address(event, lane),
                      .point = {static_cast<std::uint32_t>(event.warp * 32 + lane), block_.now},
                      .found = log_->value(site, event, lane),
                      .number = site.order == trace::Order::kWeak ? 0 : event.detail,
                      .role = role,
                      .releases = site.order >= trace::Order::kRelease,
                      .acquires = site.order == trace::Order::kAcquire ||
                                  site.order == trace::Order::kAcquireRelease,
                      .is_atomic_instruction = site.order > trace::Order::kVolatile,
                      .in_library = site.in_library};
    access.left = is_atomic(role) ? log_->new_value(site, event, lane) : access.found;
    access.writes = is_store(role) || access.left != access.found;
    access.takes = is_atomic(role) && site.atomic >= trace::AtomicOp::kExchange && access.writes &&
                   access.found == 0;
    // A spinning thread learns nothing until the value changes.
    std::uint32_t& latest = latest_sync_[access.point.thread];
    if (!access.writes && latest != kNone && !accesses[latest].writes &&
        accesses[latest].address == access.address && accesses[latest].found == access.found) {
      continue;
    }
    latest = accesses.size();
    accesses.push_back(access);
  }
}

/// Unoptimised code calls its atomics, so only the run shows which load comes before one.
void BlockAccesses::turn_read_into_peek(const trace::WarpEvent& event) {
  constexpr std::size_t kLookBack = 256;
  const int lane = trace::first_lane(event.mask);
  const trace::Address address = log_->address(event, lane);
  const bool is_shared = trace_.region(address).space == Space::kShared;
  if (is_shared) expand_noted_loads(kNone);
  std::vector<StridedAccess>& accesses = !is_shared             ? block_.global_accesses
                                         : block_.is_in_cluster ? block_.contended_shared_accesses
                                                                : shared_accesses_;
  trace::EventIndex previous = kNone;
  for (StridedAccess& access : std::span(accesses).last(std::min(accesses.size(), kLookBack))) {
    if (access.warp != event.warp || !trace::has_lane(access.lanes, lane)) continue;
    previous =
        access.role == AccessRole::kRead && access.address(lane) == address ? access.event : kNone;
  }
  if (previous == kNone) return;
  for (StridedAccess& access : std::span(accesses).last(std::min(accesses.size(), 2 * kLookBack))) {
    if (access.event == previous) access.role = AccessRole::kPeek;
  }
}

void BlockAccesses::see(trace::RegionId region, AccessRole role) {
  auto seen = std::ranges::find(seen_, region, &RolesSeen::region);
  if (seen == seen_.end()) seen = seen_.insert(seen, {region});
  seen->roles |= 1U << static_cast<int>(role);
}

/// For one region, or for all with kNone; then they are no longer just noted.
void BlockAccesses::expand_noted_loads(trace::RegionId only) {
  for (const NotedLoad& load : noted_loads_) {
    const trace::WarpEvent& event = log_->events[load.event - piece_start_];
    for (std::uint32_t i = 0; i < load.strides; ++i) {
      const Stride& stride = patterns_.stride(load.first_stride + i);
      if (only != kNone && stride.first.region() != only) continue;
      shared_accesses_.push_back(
          access_of(stride, event, load.event, trace_.site(event).width, AccessRole::kRead));
      see(stride.first.region(), AccessRole::kRead);
    }
  }
  if (only == kNone) noted_loads_.clear();
}

void BlockAccesses::end_piece() { expand_noted_loads(kNone); }

void BlockAccesses::end_interval() {
  constexpr std::uint32_t kLoadRoles = (1U << static_cast<int>(AccessRole::kWrite)) - 1;
  for (std::size_t i = 0; i < seen_.size() && block_.shape.count() > 1; ++i) {
    const trace::RegionId region = seen_[i].region;
    if ((seen_[i].roles & ~kLoadRoles) == 0) continue;
    if (trace_.regions[region].space == Space::kShared) expand_noted_loads(region);
    if (any_conflict(seen_[i].roles)) check_region(region);
  }
  noted_loads_.clear();
  shared_accesses_.clear();
  seen_.clear();
  first_global_access_ = block_.global_accesses.size();
}

void BlockAccesses::check_region(trace::RegionId region) {
  const bool is_shared = trace_.regions[region].space == Space::kShared;
  placed_.clear();
  for (const StridedAccess& access :
       is_shared ? shared_accesses_
                 : std::span(block_.global_accesses).subspan(first_global_access_)) {
    if (access.first.region() == region) placed_.push_back({&access, &block_});
  }
  if (!races_.may_race(placed_)) return;
  std::ranges::stable_sort(placed_, {},
                           [](const PlacedAccess& placed) { return placed.access->event; });

  const OrderTest order = [&](const AccessLane& earlier, const AccessLane& later) {
    return block_.order.before(earlier.point(), later.point()) ? Ordering::kOrdered
                                                               : Ordering::kUnordered;
  };
  Ledger suspicions;
  races_.find(placed_,
              is_shared ? trace::FindingKind::kSharedRace : trace::FindingKind::kGlobalRace, order,
              block_.uses_signals ? suspicions : block_.ledger);
  if (suspicions.tally().findings.empty()) return;
  if (!is_shared) {
    block_.contended_global_regions.push_back(region);
    return;
  }
  for (const PlacedAccess& placed : placed_) {
    block_.contended_shared_accesses.push_back(*placed.access);
  }
}

}  // namespace warpwatch::analysis
