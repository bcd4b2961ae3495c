#include "analysis/checks/memory/not_finite_stores.hpp"

#include "analysis/flow/cell_names.hpp"

namespace warpwatch::analysis {

std::uint8_t NotFiniteStores::float_bytes(const trace::BlockLog& log,
                                          const trace::WarpEvent& event) const {
  const trace::Site& site = trace_.site(event);
  const trace::Address address = log.address(event, trace::first_lane(event.mask));
  if (trace_.region(address).space != trace::Space::kGlobal) return 1;
  const TypedCell cell = scalar_holding(trace_, log.launch, address, site.width);
  const trace::Scalar scalar = cell.scalar == trace::Scalar::kBytes ? site.scalar : cell.scalar;
  return scalar == trace::Scalar::kFloat && cell.bytes <= site.width ? cell.bytes : 1;
}

void NotFiniteStores::check(const trace::BlockLog& log, const trace::WarpEvent& event,
                            trace::EventIndex index, Ledger& ledger) {
  const trace::Site& site = trace_.site(event);
  if (site.kind != trace::SiteKind::kStore && site.kind != trace::SiteKind::kAtomic) return;
  if (event.site >= float_bytes_.size()) float_bytes_.resize(event.site + 1);
  if (float_bytes_[event.site] == 0) float_bytes_[event.site] = float_bytes(log, event);
  const std::uint32_t bytes = float_bytes_[event.site];
  const std::uint32_t planes =
      event.planes + (site.kind == trace::SiteKind::kAtomic ? site.value_words() : 0);
  for (std::uint32_t at = 0; bytes > 1 && at + bytes <= site.width; at += bytes) {
    // The sign and the exponent, moved to the top of a word.
    const trace::Plane& top = log.planes[planes + (at + bytes - 1) / 4];
    const std::uint32_t shift = bytes == 2 && at % 4 == 0 ? 16 : 0;
    const std::uint32_t exponent = bytes == 8 ? 0x7ff00000 : bytes == 4 ? 0x7f800000 : 0x7c000000;
    std::uint32_t any = 0;
    for (const std::uint32_t word : top) any |= (word << shift & exponent) == exponent ? 1 : 0;
    for (const int lane : trace::Lanes{any != 0 ? event.mask : 0}) {
      const std::uint32_t word = top[lane] << shift & (bytes == 2 ? 0xffff0000 : ~0U);
      if ((word & exponent) != exponent) continue;
      using enum trace::Cause;
      const trace::Cause cause = word == exponent             ? kStoredInfinity
                                 : word << 1 == exponent << 1 ? kStoredMinusInfinity
                                                              : kStoredNan;
      ledger.add({trace::FindingKind::kFirstNan, cause, event.line}, {},
                 [&](trace::Finding& finding) {
                   finding.witnesses = {
                       {.action = trace::Action::kWrite,
                        .line = event.line,
                        .launch = log.launch,
                        .block = log.block,
                        .thread = static_cast<std::uint32_t>(event.warp * trace::kWarpSize + lane),
                        .event = index,
                        .address = log.address(event, lane),
                        .width = site.width}};
                 });
    }
  }
}

}  // namespace warpwatch::analysis
