// The files of this machine that a run on another one needs.
#pragma once

#include <map>
#include <string>

#include "capture/remote/messages.hpp"

namespace warpwatch::capture {

struct Luggage {
  Order order;
  /// The bytes of each digest that the order names.
  std::map<std::string, std::string> contents;
};

/// An input is a file that an argument names, or one under the present folder that a string in the
/// source names.
Luggage pack_luggage(const Request& request);

}  // namespace warpwatch::capture
