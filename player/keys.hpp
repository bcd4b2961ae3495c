// What each key asks for, in the window and in the web page alike.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "viz/scene/action.hpp"

namespace warpwatch::player {

struct Chord {
  enum class Modifier : std::uint8_t { kNone, kShift, kCtrl };

  /// As Dear ImGui names it, such as "PageDown", "C" or "Slash".
  std::string key;
  Modifier modifier = Modifier::kNone;

  /// Whether it types something, and so is no command while text is being taken.
  bool makes_a_character() const;
  bool operator==(const Chord&) const = default;
};

struct Binding {
  Chord chord;
  viz::Action action;

  /// Whether it goes on while the key is held.
  bool repeats() const;
};

const std::vector<Binding>& key_bindings();

}  // namespace warpwatch::player
