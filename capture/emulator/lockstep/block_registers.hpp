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
  /// Whether the warps' registers hold it. A `bool` would leave a gap that slows each copy.
  std::uint32_t is_spelled_out = 1;

  static BlockValue flat(std::uint32_t value) { return {&kFlat, value, false}; }
  bool is_flat() const { return shape == &kFlat; }
};

/// An arithmetic step with its operands looked up, and the shapes that it last had and gave.
struct Computation {
  struct Word {
    const BlockValue* value = nullptr;
    Slot slot = 0;
    std::uint8_t input = 0, half = 0;
    /// The results' shapes hold while it has this one, and starts at most `room` above `least`.
    const Shape* shape = nullptr;
    std::uint32_t least = 0, room = 0;
  };

  const Arithmetic* arithmetic = nullptr;
  Rounding rounding = Rounding::kNearest;
  Slot out = 0;
  std::vector<Word> words;
  Arithmetic::Operands operands{};
  std::array<const Shape*, 2> results{};
  /// Whether the results hold only while the lower word does not carry into the upper.
  bool may_carry = false;
  std::uint32_t new_shapes = 0;
};

class BlockRegisters {
 public:
  /// The most words that one step gives, but for those of a handler.
  static constexpr std::size_t kSpares = 4;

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
  Column column(Slot slot) {
    spell_out(slot);
    return place_of(slot);
  }
  /// The active threads in which a predicate holds.
  ThreadSet where(Slot predicate);

  Computation prepare(const Step& step);
  void compute(Computation& computation);
  void assign(Slot slot, BlockValue value);
  /// A slot's value, with its shape if there is room for that.
  BlockValue with_shape(Slot slot);

  // For code that writes the warps' registers itself.

  /// A warp's slots, as its handlers expect them.
  Register* frame(std::uint32_t warp) { return &registers_[std::size_t{warp} * frame_size_]; }
  std::size_t frame_size() const { return frame_size_; }
  /// Before a step's handler runs for each active warp.
  void prepare_frames(const Step& step);
  /// Where the nth of a step's results may go for all lanes of the active warps; then call `take`.
  Slot place_for(Slot slot, Slot nth) const { return is_kept(slot) ? first_spare_ + nth : slot; }
  void take(Slot slot, Slot place) {
    values_[place] = {};
    if (place != slot) merge(slot, place);
  }

 private:
  bool is_kept(Slot slot) const { return kept_ && kept_->has(slot); }
  Column place_of(Slot slot) {
    if (slot >= kFirstConstant) return {&constants_[slot - kFirstConstant], 0};
    return {frame(0) + slot, frame_size_};
  }
  void spell_out(Slot slot) {
    if (!(*this)[slot].is_spelled_out) write_out(slot);
  }
  void write_out(Slot slot);
  void merge(Slot slot, Slot spare);

  void compute_into(Computation& computation, Slot out);
  void compute_warps(Computation& computation, Slot out, std::uint32_t first, std::uint32_t end);
  void compute_shapes(Computation& computation, Slot out);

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
