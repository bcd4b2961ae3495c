#include "app/desktop/menus.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>

#include "analysis/flow/cell_names.hpp"
#include "app/desktop/widgets.hpp"
#include "viz/text/findings.hpp"

namespace warpwatch::app {
namespace {

constexpr std::array kMenus = {viz::Menu::kFindings, viz::Menu::kLaunches, viz::Menu::kBlocks,
                               viz::Menu::kWarps,    viz::Menu::kCell,     viz::Menu::kRowWidths};

std::string popup_id(viz::Menu menu) { return "menu" + std::to_string(static_cast<int>(menu)); }

/// Lists `count` items, making only those in sight. Returns the one that was clicked.
std::optional<int> pick(int count, const std::function<std::string(int)>& label) {
  std::optional<int> picked;
  ImGuiListClipper clipper;
  clipper.Begin(count);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      if (ImGui::Selectable(as_label(label(i)).c_str())) picked = i;
    }
  }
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
  const std::array contents = {&Menus::findings, &Menus::launches, &Menus::blocks,
                               &Menus::warps,    &Menus::cell,     &Menus::row_widths};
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
      (this->*contents[i])();
    } catch (const Error& error) {
      session_.notify(error.what());
    }
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
}

void Menus::findings() {
  const viz::Catalog& words = session_.look().words;
  const player::Run& run = *session_.run();
  ImGui::PushTextWrapPos(36 * ImGui::GetFontSize());
  if (run.analysis.findings.empty()) {
    ImGui::TextUnformatted(words("window.menu.no_findings").c_str());
  }
  for (std::size_t i = 0; i < run.analysis.findings.size(); ++i) {
    const viz::FindingText text = viz::describe(words, run.trace, run.analysis.findings[i]);
    if (ImGui::Selectable((as_label(text.title) + "##" + std::to_string(i)).c_str())) {
      session_.apply(viz::ShowFinding{i});
    }
    ImGui::TextDisabled("%s", viz::sentence(words, text.message).c_str());
  }
  ImGui::Separator();
  for (const std::string& part : viz::describe_coverage(words, run.trace, run.analysis.coverage)) {
    ImGui::TextDisabled("%s", viz::sentence(words, part).c_str());
  }
  if (!run.trace.source.switches.empty()) audit();
  ImGui::PopTextWrapPos();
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

void Menus::launches() {
  const viz::Catalog& words = session_.look().words;
  const trace::Trace& trace = session_.run()->trace;
  if (ImGui::Selectable(words("window.menu.any").c_str())) session_.apply(viz::Select{});
  const auto picked = pick(static_cast<int>(trace.launches.size()), [&](int i) {
    const trace::Launch& launch = trace.launches[i];
    return words("window.menu.launch", {{"launch", analysis::launch_number(trace, i)},
                                        {"kernel", trace.kernels[launch.kernel].name},
                                        {"line", trace.calls[launch.call].line}});
  });
  if (picked) session_.apply(viz::Select{{.launch = *picked}});
}

void Menus::blocks() {
  const viz::Catalog& words = session_.look().words;
  const trace::Trace& trace = session_.run()->trace;
  const auto launch = session_.view()->story().shown.launch;
  if (!launch) return;
  const auto logs = trace.logs_of(*launch);
  ImGui::SetNextItemWidth(4 * ImGui::GetFontSize());
  ImGui::InputScalar("##block", ImGuiDataType_U64, &other_block_);
  other_block_ = std::min(other_block_, trace.launches[*launch].grid.count() - 1);
  ImGui::SameLine();
  if (button(words("window.menu.other_block"))) {
    ImGui::CloseCurrentPopup();
    session_.apply(viz::Select{{launch, other_block_}});
  }
  const auto picked = pick(static_cast<int>(logs.size()),
                           [&](int i) { return words("frame.block", {{"block", logs[i].block}}); });
  if (picked) session_.apply(viz::Select{{launch, logs[*picked].block}});
}

void Menus::warps() {
  const viz::Selection shown = session_.view()->story().shown;
  if (!shown.launch) return;
  const trace::Dim3 shape = session_.run()->trace.launches[*shown.launch].block;
  const auto picked = pick(static_cast<int>(trace::warps_in(shape)), [&](int i) {
    return session_.look().words("view.warp", {{"warp", i}});
  });
  if (picked) session_.apply(viz::Select{{shown.launch, shown.block, *picked}});
}

void Menus::cell() {
  const viz::Catalog& words = session_.look().words;
  if (ImGui::IsWindowAppearing()) refusal_.clear();
  ImGui::TextUnformatted(words("window.menu.cell").c_str());
  ImGui::SetNextItemWidth(20 * ImGui::GetFontSize());
  const bool is_entered = text_field("##cell", named_, "out[447]", ImGui::IsWindowAppearing());
  if (!refusal_.empty()) ImGui::TextDisabled("%s", refusal_.c_str());
  if (!is_entered) return;
  const viz::Selection shown = session_.view()->story().shown;
  player::Pointing pointing{.block = std::to_string(shown.block.value_or(0))};
  (named_.find_first_of("0123456789") == 0 ? pointing.thread : pointing.cell) = named_;
  if (!pointing.thread.empty() && shown.launch) {
    pointing.launch = analysis::launch_number(session_.run()->trace, *shown.launch);
  }
  try {
    session_.point_at(pointing);
    ImGui::CloseCurrentPopup();
  } catch (const Error& error) {
    refusal_ = error.what();
  }
}

void Menus::row_widths() {
  const trace::Trace& trace = session_.run()->trace;
  const auto launch = session_.view()->story().shown.launch;
  if (!launch) return;
  ImGui::TextUnformatted(session_.look().words("window.menu.row_widths").c_str());
  for (const std::string& name : analysis::flat_arrays(trace, *launch)) {
    std::uint64_t width = session_.row_widths().contains(name) ? session_.row_widths().at(name) : 0;
    ImGui::SetNextItemWidth(5 * ImGui::GetFontSize());
    if (ImGui::InputScalar(as_label(name).c_str(), ImGuiDataType_U64, &width)) {
      session_.apply(viz::SetRowWidth{name, width});
    }
  }
}

}  // namespace warpwatch::app
