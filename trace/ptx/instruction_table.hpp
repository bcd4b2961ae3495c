// What each PTX instruction reads, writes and orders, and whether a log shows that. The probe
// pass, the emulator and the checks all go by this table. What has no row may do anything.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "trace/ptx/module.hpp"
#include "trace/site.hpp"
#include "trace/unlogged.hpp"

namespace warpwatch::ptx {

/// How many bytes an instruction moves.
enum class Width : std::uint8_t {
  kNoBytes,
  kOfType,     ///< Its type's size times its vector's, at an address of each lane.
  kOfOperand,  ///< As many as an operand says.
  kOfShape,    ///< A matrix, a tensor's box or some texels, which no one address describes.
};

enum class Landing : std::uint8_t {
  kAtOnce,
  kLater,  ///< At some time before a wait that covers it. A barrier does not.
};

struct Meaning {
  /// The words of the mnemonic that chose the row, such as "cp.async.bulk".
  std::string name;
  trace::Effects effects;
  Width width = Width::kNoBytes;
  Landing landing = Landing::kAtOnce;
  /// The kind of event that it makes, if it makes one.
  std::optional<trace::SiteKind> event;
  /// Whether it does something that no event shows: a gap on a GPU, a refusal on the emulator.
  bool is_unlogged = false;
  /// Whether a trace of format 1 does not show it.
  bool is_newer = false;
};

/// Takes a whole mnemonic, such as "ld.global.nc.v2.f32".
Meaning meaning_of(std::string_view mnemonic);

/// Also knows the functions that have no body, and the mark of a switched-off call.
Meaning meaning_of(const Module& module, const Instruction& instruction);

}  // namespace warpwatch::ptx
