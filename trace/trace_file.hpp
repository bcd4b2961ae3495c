// The .wwt file. docs/trace-format.md describes it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/disk.hpp"
#include "base/files.hpp"
#include "trace/compression.hpp"
#include "trace/trace.hpp"

namespace warpwatch::trace {

inline constexpr std::uint32_t kFormatVersion = 2;

std::string serialise(const Trace& trace, Compression compression = Compression::kFast);

/// Trusts nothing: throws Error unless the bytes are a whole, consistent trace.
Trace deserialise(std::string_view bytes);

inline void write_trace(const std::filesystem::path& path, const Trace& trace,
                        Compression compression = Compression::kFast) {
  write_file(path, serialise(trace, compression));
}
Trace read_trace(const std::filesystem::path& path, const Resources& resources = disk());

}  // namespace warpwatch::trace
