#include "app/desktop/editor/fix_panel.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/desktop/style.hpp"
#include "app/desktop/widgets.hpp"
#include "base/text.hpp"
#include "viz/frame/sections.hpp"
#include "viz/text/findings.hpp"

namespace warpwatch::app {
namespace {

/// Those that change, and one on either side.
std::vector<std::string_view> telling_lines(std::string_view diff) {
  std::vector<std::string_view> all, kept;
  while (!diff.empty()) all.push_back(take_until(diff, '\n'));
  std::erase_if(all, [](std::string_view line) {
    return line.starts_with("--- a/") || line.starts_with("+++ b/");
  });
  const auto changes = [&](std::size_t at) {
    return at < all.size() && (all[at].starts_with('+') || all[at].starts_with('-'));
  };
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (!all[at].starts_with("@@") && (changes(at - 1) || changes(at) || changes(at + 1))) {
      kept.push_back(all[at]);
    }
  }
  return kept;
}

}  // namespace

void FixPanel::start() {
  if (job_ || !session_.run()) return;
  if (!workbench_.is_as_sent()) return session_.notify(session_.look().words("fix.edited"));
  offer_.reset();
  runs_ended_ = session_.runs_ended();
  job_ = std::make_unique<player::Job<Fix>>(
      threads_, [input = session_.input(), settings = session_.run()->settings,
                 words = session_.look().words](const Observer& observer) {
        return find_fix(input, settings, words, observer);
      });
}

Document* FixPanel::document_of(const MendedFile& file) const {
  const Documents& documents = workbench_.documents();
  const std::optional<FileId> index = file.id == 0 ? 0 : documents.index_of(file.original.path);
  return index ? documents.all()[*index].get() : nullptr;
}

bool FixPanel::texts_are(const Fix& fix, bool mended) const {
  return std::ranges::all_of(fix.files, [&](const MendedFile& file) {
    const Document* const document = document_of(file);
    return document &&
           document->buffer().text() == (mended ? file.mended.text : file.original.text);
  });
}

void FixPanel::put_in(const Fix& fix, bool mended, const std::set<LineName>& switches_off) {
  for (const MendedFile& file : fix.files) {
    document_of(file)->buffer().replace_text(mended ? file.mended.text : file.original.text);
  }
  workbench_.run(switches_off);
  runs_ended_ = session_.runs_ended() + 1;
}

void FixPanel::take(Fix fix) {
  const viz::Catalog& words = session_.look().words;
  if (fix.result != Fix::Result::kMended) {
    return session_.notify(viz::sentence(words, fix.remarks.front()));
  }
  if (!texts_are(fix, false)) return session_.notify(words("fix.edited"));
  Offer offer{.fix = std::move(fix), .switches_off = session_.run()->settings.edits.off};
  for (const MendedFile& file : offer.fix.files) {
    offer.diff += unified_diff(file.original.path, file.original.text, file.mended.text);
  }
  put_in(offer.fix, true, {});
  offer_ = std::move(offer);
}

void FixPanel::update() {
  if (job_ && (session_.runs_ended() != runs_ended_ || session_.is_running())) cancel();
  if (job_ && job_->finished()) {
    auto [fix, error, notes] = job_->take();
    cancel();
    if (fix) take(std::move(*fix));
    if (!error.empty()) session_.notify(error);
  }
  if (job_) session_.set_side_activity(viz::Activity{session_.look().words("fix.searching")});
  if (offer_ && (session_.runs_ended() > runs_ended_ || !texts_are(offer_->fix, true))) {
    offer_.reset();
  }
  if (!offer_ || session_.runs_ended() < runs_ended_) return;
  if (!std::exchange(offer_->is_compared, true) && !session_.comparing()) {
    session_.apply(viz::RunCommand::kCompare);
  }
  show(*offer_);
}

void FixPanel::show(const Offer& offer) {
  using viz::Role;
  const viz::Look look = session_.look();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  // It covers the verdict and the transport, and leaves the two runs in sight.
  const float margin = on_screen(viz::kMargin);
  ImGui::SetNextWindowPos({screen.x / 2, screen.y - margin / 2}, ImGuiCond_Always, {0.5F, 1});
  ImGui::SetNextWindowSizeConstraints({screen.x - 2 * margin, 0},
                                      {screen.x - 2 * margin, screen.y * 0.4F});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_PopupBg));
  ImGui::Begin("fix", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoSavedSettings |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
  ImGui::PopStyleColor();

  float room = ImGui::GetContentRegionAvail().x;
  const bool keeps = button_on_right(room, look.words("fix.keep"), true),
             undoes = button_on_right(room, look.words("fix.undo"));
  std::string remarks;
  for (const std::string& remark : offer.fix.remarks) {
    append_item(remarks, viz::sentence(look.words, remark), " ");
  }
  one_line(remarks, viz::kLabel, room);
  for (const std::string_view line : telling_lines(offer.diff)) {
    const viz::Color color = look.theme[line.starts_with('+')   ? Role::kWrittenText
                                        : line.starts_with('-') ? Role::kWrongText
                                                                : Role::kSecondary];
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(color.r, color.g, color.b, color.a));
    paragraph(line, viz::kCode);
    ImGui::PopStyleColor();
  }
  ImGui::End();
  if (!keeps && !undoes) return;
  if (session_.comparing()) session_.apply(viz::RunCommand::kCompare);
  if (undoes) put_in(offer.fix, false, offer.switches_off);
  offer_.reset();
}

}  // namespace warpwatch::app
