#include "app/desktop/editor/file_dialog.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <optional>
#include <tuple>
#include <utility>

#include "app/desktop/editor/recent_files.hpp"
#include "app/desktop/editor/typing.hpp"
#include "app/desktop/widgets.hpp"
#include "app/runs/opening.hpp"
#include "capture/process/folders.hpp"
#include "viz/frame/sections.hpp"
#include "viz/views/parts.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;
using viz::Rect;
using viz::Role;

bool can_open(const fs::path& file) {
  constexpr std::array kExtensions = {".cu", ".cuh", ".c", ".cc", ".cpp", ".txt", ".toml", ".wwt"};
  return std::ranges::any_of(kExtensions, [&](const char* extension) {
    return strcasecmp(file.extension().c_str(), extension) == 0;
  });
}

std::string local_time(fs::file_time_type time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(
      std::chrono::time_point_cast<std::chrono::seconds>(std::chrono::file_clock::to_sys(time)));
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%F %R", localtime_r(&seconds, &parts));
  return text.data();
}

/// A row that lights up under the pointer. What it holds is laid over it afterwards.
bool selectable_row(const void* id, float height, float width = 0) {
  const ImVec2 start = ImGui::GetCursorPos();
  ImGui::PushID(id);
  const bool clicked = ImGui::Selectable("##row", false, 0, {width, height});
  ImGui::PopID();
  ImGui::SetCursorPos(start);
  return clicked;
}

void show_entry_icon(bool is_folder) {
  ImGui::Dummy({on_screen(28), ImGui::GetFrameHeight()});
  const ImVec2 corner = ImGui::GetItemRectMin();
  const auto at = [&](float x, float y) {
    return ImVec2(corner.x + on_screen(x), corner.y + on_screen(y));
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 color = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  if (is_folder) {
    list.AddRectFilled(at(2, 10), at(13, 18), color, on_screen(2));
    list.AddRectFilled(at(2, 14), at(26, 30), color, on_screen(3));
  } else {
    list.AddRect(at(5, 9), at(23, 31), color, on_screen(3), ImGui::GetStyle().FrameBorderSize);
  }
  ImGui::SameLine();
}

/// A file's name over a detail.
bool shortcut(const void* id, const std::string& name, const std::string& detail, float width) {
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
  const bool clicked = selectable_row(id, 2 * ImGui::GetFrameHeight(), width);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  one_line(name, viz::kCode, width);
  ImGui::PopStyleVar();
  one_line(detail, viz::kNote, width);
  ImGui::PopStyleVar();
  return clicked;
}

void show_heading(const std::string& text) {
  one_line(text, viz::kHeading, ImGui::GetContentRegionAvail().x);
}

/// Where a save is first offered: a header belongs where its `#include` finds it.
fs::path suggested_file(const Documents& documents) {
  const Document& document = documents.shown();
  if (document.file()) return *document.file();
  const std::optional<fs::path>& input = documents.input().file();
  const fs::path home = input ? input->parent_path() : fs::current_path();
  const fs::path included = home / document.name();
  std::error_code absent;
  return fs::is_directory(included.parent_path(), absent) ? included : home / included.filename();
}

}  // namespace

FileDialog::FileDialog(Workbench& workbench, Purpose purpose)
    : workbench_(workbench), purpose_(purpose), recent_(recent_files()), drafts_(left_drafts()) {
  const fs::path suggested = suggested_file(workbench.documents());
  if (purpose == Purpose::kSave) name_ = suggested.filename();
  enter(suggested.parent_path());
}

void FileDialog::enter(const fs::path& folder) {
  folder_ = fs::weakly_canonical(folder);
  is_new_folder_ = true;
  is_project_ = purpose_ == Purpose::kOpen && is_project(folder_);
  entries_.clear();
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, unreadable)) {
    const bool is_folder = entry.is_directory(unreadable);
    if (entry.path().filename().native().starts_with('.')) continue;
    if (is_folder || can_open(entry)) entries_.push_back({entry, is_folder});
  }
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return std::tie(b.is_folder, a.path) < std::tie(a.is_folder, b.path);
  });
  if (folder_.has_relative_path()) entries_.insert(entries_.begin(), {folder_ / "..", true});
}

fs::path FileDialog::named() const {
  fs::path path = folder_ / capture::expand_home(name_);
  std::error_code absent;
  const bool lacks_extension =
      purpose_ == Purpose::kSave && !path.has_extension() && !fs::is_directory(path, absent);
  return lacks_extension ? path += ".cu" : path;
}

void FileDialog::choose(const fs::path& path) {
  if (fs::is_directory(path)) {
    if (path == named()) {
      name_ = purpose_ == Purpose::kSave ? fs::path(workbench_.document().name()).filename() : "";
    }
    return enter(path);
  }
  if (purpose_ == Purpose::kSave) {
    workbench_.documents().save(path);
  } else {
    workbench_.open(path);
  }
  is_open_ = false;
}

