// Which of a project's compiler options are kept. A trace may hold any, and nvcc hands its options
// to a shell, so the rest never reach it.
#pragma once

#include <string_view>

namespace warpwatch::capture {

inline constexpr std::string_view kRelocatable = "-rdc=true";
/// Followed by a header's path. It becomes an `#include`.
inline constexpr std::string_view kIncludeFirst = "-include=";

/// Takes one word as nvcc does, such as `-std=c++20` or `-Xcompiler=-fopenmp`.
bool is_kept_option(std::string_view option);

}  // namespace warpwatch::capture
