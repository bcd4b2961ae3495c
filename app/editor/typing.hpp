#pragma once

#include "app/editor/text_buffer.hpp"

namespace warpwatch::app {

class Ui;

/// Applies this frame's keys and characters. With no `page_rows`, the text stays on one line.
/// Throws Error for a paste that is too large.
void take_typing(const Ui& ui, TextBuffer& buffer, int page_rows);

}  // namespace warpwatch::app
