// All that nvcc is given for one file of a program, with old calls and a final pause taken care of.
#pragma once

#include <string>
#include <vector>

#include "capture/run.hpp"

namespace warpwatch::capture {

struct Unit {
  CompiledFile file;
  /// As if that file were the input: its source has only the headers that this file reaches.
  Request request;
  /// Which of the whole program's files each of those is.
  std::vector<FileId> ids;
  /// Their texts, with the switched-off calls blanked.
  std::vector<std::string> texts;
  /// What comes before them: the definitions of `-D` and the stand-ins for old calls.
  std::string prelude;
  /// For the user, about what runs differently from how it is written.
  std::vector<std::string> notes;
  /// Tells it from the program's other units in a C name; see registration.hpp.
  std::string tag;
};

std::vector<Unit> make_units(const Request& request);

}  // namespace warpwatch::capture
