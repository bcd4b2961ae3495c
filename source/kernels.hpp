// Reads the heads of the kernels that a source defines.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/code.hpp"

namespace warpwatch::source {

struct Declaration {
  std::string name;
  /// With no qualifier, pointer or reference; "typename" for a template's type.
  std::string type;
  int pointers = 0;
  /// What follows the first extent of an array of arrays, such as "[N]".
  std::string row_extents;
  std::string default_value;

  bool operator==(const Declaration&) const = default;
};

struct KernelHead {
  /// With its namespaces.
  std::string name;
  std::vector<Declaration> template_parameters, parameters;
  /// The first argument of `__launch_bounds__`.
  std::string most_threads;
  Code::Range body;
};

std::vector<KernelHead> find_kernels(const Code& code);

/// The members of a structure that holds only single values and pointers; else nothing.
std::vector<Declaration> find_members(const Code& code, std::string_view type);

/// What the source's own launch of a kernel says, as expressions.
struct WrittenLaunch {
  std::vector<std::string> template_arguments, block;
};
std::optional<WrittenLaunch> find_launch(const Code& code, std::string_view kernel);

}  // namespace warpwatch::source
