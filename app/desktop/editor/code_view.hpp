// Draws a file's code into the scene, scrolls it, and lets the pointer place the cursor and select.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/desktop/editor/text_buffer.hpp"
#include "source/tokens.hpp"
#include "viz/scene/canvas.hpp"

namespace warpwatch::app {

inline constexpr float kRowHeight = 32;

/// A message under a line of code.
struct LineMessage {
  /// Counted from 0, as in a TextBuffer.
  int row = 0;
  viz::Role role = viz::Role::kWrong;
  std::string text;
};

struct CodeMarks {
  bool has_cursor = false;
  /// A row shows the first of its messages.
  std::span<const LineMessage> messages;
  std::span<const TextRange> matches;
  /// The rows whose calls are switched off.
  std::span<const int> struck;
};

class CodeView {
 public:
  void show(const viz::Canvas& canvas, viz::Rect area, TextBuffer& buffer, const CodeMarks& marks);

 private:
  class Pass;

  int first_row_ = 0;
  float left_ = 0;
  bool is_dragging_ = false;
  /// The cursor is brought into sight when either of these changes.
  std::size_t cursor_ = 0;
  std::uint64_t revision_ = 0;
  /// Views of the buffer's text at `revision_`.
  std::vector<source::Token> tokens_;
};

}  // namespace warpwatch::app
