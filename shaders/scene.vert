#version 330 core
// One instance is one primitive, drawn as the quad that bounds it. All lengths are pixels.

uniform vec2 viewport;

layout(location = 0) in vec4 in_bounds;  // left, top, right, bottom; already clipped
layout(location = 1) in vec4 in_a;
layout(location = 2) in vec4 in_b;
layout(location = 3) in vec4 in_c;
layout(location = 4) in vec4 in_fill;
layout(location = 5) in vec4 in_stroke;
layout(location = 6) in int in_kind;

flat out vec4 a, b, c, fill, stroke;
flat out int kind;
out vec2 pixel;

void main() {
  vec2 corner = mix(in_bounds.xy, in_bounds.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
  gl_Position = vec4((corner / viewport * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
  pixel = corner;
  a = in_a;
  b = in_b;
  c = in_c;
  fill = in_fill;
  stroke = in_stroke;
  kind = in_kind;
}
