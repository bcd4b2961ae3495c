// All that nvcc is given for a request, with old calls and a final pause taken care of.
#pragma once

#include <string>
#include <vector>

#include "capture/compile/headers.hpp"
#include "capture/run.hpp"

namespace warpwatch::capture {

struct Unit {
  /// With the switched-off calls blanked.
  std::string text;
  /// What comes before it: the definitions of `-D` and the stand-ins for old calls.
  std::string prelude;
  std::vector<LocalHeader> headers;
  /// For the user, about what runs differently from how it is written.
  std::vector<std::string> notes;
};

Unit make_unit(const Request& request);

}  // namespace warpwatch::capture
