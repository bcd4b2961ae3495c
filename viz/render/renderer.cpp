#include "viz/render/renderer.hpp"

#include <glad/glad.h>

#include <cmath>
#include <cstddef>
#include <string>

#include "trace/error.hpp"
#include "trace/files.hpp"
#include "viz/render/offscreen.hpp"

namespace warpwatch::viz {
namespace {

void attach_shader(GLuint program, GLenum stage, const char* name, std::size_t shading) {
  std::string source = read_file(resource_path("shaders") / name);
  // Nothing may come before the first line, which gives the version.
  source.insert(source.find('\n') + 1, "#define SHADING " + std::to_string(shading) + "\n");
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (compiled == GL_FALSE) throw Error(std::string("cannot compile ") + name + ": " + log.data());
}

GLuint link_program(std::size_t shading) {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, "scene.vert", shading);
  attach_shader(program, GL_FRAGMENT_SHADER, "scene.frag", shading);
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) throw Error("the OpenGL driver cannot link the shaders");
  return program;
}

/// In the order of the inputs of scene.vert.
void describe_vertex() {
  GLuint location = 0;
  const auto attribute = [&](GLint count, GLenum type, std::size_t offset) {
    glVertexAttribPointer(location, count, type, type == GL_UNSIGNED_BYTE, sizeof(Vertex),
                          reinterpret_cast<const void*>(offset));
    glEnableVertexAttribArray(location++);
  };
  attribute(2, GL_FLOAT, offsetof(Vertex, pixel));
  for (int part = 0; part < 3; ++part) {
    attribute(4, GL_FLOAT, offsetof(Vertex, ink.shape) + 4 * sizeof(float) * part);
  }
  attribute(4, GL_UNSIGNED_BYTE, offsetof(Vertex, ink.fill));
  attribute(4, GL_UNSIGNED_BYTE, offsetof(Vertex, ink.stroke));
}

template <typename Element>
void upload(GLenum target, GLuint buffer, const std::vector<Element>& elements) {
  glBindBuffer(target, buffer);
  glBufferData(target, elements.size() * sizeof(Element), elements.data(), GL_STREAM_DRAW);
}

}  // namespace

Renderer::Renderer(const Fonts& fonts) : fonts_(fonts), atlas_(fonts) {
  for (std::size_t shading = 0; shading < kShadings; ++shading) {
    programs_[shading] = link_program(shading);
  }
  glGenVertexArrays(1, &vertex_array_);
  glBindVertexArray(vertex_array_);
  glGenBuffers(1, &vertex_buffer_);
  glGenBuffers(1, &index_buffer_);
  glBindBuffer(GL_ARRAY_BUFFER, vertex_buffer_);
  describe_vertex();
}

Renderer::~Renderer() {
  glDeleteBuffers(1, &vertex_buffer_);
  glDeleteBuffers(1, &index_buffer_);
  glDeleteVertexArrays(1, &vertex_array_);
  for (const GLuint program : programs_) glDeleteProgram(program);
}

void Renderer::draw(const Scene& scene, int width, int height) {
  const Color ground = scene.background;
  glViewport(0, 0, width, height);
  glClearColor(ground.r / 255.F, ground.g / 255.F, ground.b / 255.F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  for (const GLuint program : programs_) {
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "viewport"), width, height);
  }
  glBindVertexArray(vertex_array_);
  atlas_.bind();

  batches_.restart(width_ = width, height_ = height);
  Quads quads(batches_, width / scene.width);
  for (const Primitive& primitive : scene.primitives) {
    quads.clip_to(primitive.clip);
    std::visit(
        [&]<typename Shape>(const Shape& shape) {
          if constexpr (std::is_same_v<Shape, Text>) {
            add_text(shape, quads);
          } else {
            quads.add(shape);
          }
        },
        primitive.shape);
  }
  flush();
}

void Renderer::add_text(const Text& text, Quads& quads) {
  const float size = text.size() * quads.scale();
  const float baseline = std::round(text.baseline() * quads.scale());
  float pen = text.box.x * quads.scale();
  for (std::string_view rest = text.text; !rest.empty();) {
    const char32_t character = take_character(rest);
    const float pixel = std::floor(pen);
    const int shift = static_cast<int>((pen - pixel) * GlyphAtlas::kShifts);
    const GlyphAtlas::Entry* glyph = atlas_.find(character, text.face, size, shift);
    if (!glyph) {
      flush();
      atlas_.clear();
      glyph = atlas_.find(character, text.face, size, shift);
    }
    if (glyph) {
      const Rect place = glyph->place;
      quads.add_glyph({pixel + place.x, baseline + place.y, place.w, place.h}, glyph->in_atlas,
                      text.color);
    }
    pen += fonts_.advance(character, text.face) * size;
  }
}

void Renderer::flush() {
  std::vector<std::uint32_t> indices;
  for (const auto& batch : batches_.indices()) {
    indices.insert(indices.end(), batch.begin(), batch.end());
  }
  upload(GL_ARRAY_BUFFER, vertex_buffer_, batches_.vertices());
  upload(GL_ELEMENT_ARRAY_BUFFER, index_buffer_, indices);
  std::size_t first = 0;
  for (std::size_t batch = 0; batch < batches_.indices().size(); ++batch) {
    const std::size_t count = batches_.indices()[batch].size();
    if (count == 0) continue;
    const Shading shading = Batches::shading_of(batch);
    (shading == Shading::kFlat ? glDisable : glEnable)(GL_BLEND);
    glUseProgram(programs_[static_cast<std::size_t>(shading)]);
    glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT,
                   reinterpret_cast<const void*>(first * sizeof(std::uint32_t)));
    first += count;
  }
  batches_.restart(width_, height_);
}

Image Renderer::capture(const Scene& scene, int width, int height) {
  const Offscreen target(width, height);
  draw(scene, width, height);
  return target.read();
}

}  // namespace warpwatch::viz
