// Joins the PTX of a program's files into one module, which is all that the devices then know.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/line.hpp"

namespace warpwatch::ptx {

struct LinkInput {
  /// With the user's files named; see trace/ptx_places.hpp. Empty for a file with no device code.
  std::string text;
  /// Compiled with `-rdc`. Without, all its symbols are its own, whatever their linkage says.
  bool is_relocatable = false;
  /// What it defines gives way to an earlier definition.
  bool is_in_library = false;
};

struct LinkProblem {
  enum class Kind : std::uint8_t { kUndefined, kNotRelocatable, kDefinedTwice };
  Kind kind;
  std::string symbol;
  std::size_t input = 0;
  /// 0 where it is not known.
  Line line = 0;
};

struct Linked {
  std::string text;
  /// For each input, what each symbol that it defines is called now. Empty if there is one input.
  std::vector<std::map<std::string, std::string>> names;
  std::vector<LinkProblem> problems;
};

/// The functions of the driver and of the device runtime stay extern.
Linked link(const std::vector<LinkInput>& inputs);

/// Whether it must be linked with `cudadevrt`, as one that launches from device code must.
bool calls_device_runtime(std::string_view text);

/// Without the prefix that nvcc, or `link`, gives a symbol to tell it from those of other files.
std::string_view without_file_prefix(std::string_view symbol);

}  // namespace warpwatch::ptx
