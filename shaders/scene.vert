#version 330 core
// A corner of a quad that covers a primitive, or part of one. All lengths are pixels, and
// the top row is the first: see viz/render/offscreen.hpp.

uniform vec2 viewport;

layout(location = 0) in vec2 in_pixel;
layout(location = 1) in vec4 in_a;
layout(location = 2) in vec4 in_b;
layout(location = 3) in vec4 in_c;
layout(location = 4) in vec4 in_fill;
layout(location = 5) in vec4 in_stroke;

flat out vec4 a, b, c, fill, stroke;

vec4 premultiplied(vec4 straight) { return vec4(straight.rgb * straight.a, straight.a); }

void main() {
  gl_Position = vec4(in_pixel / viewport * 2.0 - 1.0, 0.0, 1.0);
  a = in_a;
  b = in_b;
  c = in_c;
  fill = premultiplied(in_fill);
  stroke = premultiplied(in_stroke);
}
