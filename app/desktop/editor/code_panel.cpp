#include "app/desktop/editor/code_panel.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "app/desktop/editor/typing.hpp"
#include "app/desktop/widgets.hpp"
#include "viz/frame/sections.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::app {
namespace {

using viz::Rect;
using viz::Role;

constexpr float kFileTabsHeight = 54;

/// The gravest first.
std::vector<LineMessage> messages_in(FileId file, std::vector<capture::Diagnostic> diagnostics) {
  constexpr std::array kRoles = {Role::kSecondary, Role::kWaiting, Role::kWrong};
  std::ranges::stable_sort(diagnostics, std::greater(), &capture::Diagnostic::level);
  std::vector<LineMessage> messages;
  for (const auto& [line, level, message] : diagnostics) {
    if (line.file() != file) continue;
    messages.push_back(
        {static_cast<int>(line.number()) - 1, kRoles[static_cast<int>(level)], message});
  }
  return messages;
}

/// The file's own name, with as many of its folders as tell it from the others.
std::string short_name(const Document& document, const Documents& documents) {
  const std::string& path = document.name();
  for (std::size_t slash = path.rfind('/'); slash != std::string::npos && slash > 0;
       slash = path.rfind('/', slash - 1)) {
    const auto ends_alike = [&](const auto& other) {
      return ("/" + other->name()).ends_with(std::string_view(path).substr(slash));
    };
    if (std::ranges::count_if(documents.all(), ends_alike) == 1) return path.substr(slash + 1);
  }
  return path;
}

/// A question over the code. Gives the number of the answer that was clicked.
std::optional<int> offer(const viz::Canvas& canvas, Rect& panel, const char* question,
                         const std::filesystem::path& file,
                         std::initializer_list<const char*> answers) {
  const Rect strip = panel.cut_top(kStripHeight);
  canvas.box(strip, viz::tint(Role::kWaiting));
  const Pane pane(question, strip);
  float room = ImGui::GetContentRegionAvail().x;
  std::optional<int> chosen;
  for (int i = static_cast<int>(answers.size()) - 1; i >= 0; --i) {
    if (button_on_right(room, canvas.words()(answers.begin()[i]))) chosen = i;
  }
  one_line(canvas.words()(question, {{"name", file.filename().string()}}), viz::kLabel, room);
  return chosen;
}

}  // namespace

void CodePanel::take_keys() {
  Documents& documents = workbench_.documents();
  const std::size_t count = documents.all().size();
  const auto step_if = [&](ImGuiKeyChord keys, ImGuiKey other_key, std::size_t step) {
    if (is_pressed(keys, true) || is_pressed(ImGuiMod_Ctrl | other_key, true)) {
      documents.show(*documents.all()[(documents.shown_index() + step) % count]);
    }
  };
  step_if(ImGuiMod_Ctrl | ImGuiKey_Tab, ImGuiKey_PageDown, 1);
  step_if(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Tab, ImGuiKey_PageUp, count - 1);

  if (!is_pressed(ImGuiMod_Ctrl | ImGuiKey_F)) return;
  const TextBuffer& buffer = documents.shown().buffer();
  const std::string_view selected = buffer.slice(buffer.selection());
  if (!selected.empty() && selected.find('\n') == std::string_view::npos) needle_ = selected;
  is_searching_ = search_takes_keys_ = true;
}

CodePanel::Request CodePanel::show_header(const viz::Catalog& words, Rect strip) {
  constexpr viz::TextStyle kName = viz::kCode.with(viz::Face::kMonoBold);
  const Pane pane("header", strip);
  float room = ImGui::GetContentRegionAvail().x;
  Request request = Request::kNone;
  if (button_on_right(room, words("editor.picture"))) request = Request::kLeave;
  if (button_on_right(room, words("editor.save"))) request = Request::kSave;
  if (button_on_right(room, words("editor.open"))) request = Request::kOpen;

  const Documents& documents = workbench_.documents();
  const Document& document = documents.shown();
  one_line(shorten_path(document.name(), kName, room * 0.55F), kName, room * 0.55F);
  ImGui::SameLine(0, on_screen(16));
  const bool is_copy = !document.file() && !documents.opened().path.empty();
  const char* state = !documents.is_included(document) ? "editor.not_included"
                      : document.is_modified()         ? "editor.unsaved"
                      : is_copy                        ? "editor.copy"
                                                       : "editor.hint";
  one_line(words(state), viz::kNote, room - ImGui::GetItemRectSize().x - on_screen(16));
  return request;
}

void CodePanel::show_tabs(Rect strip) {
  Documents& documents = workbench_.documents();
  std::vector<Tab> tabs;
  for (const auto& document : documents.all()) {
    Tab& tab = tabs.emplace_back(Tab{short_name(*document, documents), document->name()});
    tab.is_unsaved = document->is_modified();
    if (!documents.is_included(*document)) tab.color = color_of(theme_[Role::kSecondary]);
  }
  for (const capture::Diagnostic& diagnostic : workbench_.diagnostics()) {
    Tab& tab = tabs[diagnostic.line.file()];
    if (diagnostic.level != capture::MessageLevel::kError || tab.color) continue;
    tab.label.insert(0, "⚠ ");
    tab.color = color_of(theme_[Role::kWrongText]);
  }

  const Pane pane("files", strip);
  const UseFont font(viz::kCode);
  // The list of all files is a button that only many of them need.
  const ImGuiTabBar* bar = ImGui::TabBarFindByID(ImGui::GetID("tabs"));
  const bool overflows = bar && bar->WidthAllTabsIdeal > ImGui::GetContentRegionAvail().x;
  ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, 0);
  const std::size_t chosen = tab_bar(
      tabs, documents.shown_index(),
      ImGuiTabBarFlags_FittingPolicyScroll | (overflows ? ImGuiTabBarFlags_TabListPopupButton : 0));
  ImGui::PopStyleVar();
  documents.show(*documents.all()[chosen]);
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClosePopupsExceptModals();
}

