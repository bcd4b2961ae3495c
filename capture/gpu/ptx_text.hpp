#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace warpwatch::gpu {

inline void append(std::string& text, std::string_view part) { text += part; }
inline void append(std::string& text, std::integral auto part) { text += std::to_string(part); }

/// Joins words and numbers.
template <typename... Parts>
std::string join(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

/// PTX being written.
struct PtxText {
  std::string text;

  /// Adds one statement, made of these parts.
  template <typename... Parts>
  void operator()(const Parts&... parts) {
    text += join(parts..., ";\n\t");
  }
};

}  // namespace warpwatch::gpu
