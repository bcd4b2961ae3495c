// Whether this machine can build programs and run them on a GPU.
#pragma once

#include <functional>
#include <string>

namespace warpwatch::capture {

/// One that the toolkit's programs can use.
bool has_gpu_here();

/// A row each for the toolkit, the driver and the GPU.
std::string diagnose_here();

/// A heading and what `describe` gives, or else why that failed.
std::string diagnosis_row(std::string subject, const std::function<std::string()>& describe);

}  // namespace warpwatch::capture
