#include "viz/render/renderer.hpp"

#include <glad/glad.h>

#include <cmath>
#include <cstddef>
#include <string>

#include "trace/error.hpp"
#include "trace/files.hpp"

namespace warpwatch::viz {
namespace {

void attach_shader(GLuint program, GLenum stage, const char* name) {
  const std::string source = read_file(resource_path("shaders") / name);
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

GLuint link_program() {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, "scene.vert");
  attach_shader(program, GL_FRAGMENT_SHADER, "scene.frag");
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) throw Error("the OpenGL driver cannot link the shaders");
  return program;
}

/// In the order of the inputs of scene.vert.
void describe_instance() {
  GLuint location = 0;
  const auto attribute = [&](GLenum type, std::size_t offset) {
    const auto* pointer = reinterpret_cast<const void*>(offset);
    if (type == GL_INT) {
      glVertexAttribIPointer(location, 1, type, sizeof(Instance), pointer);
    } else {
      glVertexAttribPointer(location, 4, type, type == GL_UNSIGNED_BYTE, sizeof(Instance), pointer);
    }
    glEnableVertexAttribArray(location);
    glVertexAttribDivisor(location++, 1);
  };
  attribute(GL_FLOAT, offsetof(Instance, bounds));
  for (int i = 0; i < 3; ++i)
    attribute(GL_FLOAT, offsetof(Instance, shape) + 4 * sizeof(float) * i);
  attribute(GL_UNSIGNED_BYTE, offsetof(Instance, fill));
  attribute(GL_UNSIGNED_BYTE, offsetof(Instance, stroke));
  attribute(GL_INT, offsetof(Instance, kind));
}

/// Takes the drawing for as long as it lives.
class Offscreen {
 public:
  Offscreen(int width, int height) {
    glGenRenderbuffers(1, &pixels_);
    glBindRenderbuffer(GL_RENDERBUFFER, pixels_);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glGenFramebuffers(1, &framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels_);
  }
  Offscreen(const Offscreen&) = delete;
  Offscreen& operator=(const Offscreen&) = delete;
  ~Offscreen() {
    glDeleteFramebuffers(1, &framebuffer_);
    glDeleteRenderbuffers(1, &pixels_);
  }

 private:
  GLuint pixels_ = 0, framebuffer_ = 0;
};

/// OpenGL counts rows from the bottom.
void flip_rows(Image& image) {
  const std::ptrdiff_t row = std::ptrdiff_t{3} * image.width;
  for (auto top = image.rgb.begin(), bottom = image.rgb.end() - row; top < bottom;
       top += row, bottom -= row) {
    std::swap_ranges(top, top + row, bottom);
  }
}

}  // namespace

Renderer::Renderer(const Fonts& fonts) : fonts_(fonts), atlas_(fonts), program_(link_program()) {
  glGenVertexArrays(1, &vertex_array_);
  glBindVertexArray(vertex_array_);
  glGenBuffers(1, &buffer_);
  glBindBuffer(GL_ARRAY_BUFFER, buffer_);
  describe_instance();
}

Renderer::~Renderer() {
  glDeleteBuffers(1, &buffer_);
  glDeleteVertexArrays(1, &vertex_array_);
  glDeleteProgram(program_);
}

void Renderer::draw(const Scene& scene, int width, int height) {
  const Color ground = scene.background;
  glViewport(0, 0, width, height);
  glClearColor(ground.r / 255.F, ground.g / 255.F, ground.b / 255.F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glUseProgram(program_);
  glUniform2f(glGetUniformLocation(program_, "viewport"), width, height);
  glBindVertexArray(vertex_array_);
  glBindBuffer(GL_ARRAY_BUFFER, buffer_);
  atlas_.bind();

  Instances instances(width / scene.width);
  for (const Primitive& primitive : scene.primitives) {
    instances.clip_to(primitive.clip);
    std::visit(
        [&]<typename Shape>(const Shape& shape) {
          if constexpr (std::is_same_v<Shape, Text>) {
            add_text(shape, instances);
          } else {
            instances.add(shape);
          }
        },
        primitive.shape);
  }
  flush(instances);
}

void Renderer::add_text(const Text& text, Instances& instances) {
  const float size = text.size() * instances.scale();
  const float baseline = std::round(text.baseline() * instances.scale());
  float pen = text.box.x * instances.scale();
  for (std::string_view rest = text.text; !rest.empty();) {
    const char32_t character = take_character(rest);
    const float pixel = std::floor(pen);
    const int shift = static_cast<int>((pen - pixel) * GlyphAtlas::kShifts);
    const GlyphAtlas::Entry* glyph = atlas_.find(character, text.face, size, shift);
    if (!glyph) {
      flush(instances);
      atlas_.clear();
      glyph = atlas_.find(character, text.face, size, shift);
    }
    if (glyph) {
      const Rect place = glyph->place;
      instances.add_glyph({pixel + place.x, baseline + place.y, place.w, place.h}, glyph->in_atlas,
                          text.color);
    }
    pen += fonts_.advance(character, text.face) * size;
  }
}

void Renderer::flush(Instances& instances) {
  glBufferData(GL_ARRAY_BUFFER, instances.list.size() * sizeof(Instance), instances.list.data(),
               GL_STREAM_DRAW);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, instances.list.size());
  instances.list.clear();
}

Image Renderer::capture(const Scene& scene, int width, int height) {
  const Offscreen target(width, height);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    GLint largest = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &largest);
    throw Error("the OpenGL driver cannot hold a picture of " + std::to_string(width) + "x" +
                std::to_string(height) + "; its longest side is " + std::to_string(largest));
  }
  draw(scene, width, height);
  Image image{width, height, std::vector<std::uint8_t>(std::size_t{3} * width * height)};
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
  flip_rows(image);
  return image;
}

}  // namespace warpwatch::viz
