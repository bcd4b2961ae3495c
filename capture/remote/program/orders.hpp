// The capture program's work: keeps the files that it is sent, and runs orders on them.
#pragma once

#include <string>
#include <string_view>

#include "base/observer.hpp"

namespace warpwatch::capture {

/// Those of the digests that the cache lacks.
std::string missing_files(std::string_view offer);
void keep_file(const std::string& bytes);

/// Gives the trace, and then the inquiry's folder. Throws.
std::string carry_out(std::string_view encoded, const Observer& observer);

}  // namespace warpwatch::capture
