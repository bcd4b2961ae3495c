// The sections of a frame, one to a file.
#pragma once

#include "viz/frame/frame.hpp"

namespace warpwatch::viz {

inline constexpr float kMargin = 24, kGap = 16, kPanelRadius = 14;

/// A scene in the shape of the window, with room for the design size.
Scene blank_page(const Theme& theme, int pixel_width, int pixel_height);

void draw_logo(const Canvas& canvas, Point corner);
void draw_top_bar(const Canvas& canvas, Rect bar, const Frame& frame);
/// Where the trace came from and what it covers, cut off the right of the strip.
void draw_origin(const Canvas& canvas, Rect& strip, const Frame& frame);

/// The views' tabs, and which launch, block and warp the stage shows.
void draw_navigation(const Canvas& canvas, Rect strip, const Frame& frame);

float source_pane_width(const Frame& frame);
void draw_source_pane(const Canvas& canvas, Rect pane, const Frame& frame);
/// These three cut the room that they need off the bottom of the pane.
void draw_controls(const Canvas& canvas, Rect& pane, const Frame& frame);
void draw_inspector(const Canvas& canvas, Rect& pane, const Frame& frame);
void draw_variables(const Canvas& canvas, Rect& pane, const Frame& frame);
/// The switches and the first knob, cut off the right of a strip, for when the source has given
/// way.
void draw_lone_controls(const Canvas& canvas, Rect& strip, const Frame& frame);

/// Takes out what only asks to be clicked, which a slide or a thumbnail has no use for.
void remove_buttons(Scene& scene);

void draw_verdict(const Canvas& canvas, Rect strip, const Frame& frame);
void draw_transport(const Canvas& canvas, Rect strip, const Frame& frame);

/// Over the verdict strip.
void draw_activity(const Canvas& canvas, Rect strip, const Activity& activity);
void draw_notice(const Canvas& canvas, Rect strip, const std::string& notice);
void draw_error(const Canvas& canvas, Rect panel, const std::string& error);

}  // namespace warpwatch::viz
