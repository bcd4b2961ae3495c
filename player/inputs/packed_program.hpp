// How a web page holds a program or a trace. A course lies in it as the shipped one does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/bundle.hpp"
#include "player/inputs/run_settings.hpp"

namespace warpwatch::player {

struct PackedProgram {
  Input input;
  /// What the page shows first.
  RunSettings settings;
};

/// The bytes of a trace file. For a program, it is the run with no edit.
void pack_trace(Bundle& page, std::string trace);
/// Makes that trace a program, whose other settings are to be added at their `recording_path`.
void pack_controls(Bundle& page, const std::vector<Knob>& knobs, const source::Edits& first);

/// None for the page of a course. Throws Error.
std::optional<PackedProgram> packed_program(const Bundle& page);

}  // namespace warpwatch::player
