#include "app/desktop/menus.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>

#include "app/desktop/widgets.hpp"
#include "viz/text/findings.hpp"

namespace warpwatch::app {
namespace {

constexpr std::array kMenus = {viz::Menu::kFindings, viz::Menu::kLaunches, viz::Menu::kBlocks,
                               viz::Menu::kWarps,    viz::Menu::kCell,     viz::Menu::kRowWidths};

std::string popup_id(viz::Menu menu) { return "menu" + std::to_string(static_cast<int>(menu)); }

/// Makes only those in sight, where all are of one height. Returns what was clicked.
std::optional<viz::Action> pick(const player::MenuContent& menu, bool are_alike) {
  std::optional<viz::Action> picked;
  const auto list = [&](int from, int to) {
    for (int at = from; at < to; ++at) {
      const player::MenuEntry entry = menu.entry(at);
      const std::string label = as_label(entry.label) + "##" + std::to_string(at);
      if (ImGui::Selectable(label.c_str())) picked = entry.action;
      if (!entry.detail.empty()) ImGui::TextDisabled("%s", entry.detail.c_str());
    }
  };
  if (!are_alike) {
    list(0, static_cast<int>(menu.entries));
    return picked;
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(menu.entries));
  while (clipper.Step()) list(clipper.DisplayStart, clipper.DisplayEnd);
  return picked;
}

/// A click on a switch opens its line.
void list_audit(const Audit& audit, player::Session& session) {
  const viz::Catalog& words = session.look().words;
  for (const SwitchAudit& entry : audit.switches) {
    const std::string label = words(
        "window.audit.entry", {{"line", session.run()->trace.source.name_of(entry.line).text()},
                               {"text", entry.sentence}});
    if (ImGui::Selectable(as_label(label).c_str())) session.apply(viz::InspectLine{entry.line});
    for (const auto& [finding, text, lines] : entry.errors) {
      ImGui::TextDisabled("%s", viz::sentence(words, text.message).c_str());
    }
  }
  for (const std::string& caveat : audit.caveats) {
    ImGui::TextDisabled("%s", viz::sentence(words, caveat).c_str());
  }
}

}  // namespace

Menus::Menus(player::Session& session, std::function<void()> wake)
    : session_(session), audit_(session, std::move(wake)) {}

void Menus::open(viz::Menu menu) {
  if (session_.view()) ImGui::OpenPopup(popup_id(menu).c_str());
}

void Menus::show() {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  for (std::size_t i = 0; i < kMenus.size(); ++i) {
    ImGui::SetNextWindowSizeConstraints({0, 0}, {screen.x * 0.9F, screen.y * 0.9F});
    if (kMenus[i] == viz::Menu::kFindings) {  // It grows upwards from the verdict strip.
      ImGui::SetNextWindowPos({screen.x / 2, screen.y - on_screen(170)}, ImGuiCond_Always,
                              {0.5F, 1});
      ImGui::SetNextWindowSizeConstraints({screen.x * 0.6F, 0}, {screen.x * 0.9F, screen.y * 0.8F});
    }
    if (!ImGui::BeginPopup(popup_id(kMenus[i]).c_str())) continue;
    try {
      fill(kMenus[i]);
    } catch (const Error& error) {
      session_.notify(error.what());
    }
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
}

void Menus::fill(viz::Menu which) {
  const player::MenuContent menu = player::content_of(which, session_);
  if (ImGui::IsWindowAppearing()) {
    refusal_.clear();
    typed_.clear();
  }
  ImGui::PushTextWrapPos(36 * ImGui::GetFontSize());
  if (!menu.prompt.empty()) ImGui::TextUnformatted(menu.prompt.c_str());
  const player::MenuField* entered = nullptr;
  for (const player::MenuField& field : menu.fields) {
    ImGui::SetNextItemWidth((field.label.empty() ? 20 : 5) * ImGui::GetFontSize());
    std::string& text = typed_.try_emplace(field.label, field.value).first->second;
    const bool takes_keys = ImGui::IsWindowAppearing() && &field == menu.fields.data();
    if (text_field((as_label(field.label) + "##field").c_str(), text, field.hint, takes_keys)) {
      entered = &field;
    }
  }
  if (!refusal_.empty()) ImGui::TextDisabled("%s", refusal_.c_str());
  const std::optional<viz::Action> picked = pick(menu, which != viz::Menu::kFindings);
  if (!menu.footnotes.empty()) ImGui::Separator();
  for (const std::string& footnote : menu.footnotes) ImGui::TextDisabled("%s", footnote.c_str());
  if (which == viz::Menu::kFindings && !session_.run()->trace.source.switches.empty()) audit();
  ImGui::PopTextWrapPos();
  if (picked) return session_.apply(*picked);
  if (entered) enter(*entered);
}

void Menus::enter(const player::MenuField& field) {
  try {
    field.enter(typed_[field.label]);
    ImGui::CloseCurrentPopup();
  } catch (const Error& error) {
    refusal_ = error.what();
  }
}

/// A button, then progress, then what each switch is needed for.
void Menus::audit() {
  const viz::Catalog& words = session_.look().words;
  ImGui::Separator();
  audit_.poll();
  const auto& result = audit_.result();
  if (audit_.is_running()) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(words("window.audit.running").c_str());
    ImGui::SameLine();
    if (button(words("frame.cancel"))) audit_.cancel();
  } else if (result.value) {
    list_audit(*result.value, session_);
  } else {
    if (!result.error.empty()) ImGui::TextDisabled("%s", result.error.c_str());
    if (button(words("window.audit.start"))) audit_.start();
  }
}

}  // namespace warpwatch::app
