#include "app/desktop/interaction.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <array>
#include <cmath>

#include "app/desktop/chords.hpp"
#include "viz/frame/pointer.hpp"
#include "viz/views/views.hpp"

namespace warpwatch::app {
namespace {

struct Binding {
  ImGuiKeyChord keys;
  viz::Action action;
};

const auto kBindings = std::to_array<Binding>({
    {ImGuiKey_Space, viz::Transport::kPlay},
    {ImGuiKey_PageDown, viz::Transport::kNextMoment},
    {ImGuiKey_RightArrow, viz::Transport::kNextMoment},
    {ImGuiKey_PageUp, viz::Transport::kPreviousMoment},
    {ImGuiKey_LeftArrow, viz::Transport::kPreviousMoment},
    {ImGuiMod_Shift | ImGuiKey_RightArrow, viz::Transport::kNextStep},
    {ImGuiMod_Shift | ImGuiKey_LeftArrow, viz::Transport::kPreviousStep},
    {ImGuiKey_Home, viz::Transport::kRewind},
    {ImGuiKey_End, viz::Transport::kEnd},
    {ImGuiKey_Escape, viz::Dismiss{}},
    {ImGuiKey_C, viz::RunCommand::kCompare},
    {ImGuiKey_X, viz::RunCommand::kFlip},
    {ImGuiKey_Slash, viz::Browse::kSearch},
    {ImGuiKey_F, viz::Menu::kFindings},
    {ImGuiKey_W, viz::Menu::kCell},
    {ImGuiKey_S, viz::Hide::kSource},
    {ImGuiKey_E, viz::Tool::kEdit},
    {ImGuiKey_T, viz::Appearance::kTheme},
    {ImGuiKey_G, viz::Appearance::kLanguage},
    {ImGuiKey_M, viz::Appearance::kMotion},
    {ImGuiKey_P, viz::Hide::kOutcome},
    {ImGuiKey_N, viz::Go::kNextLesson},
    {ImGuiKey_B, viz::Overlay::kBlank},
    {ImGuiKey_Period, viz::Overlay::kBlank},
    {ImGuiKey_F5, viz::Appearance::kPresent},
    {ImGuiMod_Shift | ImGuiKey_F5, viz::Appearance::kPresent},
    {ImGuiKey_F11, viz::Appearance::kFullScreen},
    {ImGuiKey_F1, viz::Overlay::kKeys},
    {ImGuiMod_Shift | ImGuiKey_Slash, viz::Overlay::kKeys},
    {ImGuiKey_Equal, viz::Appearance::kLargerText},
    {ImGuiMod_Shift | ImGuiKey_Equal, viz::Appearance::kLargerText},
    {ImGuiKey_KeypadAdd, viz::Appearance::kLargerText},
    {ImGuiKey_Minus, viz::Appearance::kSmallerText},
    {ImGuiKey_KeypadSubtract, viz::Appearance::kSmallerText},
    {ImGuiKey_UpArrow, viz::Browse::kUp},
    {ImGuiKey_DownArrow, viz::Browse::kDown},
    {ImGuiKey_Enter, viz::Accept{}},
    {ImGuiKey_KeypadEnter, viz::Accept{}},
    {ImGuiKey_L, viz::Go::kLessons},
    {ImGuiMod_Ctrl | ImGuiKey_R, viz::RunCommand::kRun},
    {ImGuiMod_Ctrl | ImGuiKey_E, viz::Tool::kExport},
});

bool makes_a_character(ImGuiKeyChord chord) {
  const int key = chord & ~ImGuiMod_Mask_;
  return key == ImGuiKey_Space || (key >= ImGuiKey_0 && key <= ImGuiKey_Z) ||
         (key >= ImGuiKey_Apostrophe && key <= ImGuiKey_GraveAccent) ||
         (key >= ImGuiKey_Keypad0 && key <= ImGuiKey_KeypadAdd);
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
  for (const Binding& binding : kBindings) {
    if (takes_text && makes_a_character(binding.keys)) continue;
    const bool repeats =
        is_one_of(binding.action, viz::Transport::kNextStep, viz::Transport::kPreviousStep);
    if (is_chord_pressed(binding.keys, repeats)) actions.push_back(binding.action);
  }
  if (takes_text) return actions;
  int key = ImGuiKey_1;
  for (const std::string& name : viz::view_names()) {
    if (ImGui::IsKeyPressed(static_cast<ImGuiKey>(key++), false)) {
      actions.emplace_back(viz::ShowView{name});
    }
  }
  return actions;
}

bool takes_wheel(const viz::Hotspot& hotspot) {
  return viz::holds<viz::Scroll, viz::Timeline>(hotspot.action);
}
bool takes_drag(const viz::Hotspot& hotspot) {
  return viz::holds<viz::Scrub, viz::Timeline>(hotspot.action);
}

const viz::Hotspot* topmost(const viz::Scene& scene, viz::Point pointer,
                            bool (*wanted)(const viz::Hotspot&)) {
  for (auto hotspot = scene.hotspots.rbegin(); hotspot != scene.hotspots.rend(); ++hotspot) {
    if (hotspot->rect.contains(pointer) && wanted(*hotspot)) return &*hotspot;
  }
  return nullptr;
}

double along(viz::Rect rect, float x) { return (x - rect.x) / rect.w; }

void turn_wheel(const viz::Hotspot& hotspot, viz::Point pointer, float notches,
                player::Session& session) {
  if (const auto* pane = std::get_if<viz::Scroll>(&hotspot.action)) {
    session.viewport().scroll(
        *pane, static_cast<int>(-std::copysign(std::ceil(2 * std::abs(notches)), notches)));
  } else {
    session.viewport().zoom(std::pow(1.3, notches), along(hotspot.rect, pointer.x));
  }
}

}  // namespace

void Interaction::drag(viz::Point pointer, player::Session& session) {
  if (viz::holds<viz::Timeline>(held_->action)) {
    session.viewport().pan((last_pointer_.x - pointer.x) / held_->rect.w);
  } else if (session.view()) {
    session.apply(
        viz::Seek{viz::position_on_track(session.view()->story(), along(held_->rect, pointer.x))});
  }
  last_pointer_ = pointer;
}

std::vector<viz::Action> Interaction::read(const viz::Scene& scene, player::Session& session,
                                           bool takes_text) {
  std::vector<viz::Action> actions = read_keys(takes_text);
  const ImGuiIO& io = ImGui::GetIO();
  pointer_.reset();
  if (io.WantCaptureMouse || !ImGui::IsMousePosValid()) return actions;
  const float scale = scene.width / io.DisplaySize.x;
  const viz::Point pointer{io.MousePos.x * scale, io.MousePos.y * scale};

  pointer_ = pointer;
  const std::optional<viz::Hotspot> target = viz::clickable_at(scene, pointer);
  const viz::Hotspot* handle = topmost(scene, pointer, takes_drag);
  if (target || (handle && viz::holds<viz::Scrub>(handle->action))) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  }
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    held_ = handle ? std::optional(*handle) : std::nullopt;
    last_pointer_ = pointer;
  }
  if (held_ && ImGui::IsMouseDown(ImGuiMouseButton_Left)) drag(pointer, session);
  // On a timeline, only a press that did not become a drag is a click.
  const bool clicked = handle ? ImGui::IsMouseReleased(ImGuiMouseButton_Left) && held_ &&
                                    io.MouseDragMaxDistanceSqr[0] < 16
                              : ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (target && clicked) actions.push_back(target->action);
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) held_.reset();

  if (const viz::Hotspot* pane =
          io.MouseWheel != 0 ? topmost(scene, pointer, takes_wheel) : nullptr) {
    turn_wheel(*pane, pointer, io.MouseWheel, session);
  }
  return actions;
}

}  // namespace warpwatch::app