CodePanel::Request CodePanel::show_offers(const viz::Canvas& canvas, Rect& panel) {
  Request request = Request::kNone;
  if (Document* document = workbench_.documents().in_conflict()) {
    const auto answer = offer(canvas, panel, "editor.conflict", document->name(),
                              {"editor.take_theirs", "editor.keep_mine"});
    if (answer) document->resolve_conflict(answer == 0);
    if (answer == 0) request = Request::kRun;
  }
  if (const std::optional<LeftDraft> draft = workbench_.offered_draft()) {
    const auto answer =
        offer(canvas, panel, "editor.draft", draft->origin, {"editor.restore", "editor.discard"});
    if (answer == 0) workbench_.restore(*draft);
    if (answer == 1) workbench_.discard(*draft);
  }
  if (workbench_.has_paste_damage() &&
      offer(canvas, panel, "editor.paste_damage", {}, {"editor.mend"})) {
    workbench_.mend_paste_damage();
    request = Request::kRunAndLeave;
  }
  return request;
}

std::vector<TextRange> CodePanel::show_search(const viz::Catalog& words, Rect strip) {
  const Pane pane("search", strip);
  float room = ImGui::GetContentRegionAvail().x;
  if (button_on_right(room, words("frame.dismiss"))) is_searching_ = false;
  bool next = button_on_right(room, words("editor.find.next"));
  bool previous = button_on_right(room, words("editor.find.previous"));
  // After a click on either, typing must not replace the match in the code.
  const bool takes_keys = std::exchange(search_takes_keys_, false) || next || previous;

  const std::string before = needle_;
  const float tally_width = on_screen(160);
  {
    const UseFont font(viz::kCode);
    ImGui::SetNextItemWidth(room - tally_width);
    text_field("##needle", needle_, words("editor.find.hint"), takes_keys);
  }
  search_has_keys_ = ImGui::IsItemActive();
  const auto asks = [&](ImGuiKeyChord shift) {
    return is_pressed(shift | ImGuiKey_F3, true) ||
           (search_has_keys_ && is_pressed(shift | ImGuiKey_Enter, true));
  };
  next = next || asks(ImGuiMod_None);
  previous = previous || asks(ImGuiMod_Shift);

  TextBuffer& buffer = workbench_.document().buffer();
  if (next || previous || needle_ != before) {
    buffer.find(needle_, buffer.selection().from + (next ? 1 : 0), !previous);
  }
  std::vector<TextRange> matches = buffer.matches(needle_);
  if (!needle_.empty()) {
    ImGui::SameLine(0, on_screen(20));
    one_line(words("editor.find.matches", {{"count", matches.size()}}), viz::kNote,
             tally_width - on_screen(20));
  }
  return matches;
}

void CodePanel::show_code(const viz::Canvas& canvas, Rect area,
                          const std::vector<TextRange>& matches) {
  Documents& documents = workbench_.documents();
  TextBuffer& buffer = documents.shown().buffer();
  const bool has_keys = !a_field_has_the_keys();
  if (has_keys) take_typing(buffer, static_cast<int>(area.h / kRowHeight), canvas.words());
  const std::vector<LineMessage> messages =
      messages_in(documents.shown_index(), workbench_.diagnostics());
  std::vector<int> struck;
  for (const LineMessage& message : messages) {
    if (message.text == canvas.words()("editor.switched_off")) struck.push_back(message.row);
  }
  views_[&documents.shown()].show(canvas, area, buffer,
                                  {.has_cursor = has_keys || search_has_keys_,
                                   .messages = messages,
                                   .matches = matches,
                                   .struck = struck});
  if (!buffer.text().empty() || documents.shown_index() != 0) return;
  canvas.text(area.centre(), canvas.words()("editor.empty"),
              viz::kLabel.in(Role::kSecondary).centred());
}

CodePanel::Request CodePanel::show(const viz::Canvas& canvas, Rect panel) {
  take_keys();
  canvas.box(panel, Role::kPanel, viz::kPanelRadius);
  const Request clicked = show_header(canvas.words(), panel.cut_top(kStripHeight));
  viz::draw_divider(canvas, panel, panel.y);
  const Request answered = show_offers(canvas, panel);
  if (workbench_.documents().all().size() > 1) show_tabs(panel.cut_top(kFileTabsHeight));
  std::vector<TextRange> matches;
  search_has_keys_ = false;
  if (is_searching_) {
    matches = show_search(canvas.words(), panel.cut_bottom(kStripHeight));
    viz::draw_divider(canvas, panel, panel.bottom());
  }
  show_code(canvas, panel.inset(0, 10), matches);
  return clicked != Request::kNone ? clicked : answered;
}

}  // namespace warpwatch::app
