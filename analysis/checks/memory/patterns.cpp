#include "analysis/checks/memory/patterns.hpp"

#include <algorithm>
#include <cstdlib>

#include "analysis/checks/memory/reach.hpp"
#include "analysis/names.hpp"
#include "base/rounding.hpp"
#include "trace/clusters.hpp"

namespace warpwatch::analysis {
namespace {

using trace::Address;
using trace::Cause;
using trace::Finding;
using trace::FindingKind;
using trace::LaneMask;
using trace::Lanes;
using trace::Space;

constexpr std::int64_t kLongestStep = 1 << 30;

/// An access that is merely offset, or that is a handful of scalars, is no lesson in coalescing.
bool is_wasteful(SectorCount sectors) {
  constexpr int kFewestSectors = 8;
  return sectors.actual >= kFewestSectors && sectors.actual >= 2 * sectors.best;
}

/// Whether a GPU's fault stopped these lanes at an access to memory that no region holds.
bool has_faulted(const trace::Trace& trace, const trace::BlockLog& log, trace::EventIndex at) {
  const bool is_doomed =
      !trace.outcome.device_fault.empty() && trace.launches[log.launch].spans.empty();
  if (!is_doomed || log.dropped > 0 || trace.launches[log.launch].cooperative) return false;
  const trace::WarpEvent& event = log.events[at];
  const auto goes_on = [&](const trace::WarpEvent& later) {
    return later.warp == event.warp && (later.mask & event.mask) != 0;
  };
  return std::none_of(log.events.begin() + at + 1, log.events.end(), goes_on) &&
         std::ranges::none_of(trace.kernels, &trace::Kernel::uses_heap);
}

/// The usual case, without a branch for each lane.
bool lie_evenly(std::span<const Address, 8> addresses, Address first, std::int64_t step) {
  const auto bits = [](Address address) { return std::bit_cast<std::uint64_t>(address); };
  std::uint64_t expected = bits(first), differences = 0;
  for (const Address address : addresses) {
    differences |= bits(address) ^ expected;
    expected += bits({0, step});
  }
  return differences == 0;
}

/// Format 1 kept the block's rank in such an address.
bool is_in_cluster(Address address) {
  return address.region() == trace::unmapped_region(Space::kShared) &&
         trace::without_cluster_rank(address.offset()) != address.offset();
}

int last_lane(LaneMask lanes) { return std::bit_width(lanes) - 1; }

// These two spare the usual accesses a count lane by lane.

bool lie_in_one_row_of_banks(const trace::Trace& trace, std::span<const Stride> strides) {
  std::uint64_t lowest = ~std::uint64_t{0}, highest = 0;
  for (const Stride& stride : strides) {
    if (stride.first.region() != strides[0].first.region()) return false;
    for (const Address end : {stride.first, stride.address(last_lane(stride.lanes))}) {
      lowest = std::min(lowest, trace.absolute(end) / kBankBytes);
      highest = std::max(highest, trace.absolute(end) / kBankBytes);
    }
  }
  return highest - lowest < kBanks;
}

/// Nothing unless each stride is one cell or a row of adjacent ones, and either repeats the one
/// before it or lies in later sectors.
std::optional<SectorCount> sectors_of_rows(const trace::Trace& trace,
                                           std::span<const Stride> strides, std::uint32_t width) {
  std::uint64_t sectors = 0, bytes = 0, next_sector = 0;
  std::pair<std::uint64_t, std::uint64_t> previous;
  for (const Stride& row : strides) {
    if (row.first.region() != strides[0].first.region() || (row.step != 0 && !is_row(row, width))) {
      return {};
    }
    const std::uint64_t start = trace.absolute(row.first);
    const std::uint64_t length =
        std::uint64_t{width} * (row.step == 0 ? 1 : trace::lane_count(row.lanes));
    if (std::exchange(previous, {start, length}) == std::pair(start, length)) continue;
    if (start / kSectorBytes < next_sector) return {};
    const std::uint64_t spanned =
        divide_up<std::uint64_t>(start % kSectorBytes + length, kSectorBytes);
    next_sector = start / kSectorBytes + spanned;
    sectors += spanned;
    bytes += length;
  }
  return SectorCount{static_cast<int>(sectors),
                     static_cast<int>(divide_up<std::uint64_t>(bytes, kSectorBytes))};
}

}  // namespace

void Patterns::start(const trace::BlockLog& piece) {
  log_ = &piece;
  patterns_.assign(piece.addresses.size(), {});
  strides_.clear();
}

void Patterns::split(const trace::WarpEvent& event, LaneMask lanes) {
  const trace::PerLane<Address>& addresses = log_->addresses[event.addresses];
  const int width = trace_.site(event).width;
  while (lanes != 0) {
    const int first = trace::first_lane(lanes);
    Stride stride{addresses[first]};
    if (const LaneMask rest = lanes & (lanes - 1)) {
      const int second = trace::first_lane(rest);
      const std::int64_t distance = addresses[second].offset() - stride.first.offset();
      if (std::abs(distance) < kLongestStep) {
        stride.step = static_cast<std::int32_t>(distance) / (second - first);
        if (stride.step % width != 0) stride.step = 0;
      }
    }
    while (lanes != 0) {
      const int lane = trace::first_lane(lanes);
      const Address expected(stride.first.region(),
                             stride.first.offset() + std::int64_t{lane - first} * stride.step);
      if (addresses[lane] != expected) break;
      const bool takes_eight =
          lane % 8 == 0 && (lanes >> lane & 0xff) == 0xff &&
          lie_evenly(std::span(addresses).subspan(lane).first<8>(), expected, stride.step);
      stride.lanes |= (takes_eight ? 0xffU : 1U) << lane;
      lanes &= ~stride.lanes;
    }
    if (std::has_single_bit(stride.lanes)) stride.step = 0;
    strides_.push_back(stride);
  }
}

bool Patterns::is_inside(Address address, std::uint32_t width) const {
  return is_in_reach(trace_, log_->launch, address, width);
}

bool Patterns::is_sound(const Stride& stride, std::uint32_t width) const {
  return trace_.absolute(stride.first) % width == 0 && is_inside(stride.first, width) &&
         (stride.step == 0 || is_inside(stride.address(last_lane(stride.lanes)), width));
}

Pattern Patterns::work_out(const trace::Site& site, const trace::WarpEvent& event) {
  Pattern pattern{.mask = event.mask,
                  .width = site.width,
                  .is_load = site.kind == trace::SiteKind::kLoad,
                  .first_stride = static_cast<std::uint32_t>(strides_.size())};
  split(event, event.mask);
  count_costs(pattern, event);
  if (!std::all_of(strides_.begin() + pattern.first_stride, strides_.end(),
                   [&](const Stride& stride) { return is_sound(stride, site.width); })) {
    for (const int lane : Lanes{event.mask}) {
      const Address address = log_->address(event, lane);
      if (!is_inside(address, site.width)) {
        pattern.outside |= trace::lane_bit(lane);
      } else if (trace_.absolute(address) % site.width != 0) {
        pattern.misaligned |= trace::lane_bit(lane);
      }
    }
    strides_.resize(pattern.first_stride);
    split(event, event.mask & ~pattern.outside & ~pattern.misaligned);
  }
  pattern.strides = strides_.size() - pattern.first_stride;
  pattern.is_remarkable = (pattern.outside | pattern.misaligned) != 0 ||
                          pattern.passes.actual > pattern.passes.best ||
                          is_wasteful(pattern.sectors);
  return pattern;
}

void Patterns::count_costs(Pattern& pattern, const trace::WarpEvent& event) const {
  const auto strides = std::span(strides_).subspan(pattern.first_stride);
  const auto goes_to = [&](Space space) {
    return std::ranges::any_of(
        strides, [&](const Stride& stride) { return trace_.region(stride.first).space == space; });
  };
  if (goes_to(Space::kShared)) {
    pattern.passes = pattern.width <= kBankBytes && lie_in_one_row_of_banks(trace_, strides)
                         ? PassCount{1, 1}
                         : count_passes(warp_access(trace_, *log_, event, Space::kShared));
  }
  if (!goes_to(Space::kGlobal)) return;
  const std::optional<SectorCount> of_rows = sectors_of_rows(trace_, strides, pattern.width);
  pattern.sectors =
      of_rows ? *of_rows : count_sectors(warp_access(trace_, *log_, event, Space::kGlobal));
}

trace::Witness Patterns::witness(const BlockState& block, const trace::WarpEvent& event,
                                 LaneMask lanes) const {
  using enum trace::Action;
  const trace::Site& site = trace_.site(event);
  const bool is_store =
      site.kind == trace::SiteKind::kStore || site.kind == trace::SiteKind::kBulkWrite;
  const bool is_load =
      site.kind == trace::SiteKind::kLoad || site.kind == trace::SiteKind::kBulkRead;
  trace::Witness witness = block.witness(event, lanes,
                                         is_load    ? kRead
                                         : is_store ? kWrite
                                                    : kAtomic);
  witness.address = log_->address(event, trace::first_lane(lanes));
  witness.width = std::max<std::uint32_t>(site.width, 1);
  return witness;
}

void Patterns::remark(BlockState& block, const Pattern& pattern,
                      const trace::WarpEvent& event) const {
  report_outside(block, pattern.outside, event);
  if (pattern.misaligned != 0) {
    block.ledger.add(
        {FindingKind::kMisaligned, Cause::kPlain, event.line},
        {static_cast<std::uint64_t>(trace::lane_count(pattern.misaligned))},
        [&](Finding& finding) { finding.witnesses = {witness(block, event, pattern.misaligned)}; });
  }
  // Atomics queue by other rules, and the cost of a faulty access is beside the point.
  const trace::Site& site = trace_.site(event);
  if (site.kind == trace::SiteKind::kAtomic || pattern.outside != 0 || site.in_library ||
      site.geometry != trace::Geometry::kNoTexture) {
    return;
  }
  if (pattern.passes.actual > pattern.passes.best) {
    report_bank_conflict(block, pattern.passes, event);
  }
  if (is_wasteful(pattern.sectors)) {
    const Amount amount{1, static_cast<std::uint64_t>(pattern.sectors.actual),
                        static_cast<std::uint64_t>(pattern.sectors.best)};
    block.ledger.add({FindingKind::kUncoalesced, Cause::kPlain, event.line}, amount,
                     [&](Finding& finding) {
                       finding.witnesses = {witness(block, event, event.mask),
                                            witness(block, event, event.mask & (event.mask - 1))};
                     });
  }
}

bool Patterns::check_range(BlockState& block, const trace::WarpEvent& event, const Stride& place,
                           std::uint32_t bytes, trace::Action action) const {
  const trace::Region& region = trace_.region(place.first);
  if (region.original != trace::kNone && trace_.site(event).is_bulk()) {
    // Its landing is told to an mbarrier of that other block's.
    block.ledger.add(trace::Gap{trace::GapKind::kInstruction, event.line, "cp.async.bulk"});
    block.cut = true;
    return false;
  }
  if (bytes == 0 || is_inside(place.first, bytes)) return true;
  if (!is_inside(place.first, 1)) {
    report_outside(block, place.lanes, event);
    return false;
  }
  trace::Witness witness = block.witness(event, place.lanes, action);
  witness.address = {place.first.region(), static_cast<std::int64_t>(trace_.region_bytes(
                                               place.first.region(), log_->launch))};
  witness.width = 1;
  block.ledger.add(Finding{.kind = FindingKind::kOutOfBounds, .witnesses = {witness}});
  return false;
}

void Patterns::report_outside(BlockState& block, LaneMask lanes,
                              const trace::WarpEvent& event) const {
  for (const int lane : Lanes{lanes}) {
    const Address address = log_->address(event, lane);
    const trace::Region& region = trace_.region(address);
    const bool is_wild = address.region() == trace::unmapped_region(Space::kGlobal);
    // Unless it faulted, the GPU had memory there: the driver's own, the device's heap, or that of
    // another block of a cluster.
    if (trace_.device().kind == trace::DeviceKind::kGpu &&
        (is_wild ? !has_faulted(trace_, *log_, block.now) : is_in_cluster(address))) {
      // A grid's barrier keeps its counter in the driver's memory, and no store writes that.
      if (!is_wild || !trace_.launches[log_->launch].cooperative ||
          trace_.site(event).kind == trace::SiteKind::kStore) {
        block.ledger.add(trace::Gap{trace::GapKind::kUnknownMemory, event.line});
      }
      continue;
    }
    const trace::Launch& launch = trace_.launches[log_->launch];
    const Cause cause = is_wild                              ? Cause::kNotDeviceMemory
                        : is_freed(launch, region)           ? Cause::kFreed
                        : is_on_other_device(launch, region) ? Cause::kOtherDevice
                                                             : Cause::kPlain;
    block.ledger.add({FindingKind::kOutOfBounds, cause, event.line}, {}, [&](Finding& finding) {
      finding.witnesses = {witness(block, event, trace::lane_bit(lane))};
      if (cause == Cause::kFreed || cause == Cause::kOtherDevice) {
        finding.witnesses.push_back(
            {.blamed = false,
             .call = cause == Cause::kFreed ? region.freed_by : region.allocated_by});
      }
    });
  }
}

void Patterns::report_bank_conflict(BlockState& block, PassCount passes,
                                    const trace::WarpEvent& event) const {
  const Amount amount{1, static_cast<std::uint64_t>(passes.actual),
                      static_cast<std::uint64_t>(passes.best)};
  block.ledger.add({FindingKind::kBankConflict, Cause::kPlain, event.line}, amount,
                   [&](Finding& finding) {
                     const auto [first, second] =
                         first_conflict(warp_access(trace_, *log_, event, Space::kShared));
                     finding.witnesses = {witness(block, event, trace::lane_bit(first)),
                                          witness(block, event, trace::lane_bit(second))};
                     finding.detail = static_cast<std::uint32_t>(trace_.site(event).matrix.role);
                   });
}

}  // namespace warpwatch::analysis
