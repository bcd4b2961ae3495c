#include "analysis/checks/memory/not_finite_stores.hpp"

#include "analysis/flow/cell_names.hpp"

namespace warpwatch::analysis {

std::uint8_t float_bytes(const trace::Trace& trace, trace::LaunchId launch, const trace::Site& site,
                         trace::Address address) {
  if (trace.region(address).space != trace::Space::kGlobal) return 1;
  const TypedCell cell = scalar_holding(trace, launch, address, site.width);
  const trace::Scalar scalar = cell.scalar == trace::Scalar::kBytes ? site.scalar : cell.scalar;
  return scalar == trace::Scalar::kFloat && cell.bytes <= site.width ? cell.bytes : 1;
}

void NotFiniteStores::check(const trace::BlockLog& log, const trace::WarpEvent& event,
                            trace::EventIndex index, Ledger& ledger) {
  const trace::Site& site = trace_.site(event);
  if (site.kind != trace::SiteKind::kStore && site.kind != trace::SiteKind::kAtomic) return;
  if (event.site >= known_.size()) known_.resize(event.site + 1);
  Known& known = known_[event.site];
  const trace::Address first = log.address(event, trace::first_lane(event.mask));
  if (known.launch != log.launch || known.region != first.region()) {
    known = {log.launch, first.region(), float_bytes(trace_, log.launch, site, first)};
  }
  const std::uint32_t bytes = known.float_bytes;
  const std::uint32_t planes =
      event.planes + (site.kind == trace::SiteKind::kAtomic ? site.value_words() : 0);
  for (std::uint32_t at = 0; bytes > 1 && at + bytes <= site.width; at += bytes) {
    const FloatPlace place(at, bytes);
    const trace::Plane& top = log.planes[planes + place.top_word];
    for (const int lane : trace::Lanes{place.not_finite(top) & event.mask}) {
      const std::uint32_t word = top[lane] << place.shift & (bytes == 2 ? 0xffff0000 : ~0U);
      const std::uint32_t exponent = place.exponent;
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
