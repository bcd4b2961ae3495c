// Follows the values in one warp's registers and stacks, an instruction at a time.
//
// A value flows into what is computed from it. One that only picks an address, a branch or a side
// of `?:` does not. A function of the maths library is taken whole: its result comes from all of
// its arguments, whatever tables and special cases it has inside.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "capture/emulator/follow/value_graph.hpp"
#include "capture/emulator/follow/watch.hpp"
#include "capture/emulator/machine/warp.hpp"

namespace warpwatch::emulator {

struct MathsFunction {
  /// Empty for any other function.
  std::string name;
  std::vector<ptx::Type> parameters;
  ptx::Type result = ptx::Type::kB32;
};

/// Of a function with no debug information: its name is set if it only does arithmetic on floats.
MathsFunction as_maths_function(const ptx::Function& function);

class WarpShadows {
 public:
  /// `maths` is parallel to the module's functions. `marks` are the warp's own.
  WarpShadows(Warp& warp, ValueGraph& graph, const std::vector<MathsFunction>& maths,
              const std::vector<trace::Mark>& marks)
      : warp_(warp), graph_(graph), maths_(maths), marks_(marks) {}

  void enter_function();
  void before(const Watch& watch, Line line);
  void after(const Watch& watch);

  /// The running lanes in which a register has been given a value.
  LaneMask lanes_set(Slot slot);
  /// Where the lanes of the latest access went.
  const trace::PerLane<std::uint64_t>& addresses() const { return addresses_; }

 private:
  using Shadows = trace::PerLane<Shadow>;

  Shadows& of(Slot slot);
  Shadow at(Slot slot, int lane);
  Shadow read_stack(std::uint64_t offset, std::uint32_t bytes, int lane);
  void write_stack(std::uint64_t offset, std::uint32_t bytes, int lane, Shadow shadow);
  void copy_stack(std::uint32_t to_base, std::span<const StackRange> to, std::uint32_t from_base,
                  std::span<const StackRange> from);
  std::uint64_t bits(Slot slot, int lane, std::uint32_t bytes) const;
  std::uint64_t stack_bits(std::uint32_t offset, int lane, std::uint32_t bytes) const;
  trace::Value value(int lane, trace::ValueKind kind = {}) const;
  const trace::WarpEvent* latest_event(int lane) const;

  /// An operation on floats for one lane.
  struct Operation {
    std::string_view name;
    std::vector<std::pair<std::uint64_t, ptx::Type>> inputs;
    std::uint64_t result = 0;
    ptx::Type type = ptx::Type::kF32;
  };
  Shadow note_not_finite(Shadow shadow, const Operation& operation, int lane);

  void compute(const Watch& watch, int lane);
  void access(const Watch& watch, int lane);
  void update(const Watch& watch, int lane);
  void shuffle(const Watch& watch, int lane);
  void vote(const Watch& watch);
  void lose_track(const Watch& watch);
  void leave_function(const Watch& watch);

  Warp& warp_;
  ValueGraph& graph_;
  const std::vector<MathsFunction>& maths_;
  const std::vector<trace::Mark>& marks_;
  /// Parallel to the warp's registers, and to the bytes of its stack.
  std::vector<Shadows> registers_, stack_;

  // Of the instruction in progress, whose results may overwrite its inputs.
  Line line_ = 0;
  trace::PerLane<std::uint64_t> addresses_{};
  std::array<trace::PerLane<std::uint64_t>, 3> inputs_{};
  Shadows offered_{};
};

}  // namespace warpwatch::emulator
