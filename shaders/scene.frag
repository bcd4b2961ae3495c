#version 330 core
// Shapes are signed distances, so their edges are smooth at any size with no multisampling.
// This is compiled once for each SHADING; viz/render/quad.hpp says what a, b and c then hold.

const int kFlat = 0, kBox = 1, kPolygon = 2, kSegment = 3, kGlyph = 4;

uniform sampler2D atlas;

flat in vec4 a, b, c, fill, stroke;

out vec4 color;  // premultiplied, as fill and stroke are

float cover(float signed_distance) { return clamp(0.5 - signed_distance, 0.0, 1.0); }

vec4 box(vec2 p) {
  float radius = b.x, stroke_width = b.y, hatch_pitch = b.z;
  vec2 q = abs(p - a.xy) - a.zw + radius;
  float edge = length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - radius;
  float inked = stroke_width > 0.0 ? 1.0 - cover(edge + stroke_width) : 0.0;
  if (hatch_pitch > 0.0) {
    float across = abs(mod(p.x + p.y, hatch_pitch) - 0.5 * hatch_pitch) * 0.7071;
    inked = max(inked, 0.55 * cover(across - 0.5 * stroke_width));
  }
  return mix(fill, stroke, inked) * cover(edge);
}

// How far p lies outside the side from one corner to the next. A repeated corner bounds nothing.
float outside(vec2 p, vec2 from, vec2 to) {
  vec2 side = to - from;
  return from == to ? -1e6 : dot(p - from, normalize(vec2(side.y, -side.x)));
}

float polygon(vec2 p) {
  return max(max(max(outside(p, a.xy, a.zw), outside(p, a.zw, b.xy)),
                 max(outside(p, b.xy, b.zw), outside(p, b.zw, c.xy))),
             max(outside(p, c.xy, c.zw), outside(p, c.zw, a.xy)));
}

float segment(vec2 p) {
  vec2 along = a.zw - a.xy;
  float t = clamp(dot(p - a.xy, along) / max(dot(along, along), 1e-6), 0.0, 1.0);
  return length(p - a.xy - t * along) - b.x;
}

void main() {
  vec2 p = gl_FragCoord.xy;
  if (SHADING == kFlat) {
    color = fill;
  } else if (SHADING == kBox) {
    color = box(p);
  } else if (SHADING == kGlyph) {
    color = fill * texelFetch(atlas, ivec2(p + a.xy), 0).r;
  } else {
    color = fill * cover(SHADING == kPolygon ? polygon(p) : segment(p));
  }
}
