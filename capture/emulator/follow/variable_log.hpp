// Writes down the lines that one warp's lanes visit, and what becomes of their variables.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "capture/emulator/follow/warp_shadows.hpp"
#include "capture/emulator/follow/watch.hpp"
#include "capture/emulator/machine/warp.hpp"
#include "capture/ptx/source_variables.hpp"
#include "trace/flow.hpp"

namespace warpwatch::emulator {

/// A kernel's variables, with the places that decoding gave them.
struct PlacedVariables : ptx::SourceVariables {
  /// For each function: its registers' slots, and the line that each instruction visits, if any.
  std::vector<std::vector<Slot>> slots;
  std::vector<std::vector<Line>> lines;
  /// Of each parameter, in its function's frame or else among the kernel's arguments.
  std::map<ptx::Index, std::uint32_t> parameter_offsets;
};

class VariableLog {
 public:
  VariableLog(Warp& warp, WarpShadows& shadows, const PlacedVariables& known,
              trace::WarpMarks& marks, std::vector<Plane>& planes, std::size_t most_marks)
      : warp_(warp),
        shadows_(shadows),
        known_(known),
        marks_(marks),
        planes_(planes),
        most_marks_(most_marks) {}

  void before(const Watch& watch);
  void after(const Watch& watch);

 private:
  /// Where a lane stands in one call of a function of the user's.
  struct Position {
    Line line = 0;
    std::uint32_t scope = kNone;
    /// The instruction with which its visit of the line began, and the latest that it ran.
    ptx::Index first = 0, latest = 0;
  };

  void mark(trace::MarkKind kind, LaneMask lanes, std::uint32_t id, const Plane* values = nullptr);
  void visit_line(const Watch& watch);
  void visit_scope(const Watch& watch, std::uint32_t scope);
  bool is_within(std::uint32_t inner, std::uint32_t outer) const;
  void bind(const Watch& watch, const ptx::Binding& binding, LaneMask lanes);
  void note_stores(const Watch& watch);

  Warp& warp_;
  WarpShadows& shadows_;
  const PlacedVariables& known_;
  trace::WarpMarks& marks_;
  std::vector<Plane>& planes_;
  std::size_t most_marks_;
  /// The innermost call is last.
  trace::PerLane<std::vector<Position>> positions_;
  /// The latest mark for each word, since most of a variable's copies between registers repeat it.
  std::map<std::uint32_t, std::size_t> latest_marks_;
};

}  // namespace warpwatch::emulator
