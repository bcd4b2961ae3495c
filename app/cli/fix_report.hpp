// What `warpwatch fix` prints and writes.
#pragma once

#include "app/runs/fix.hpp"

namespace warpwatch::app {

/// Prints the diff, and with `writes` also changes the files. Gives the exit status.
int report_fix(const viz::Catalog& words, const player::Input& input, const Fix& fix, bool writes);

}  // namespace warpwatch::app
