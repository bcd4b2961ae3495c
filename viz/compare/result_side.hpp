// One run's half of a comparison of results: the array that was read, the read, the results, and
// when the reader and the writer came.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/result_difference.hpp"
#include "viz/views/barrier/model.hpp"
#include "viz/views/view.hpp"

namespace warpwatch::viz {

/// How a read stands to the write that it should see.
enum class ReadFate : std::uint8_t { kInTime, kEarly, kOverwritten, kDiffers, kAgrees };

struct ResultSide {
  ResultSide(const trace::Trace& run, analysis::LoggedAccess its_store,
             analysis::LoggedAccess its_read, std::optional<analysis::LoggedAccess> its_write);

  std::string value(const analysis::LoggedAccess& access) const;
  std::string name(const analysis::LoggedAccess& access) const;
  Role role() const;

  const trace::Trace& trace;
  analysis::LoggedAccess store, read;
  std::optional<analysis::LoggedAccess> write;
  BarrierModel model;
  /// Of the array that is read, if that is shared.
  std::optional<analysis::SharedHistory> array;
  ReadFate fate = ReadFate::kAgrees;
  /// What the reference run's read got; empty on that run's own side.
  std::string expected;
};

/// What both sides share.
struct ResultSheet {
  std::vector<analysis::ResultCell> cells;
  std::size_t chosen = 0;
  /// The cycles that the two time axes span.
  double cycles = 1;
};

/// `events` of the side's block are done.
void draw_result_side(const Canvas& canvas, Rect area, const ResultSide& side,
                      const ResultSheet& sheet, std::size_t events);

}  // namespace warpwatch::viz
