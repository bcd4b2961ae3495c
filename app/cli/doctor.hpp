#pragma once

#include "base/observer.hpp"

namespace warpwatch::app {

/// Prints what this machine has, what it lacks and how to mend that.
void print_diagnosis(const Observer& observer);

}  // namespace warpwatch::app
