// Lists as they are typed into one field.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace warpwatch::app {

/// At spaces outside quotes. Nothing is expanded.
std::string join_arguments(const std::vector<std::string>& arguments);

/// At commas outside brackets.
std::vector<std::string> split_values(std::string_view line);
inline std::string join_values(const std::vector<std::string>& values) {
  return join_items(values);
}

}  // namespace warpwatch::app