void FileDialog::show_entries(Rect list) {
  if (std::exchange(is_new_folder_, false)) ImGui::SetNextWindowScroll({0, 0});
  const Pane pane("entries", list, true);
  std::optional<Entry> picked;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, on_screen(2));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      if (selectable_row(&entry, ImGui::GetFrameHeight())) picked = entry;
      show_entry_icon(entry.is_folder);
      one_line(entry.path.filename().string(), viz::kCode, ImGui::GetContentRegionAvail().x);
    }
  }
  ImGui::PopStyleVar();
  if (!picked) return;
  if (purpose_ == Purpose::kSave && !picked->is_folder) {
    name_ = picked->path.filename();
  } else {
    choose(picked->path);
  }
}

void FileDialog::show_title(const viz::Catalog& words, Rect strip) const {
  constexpr viz::TextStyle kFolder = viz::kCode.in(Role::kSecondary);
  const Pane pane("folder", strip);
  const bool saves = purpose_ == Purpose::kSave;
  show_heading(words(saves ? "editor.files.save_as" : "editor.files.open_title"));
  ImGui::SameLine(0, on_screen(20));
  const float room = ImGui::GetContentRegionAvail().x;
  one_line(shorten_path(folder_.string(), kFolder, room), kFolder, room);
}

void FileDialog::show_name(const viz::Catalog& words, Rect strip) {
  const Pane pane("name", strip);
  float room = ImGui::GetContentRegionAvail().x;
  if (button_on_right(room, words("frame.cancel")) || is_pressed(ImGuiKey_Escape)) is_open_ = false;
  // Replacing another file takes a click on a button that says so.
  const bool saves = purpose_ == Purpose::kSave;
  std::error_code absent;
  const bool replaces =
      saves && fs::is_regular_file(named(), absent) && named() != workbench_.document().file();
  // Opening a project runs its build, so entering its folder does not.
  const bool opens_project = is_project_ && name_.empty();
  const char* verb = opens_project ? "editor.files.open_project"
                     : replaces    ? "editor.files.replace"
                     : saves       ? "editor.save"
                                   : "editor.open";
  const bool confirmed = button_on_right(room, words(verb), true);

  const bool is_idle = !ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown() &&
                       !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  const bool takes_keys = !std::exchange(has_appeared_, true) || is_idle;
  const UseFont font(viz::kCode);
  ImGui::SetNextItemWidth(room);
  const bool entered = text_field("##name", name_, words("editor.files.name_hint"), takes_keys);
  if (opens_project && name_.empty() && (confirmed || entered)) {
    workbench_.open(folder_);
    is_open_ = false;
  } else if (confirmed || (entered && !replaces)) {
    choose(named());
  }
}

void FileDialog::show_drafts(const viz::Catalog& words) {
  if (drafts_.empty()) return;
  show_heading(words("editor.files.drafts"));
  std::optional<LeftDraft> discarded, restored;
  for (const LeftDraft& draft : drafts_) {
    float room = ImGui::GetContentRegionAvail().x;
    ImGui::PushID(&draft);
    if (button_on_right(room, words("editor.discard"))) discarded = draft;
    ImGui::PopID();
    const std::string detail = local_time(draft.written) + "  " + draft.glimpse;
    if (shortcut(&draft, draft.origin.filename(), detail, room)) restored = draft;
  }
  if (discarded) {
    workbench_.discard(*discarded);
    drafts_ = left_drafts();
  }
  if (restored) {
    workbench_.restore(*restored);
    is_open_ = false;
  }
}

void FileDialog::show_shortcuts(const viz::Catalog& words, Rect panel) {
  const Pane pane("shortcuts", panel, true);
  const float room = ImGui::GetContentRegionAvail().x;
  if (purpose_ == Purpose::kOpen) {
    if (button(words("editor.files.new"), false, room)) {
      workbench_.open_text("");
      is_open_ = false;
    }
    paragraph(words("editor.files.other_ways"), viz::kNote);
    show_drafts(words);
  }
  if (!recent_.empty()) show_heading(words("editor.files.recent"));
  for (const fs::path& file : recent_) {
    const std::string folder = shorten_path(file.parent_path().string(), viz::kNote, room);
    if (shortcut(&file, file.filename(), folder, room)) {
      choose(purpose_ == Purpose::kOpen ? file : file.parent_path());
    }
  }
}

bool FileDialog::show(const viz::Canvas& canvas, Rect browser, Rect side) {
  canvas.box(side, Role::kPanel, viz::kPanelRadius);
  canvas.box(browser, Role::kPanel, viz::kPanelRadius);
  const Rect title = browser.cut_top(kStripHeight), name = browser.cut_bottom(kStripHeight);
  viz::draw_divider(canvas, browser, browser.y);
  viz::draw_divider(canvas, browser, browser.bottom());
  show_title(canvas.words(), title);
  show_entries(browser.inset(0, 2));
  show_shortcuts(canvas.words(), side);
  show_name(canvas.words(), name);
  return is_open_;
}

}  // namespace warpwatch::app
