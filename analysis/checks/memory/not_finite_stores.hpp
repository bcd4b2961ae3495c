// Notices a NaN or an infinity that is stored to global memory. Whether that is worth a note
// depends on where it came from, which analysis/flow/not_finite.hpp finds out.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/checks/ledger.hpp"
#include "trace/trace.hpp"

namespace warpwatch::analysis {

class NotFiniteStores {
 public:
  explicit NotFiniteStores(const trace::Trace& trace) : trace_(trace) {}

  /// Takes any event.
  void check(const trace::BlockLog& log, const trace::WarpEvent& event, trace::EventIndex index,
             Ledger& ledger);

 private:
  /// The size of the floats that the event writes to global memory; 1 for anything else.
  std::uint8_t float_bytes(const trace::BlockLog& log, const trace::WarpEvent& event) const;

  const trace::Trace& trace_;
  /// By site, as its first event had it; 0 until then.
  std::vector<std::uint8_t> float_bytes_;
};

}  // namespace warpwatch::analysis
