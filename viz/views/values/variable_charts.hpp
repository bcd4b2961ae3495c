// The two halves of the variables' picture: a table across a warp, and a map of the whole block.
#pragma once

#include <functional>
#include <span>

#include "analysis/flow/block_variables.hpp"
#include "viz/scene/canvas.hpp"

namespace warpwatch::viz {

struct VariableSheet {
  std::span<const analysis::VariableRow> rows;
  /// The one that the map shows.
  const analysis::VariableRow& focus;
  trace::Dim3 shape;
  std::uint32_t thread = 0;
  /// Selects a thread and a variable, and keeps the place in the code.
  std::function<Select(std::uint32_t thread, const std::string& variable)> choose;
};

/// "same along x" and so on; with "caption" for `form`, as a sentence.
std::string spread_key(std::string_view form, analysis::Spread spread);

float variable_table_height(std::size_t rows);
void draw_variable_table(const Canvas& canvas, Rect area, const VariableSheet& sheet, int scroll);
/// Threads with one value have one shade.
void draw_variable_map(const Canvas& canvas, Rect area, const VariableSheet& sheet);

}  // namespace warpwatch::viz
