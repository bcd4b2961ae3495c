// Builds the graph of a Flow, and remembers which node each byte of memory holds.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>

#include "capture/emulator/machine/memory.hpp"
#include "trace/flow.hpp"

namespace warpwatch::emulator {

/// What stands beside a value in a register or on the stack.
struct Shadow {
  trace::NodeId node = 0;
  /// As `trace::Value::origin`.
  trace::NodeId origin = 0;
};

class ValueGraph {
 public:
  explicit ValueGraph(trace::Flow& flow) : flow_(flow) {}

  Shadow join(Shadow a, Shadow b);
  trace::NodeId add(const trace::Value& value, trace::NodeId made_from = 0);
  std::uint32_t name(const std::string& text);

  /// One lane's access to shared, global or constant memory. `value` says who, and which bits.
  struct Access {
    const Extent& extent;
    std::uint64_t address = 0;
    trace::Value value;
  };
  Shadow read(const Access& access, bool is_not_finite);
  void write(const Access& access, Shadow shadow);

  /// Whatever a block reads there from now on, and has not written since, may come from `node`.
  void note_unfollowed_write(trace::BlockIndex block, trace::Memories memories, trace::NodeId node);

 private:
  struct Memory {
    /// By the address of each word.
    std::unordered_map<std::uint64_t, std::array<trace::NodeId, 4>> writes;
    /// By address and size.
    std::unordered_map<std::uint64_t, trace::NodeId> first_reads;
    /// A shared array that the optimiser removed has no cells to name, so values just pass through.
    std::unordered_map<std::uint64_t, Shadow> nameless;
    trace::NodeId unfollowed = 0;
    bool is_open_to_others = false;
  };

  Memory& memory_of(const Access& access);
  bool is_as_written(const Access& access, std::uint32_t byte, trace::NodeId write) const;
  Shadow read_first(Memory& memory, const Access& access, bool is_not_finite);
  trace::NodeId append(trace::Node node);

  trace::Flow& flow_;
  std::map<std::string, std::uint32_t> names_;
  Memory global_;
  std::map<trace::BlockIndex, Memory> shared_;
  trace::NodeId too_long_ = 0;
};

}  // namespace warpwatch::emulator
