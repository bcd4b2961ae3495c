#include "app/desktop/editor/side_panel.hpp"

#include <algorithm>
#include <utility>

#include "app/desktop/editor/forms.hpp"
#include "app/desktop/widgets.hpp"
#include "base/text.hpp"
#include "viz/frame/sections.hpp"
#include "viz/text/coverage.hpp"
#include "viz/text/findings.hpp"

namespace warpwatch::app {
namespace {

using viz::Rect;
using viz::Role;

constexpr viz::TextStyle kPrinted{20, viz::Face::kMono};

/// The compiler repeats each faulty line, with its macros expanded and a caret beneath. That wraps
/// badly here, and the line itself is in sight.
std::string without_excerpts(std::string_view messages) {
  std::string kept;
  for (std::size_t previous = 0; !messages.empty();) {
    const std::string_view line =
        messages.substr(0, std::min(messages.find('\n'), messages.size() - 1) + 1);
    messages.remove_prefix(line.size());
    if (line.find('^') != std::string_view::npos &&
        line.find_first_not_of(" \t|^~\n") == std::string_view::npos) {
      kept.resize(previous);
    } else {
      previous = kept.size();
      kept += line;
    }
  }
  return kept;
}

}  // namespace

SidePanel::SidePanel(const player::Session& session, Workbench& workbench)
    : session_(session), workbench_(workbench) {}

void SidePanel::go_to(Page page) {
  page_ = page;
  scrolls_to_top_ = true;
}

void SidePanel::clear(Page page) {
  transcript_.clear();
  go_to(page);
}

void SidePanel::add_passages(const char* heading, std::string_view text, Role role) {
  constexpr std::size_t kMostLines = 400, kLongestLine = 400;
  if (text.empty()) return;
  const viz::Catalog& words = session_.look().words;
  transcript_.push_back({words(heading), viz::kStrongLabel.in(role)});
  for (std::size_t count = 0; !text.empty() && count < kMostLines; ++count) {
    std::string line(take_until(text, '\n').substr(0, kLongestLine));
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
    const auto said = workbench_.read_diagnostics(line);
    transcript_.push_back({std::move(line), kPrinted, said.empty() ? 0 : said.front().line});
  }
  if (!text.empty()) {
    transcript_.push_back({words("editor.output.more", {{"bytes", text.size()}}), viz::kNote});
  }
  transcript_.push_back({" ", viz::kNote});
}

void SidePanel::add_findings(const player::Run& run) {
  const viz::Catalog& words = session_.look().words;
  for (const trace::Finding& finding : run.analysis.findings) {
    const viz::FindingText text = viz::describe(words, run.trace, finding);
    const std::vector<Line> lines = analysis::lines_of(finding);
    const Line line = lines.empty() ? 0 : workbench_.as_sent(run.trace.source, lines.front());
    const Role role = finding.is_error() ? Role::kWrongText : Role::kWaitingText;
    transcript_.insert(transcript_.end(),
                       {{text.title, viz::kStrongLabel.in(role), line},
                        {viz::sentence(words, text.message), viz::kNote.in(Role::kText), line},
                        {viz::sentence(words, text.fix), viz::kNote, line},
                        {" ", viz::kNote}});
  }
}

void SidePanel::read_run() {
  transcript_.clear();
  add_passages("frame.failed", without_excerpts(session_.error()), Role::kWrongText);
  if (const player::Run* run = session_.error().empty() ? session_.run() : nullptr) {
    const trace::Outcome& outcome = run->trace.outcome;
    add_passages("editor.output.printed", outcome.standard_output, Role::kText);
    add_passages("editor.output.errors", outcome.standard_error, Role::kWaitingText);
    const viz::Catalog& words = session_.look().words;
    const std::string why = viz::why_stopped(words, outcome);
    transcript_.push_back({why.empty()
                               ? words("editor.output.status", {{"status", outcome.exit_code}})
                               : viz::sentence(words, why),
                           viz::kNote});
    transcript_.push_back({" ", viz::kNote});
    add_findings(*run);
  }
  add_passages("editor.output.notes", without_excerpts(session_.run_notes()), Role::kText);
  if (page_ == kOutput) scrolls_to_top_ = true;
}

void SidePanel::show_output() {
  const viz::Look look = session_.look();
  if (transcript_.empty()) paragraph(look.words("editor.output.none"), viz::kNote);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, on_screen(2));
  for (const Passage& passage : transcript_) {
    ImGui::PushStyleColor(ImGuiCol_Text, color_of(look.theme[passage.style.paint]));
    paragraph(passage.text, passage.style);
    ImGui::PopStyleColor();
    if (passage.line == 0 || !ImGui::IsItemHovered()) continue;
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsItemClicked()) workbench_.go_to(passage.line);
  }
  ImGui::PopStyleVar();
}

void SidePanel::show_tabs(Rect strip) {
  std::vector<Tab> tabs;
  for (const char* key :
       {"editor.output.tab", "editor.input.tab", "editor.knobs.tab", "editor.launch.tab"}) {
    const std::string label = session_.look().words(key);
    tabs.push_back({label, label});
  }
  if (workbench_.forms.launches.empty()) tabs.pop_back();
  if (page_ >= tabs.size()) go_to(kOutput);
  const Pane pane("pages", strip);
  const UseFont font(viz::kStrongLabel);
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, on_screen(24));
  const auto chosen = static_cast<Page>(tab_bar(tabs, page_));
  ImGui::PopStyleVar();
  if (chosen != page_) go_to(chosen);
}

bool SidePanel::show(const viz::Canvas& canvas, Rect panel) {
  canvas.box(panel, Role::kPanel, viz::kPanelRadius);
  workbench_.refresh_forms();
  show_tabs(panel.cut_top(kStripHeight - 6));

  const viz::Catalog& words = canvas.words();
  bool wants_run = false;
  if (page_ != kOutput) {
    const Pane foot("apply", panel.cut_bottom(kStripHeight));
    float room = ImGui::GetContentRegionAvail().x;
    wants_run = button_on_right(room, words("editor.apply"), true);
  }
  if (std::exchange(scrolls_to_top_, false)) ImGui::SetNextWindowScroll({0, 0});
  const Pane body("page", panel.inset(0, 6), true);
  if (page_ == kOutput) show_output();
  if (page_ == kInput) wants_run |= show_input_form(words, workbench_.forms);
  if (page_ == kKnobs) wants_run |= show_knobs_form(words, workbench_.forms);
  if (page_ == kLaunch) wants_run |= show_launch_form(words, workbench_.forms);
  if (wants_run && page_ == kInput) go_to(kOutput);
  return wants_run;
}

}  // namespace warpwatch::app
