// The registers of all threads of a block, and arithmetic on them.
//
// A write goes to all threads, active or not, which keeps its value's shape. Only a slot that some
// waiting thread may still read is written thread by thread.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "capture/emulator/lockstep/shapes.hpp"
#include "capture/emulator/lockstep/steps.hpp"
#include "capture/emulator/lockstep/thread_set.hpp"

namespace warpwatch::emulator {

/// What one slot holds in all threads.
struct BlockValue {
  /// Null if the values follow no rule, as loaded ones mostly do.
  const Shape* shape = nullptr;
  std::uint32_t first = 0;
  /// Whether the warps' registers hold it.
  bool is_spelled_out = true;

  static BlockValue flat(std::uint32_t value) { return {&kFlat, value, false}; }
  bool is_flat() const { return shape == &kFlat; }
};

/// The shapes that an arithmetic step last had and gave.
struct ShapeMemo {
  static constexpr std::size_t kMostWords = 8;

  /// One bit for each word whose number, too, decides the result's shape.
  std::uint32_t deciding = 0;
  std::array<BlockValue, kMostWords> inputs;
  std::array<const Shape*, 2> results{};
  std::uint32_t new_shapes = 0;
};

class BlockRegisters {
 public:
  /// The most slots that `places_for` serves.
  static constexpr std::size_t kSpares = 4;
  using Places = std::array<Slot, kSpares>;

  BlockRegisters(const DecodedKernel& program, std::uint32_t warps);

  /// Fills them with junk, as the interpreter's start out.
  void reset();
  /// `kept` has the slots whose values other threads still need; it is null if there are none.
  void activate(const ThreadSet& threads, const SlotSet* kept) {
    active_ = &threads;
    kept_ = kept;
  }

  const BlockValue& operator[](Slot slot) const {
    return values_[slot < kFirstConstant ? slot : slot - kFirstConstant + frame_size_];
  }
  /// From the first warp on. A flat value is put in `spare`.
  Column column(Slot slot, Register& spare);
  /// The active threads in which a predicate holds.
  ThreadSet where(Slot predicate);

  void compute(const Step& step, ShapeMemo& memo);
  void assign(Slot slot, BlockValue value);
  /// A slot's value, with its shape if there is room for that.
  BlockValue with_shape(Slot slot);

  // For code that writes the warps' registers itself.

  /// A warp's slots, as its handlers expect them.
  Register* frame(std::uint32_t warp) { return &registers_[std::size_t{warp} * frame_size_]; }
  std::size_t frame_size() const { return frame_size_; }
  /// Before a step's handler runs for each active warp.
  void prepare_frames(const Step& step);
  /// Where a step may write all lanes of the active warps; then call `take`.
  Places places_for(const Step& step) const;
  void take(const Step& step, const Places& places);

 private:
  bool is_kept(Slot slot) const { return kept_ && kept_->has(slot); }
  void spell_out(Slot slot);
  void merge(Slot slot, Slot spare);

  void compute_into(const Step& step, ShapeMemo& memo, Slot out);
  void compute_warps(const Step& step, Slot out, std::uint32_t first, std::uint32_t end);
  std::uint32_t deciding_words(const Step& step) const;
  bool recall(const Step& step, const ShapeMemo& memo, std::uint64_t result, Slot out);
  void compute_shapes(const Step& step, ShapeMemo& memo, Slot out);

  const std::vector<Register>& constants_;
  const std::uint32_t warps_;
  /// The kernel's slots come first in a frame, and then the spares.
  const Slot first_spare_, frame_size_;
  std::vector<Register> registers_;
  /// Of each slot of a frame, and then of each constant.
  std::vector<BlockValue> values_;
  Shapes shapes_;
  const ThreadSet* active_ = nullptr;
  const SlotSet* kept_ = nullptr;
};

}  // namespace warpwatch::emulator
