#include "app/desktop/interaction.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <array>
#include <map>
#include <string>

#include "app/desktop/chords.hpp"
#include "player/keys.hpp"

namespace warpwatch::app {
namespace {

ImGuiKeyChord imgui_chord(const player::Chord& chord) {
  static const auto kByName = [] {
    std::map<std::string, int> keys;
    for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key) {
      keys[ImGui::GetKeyName(static_cast<ImGuiKey>(key))] = key;
    }
    return keys;
  }();
  constexpr std::array<int, 3> kModifiers = {ImGuiMod_None, ImGuiMod_Shift, ImGuiMod_Ctrl};
  return kByName.at(chord.key) | kModifiers[static_cast<int>(chord.modifier)];
}

std::vector<viz::Action> read_text() {
  std::vector<viz::Action> actions;
  for (const ImWchar character : ImGui::GetIO().InputQueueCharacters) {
    std::array<char, 5> bytes{};
    ImTextCharToUtf8(bytes.data(), character);
    actions.emplace_back(viz::Type{bytes.data()});
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Backspace)) actions.emplace_back(viz::Browse::kErase);
  return actions;
}

std::vector<viz::Action> read_keys(bool takes_text) {
  if (ImGui::GetIO().WantTextInput) return {};
  std::vector<viz::Action> actions = takes_text ? read_text() : std::vector<viz::Action>();

  for (const player::Binding& binding : player::key_bindings()) {
    if (takes_text && binding.chord.makes_a_character()) continue;
    if (is_chord_pressed(imgui_chord(binding.chord), binding.repeats())) {
      actions.push_back(binding.action);
    }
  }
  return actions;
}

}  // namespace

std::vector<viz::Action> Interaction::read(const viz::Scene& scene, player::Session& session,
                                           bool takes_text) {
  std::vector<viz::Action> actions = read_keys(takes_text);
  const ImGuiIO& io = ImGui::GetIO();
  place_.reset();
  if (io.WantCaptureMouse || !ImGui::IsMousePosValid()) {
    pointer_.cancel();
    return actions;
  }
  const float scale = scene.width / io.DisplaySize.x;
  const viz::Point place = place_.emplace(viz::Point{io.MousePos.x * scale, io.MousePos.y * scale});
  const auto take = [&](const std::optional<viz::Action>& click) {
    if (click) actions.push_back(*click);
  };
  if (player::invites_a_press(scene, place)) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) take(pointer_.press(scene, place));
  if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) pointer_.move(place, session);
  if (ImGui::IsMouseReleased(ImGuiMouseButton_Left)) take(pointer_.release(scene));
  if (io.MouseWheel != 0) player::turn_wheel(scene, place, io.MouseWheel, session);
  return actions;
}

}  // namespace warpwatch::app
