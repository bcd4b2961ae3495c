#include "app/desktop/export_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>

#include "app/desktop/widgets.hpp"
#include "capture/process/folders.hpp"

namespace warpwatch::app {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPopup = "export";
/// In heights of the font.
constexpr float kLabelWidth = 4.5F, kFieldWidth = 24;

void start_row(const std::string& label) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("%s", label.c_str());
  ImGui::SameLine(kLabelWidth * ImGui::GetFontSize());
}

void set_field_width(float share) {
  ImGui::SetNextItemWidth(share * kFieldWidth * ImGui::GetFontSize());
}

bool radio(const std::string& label, bool chosen) {
  const bool clicked = radio_button(label, chosen);
  ImGui::SameLine(0, ImGui::GetFontSize());
  return clicked;
}

fs::path full_path(const std::string& typed) {
  std::error_code ignored;
  return fs::absolute(capture::expand_home(typed), ignored).lexically_normal();
}

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace

ExportDialog::ExportDialog(player::Session& session, viz::Renderer& renderer,
                           std::function<void()> wake)
    : session_(session), renderer_(renderer), wake_(std::move(wake)) {}

void ExportDialog::open(const viz::Frame& shown) {
  if (!shown.view) return;
  const fs::path last = path_.empty() ? "picture.png" : path_;
  path_ = last.parent_path() / fs::path(session_.input().name).replace_extension(last.extension());
  caption_ = first_caption_ = viz::plain(viz::caption_of(shown));
  cue_ = shown.cue;
  cue_caption_ = shown.caption;
  withhold_outcome_ = shown.withhold_outcome;
  extent_ = Extent::kPresent;
  closing_ = false;
  ImGui::OpenPopup(kPopup);
}

void ExportDialog::show() {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 4}, ImGuiCond_Always, {0.5F, 0});
  if (!ImGui::BeginPopup(kPopup)) return;
  choose_file();
  const fs::path format = fs::path(path_).extension();
  if (format != ".json" && format != ".html") {
    choose_extent(is_film(path_));
    choose_layout();
  }
  ImGui::Separator();
  offer_to_save(entered_);
  if (closing_ || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void ExportDialog::choose_file() {
  const viz::Catalog& words = session_.look().words;
  start_row(words("export.format"));
  for (const std::string format : {"png", "svg", "pdf", "gif", "mp4", "html", "json"}) {
    if (radio(words("export." + format), fs::path(path_).extension() == "." + format)) {
      path_ = fs::path(path_).replace_extension(format);
    }
  }
  ImGui::NewLine();
  start_row(words("export.file"));
  set_field_width(1);
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  entered_ = ImGui::InputText("##file", &path_, ImGuiInputTextFlags_EnterReturnsTrue);
}

void ExportDialog::choose_extent(bool is_film) {
  const viz::Catalog& words = session_.look().words;
  const auto offer = [&](Extent extent, const char* key) {
    if (radio(words(key), extent_ == extent)) extent_ = extent;
  };
  if (is_film && extent_ == Extent::kMoments) extent_ = Extent::kPresent;
  start_row(words("export.extent"));
  offer(Extent::kPresent, is_film ? "export.run" : "export.present");
  if (!is_film) offer(Extent::kMoments, "export.moments");
  if (const auto& lesson = session_.input().lesson; lesson && !lesson->steps.empty()) {
    offer(Extent::kSteps, is_film ? "export.lesson" : "export.steps");
  }
  ImGui::NewLine();
  if (!is_film || extent_ != Extent::kPresent) return;
  start_row(words("export.span"));
  set_field_width(0.49F);
  ImGui::SliderInt("##from", &from_percent_, 0, 100, "%d%%", ImGuiSliderFlags_AlwaysClamp);
  ImGui::SameLine();
  set_field_width(0.49F);
  ImGui::SliderInt("##to", &to_percent_, 0, 100, "%d%%", ImGuiSliderFlags_AlwaysClamp);
}

void ExportDialog::choose_layout() {
  constexpr int kSmallest = 16, kLargest = 16384;
  const viz::Catalog& words = session_.look().words;
  start_row(words("export.size"));
  std::array size = {options_.width, options_.height};
  for (const int height : {720, 1080, 2160}) {
    const std::array preset = {height * 16 / 9, height};
    if (radio(height == 2160 ? "4K" : std::to_string(height) + "p", size == preset)) size = preset;
  }
  set_field_width(0.3F);
  ImGui::InputInt2("##size", size.data());
  options_.width = std::clamp(size[0], kSmallest, kLargest);
  options_.height = std::clamp(size[1], kSmallest, kLargest);

  start_row(words("export.parts"));
  checkbox(words("export.stage_only"), options_.stage_only);
  ImGui::SameLine(0, ImGui::GetFontSize());
  checkbox(words("export.slide"), options_.is_slide);
  ImGui::SameLine(0, ImGui::GetFontSize());
  checkbox(words("export.with_caption"), with_caption_);
  if (!with_caption_) return;
  start_row(words("export.caption"));
  set_field_width(1);
  text_field("##caption", caption_);
}

Export ExportDialog::planned(const player::Session& session) const {
  const fs::path path = full_path(path_);
  PictureOptions options = options_;
  viz::Frame frame = session.frame();
  if (!with_caption_ || caption_ != first_caption_) options.caption = with_caption_ ? caption_ : "";
  options.all_moments = extent_ == Extent::kMoments;
  if (extent_ == Extent::kSteps) options.steps.emplace();
  if (extent_ == Extent::kPresent && is_film(path)) {
    options.from = from_percent_ / 100.;
    options.to = to_percent_ / 100.;
  } else if (extent_ == Extent::kPresent) {
    frame.cue = cue_;
    frame.cue.place.clear();
    frame.caption = cue_caption_;
    frame.withhold_outcome = withhold_outcome_;
  }
  return {session, std::move(frame), std::move(options), path};
}

void ExportDialog::offer_to_save(bool entered) {
  const viz::Catalog& words = session_.look().words;
  std::string remark;
  std::optional<std::ptrdiff_t> taken;
  try {
    if (saving_) throw Error(words("export.busy"));
    const std::vector<fs::path> files = planned(session_).files();
    taken = std::ranges::count_if(files, is_taken);
    remark = *taken > 0 ? words("export.exists", {{"count", *taken}})
                        : words("export.will_write",
                                {{"count", files.size()}, {"path", files.front().string()}});
  } catch (const Error& error) {
    remark = error.what();
  }
  ImGui::PushTextWrapPos((kLabelWidth + kFieldWidth) * ImGui::GetFontSize());
  ImGui::TextUnformatted(remark.c_str());
  ImGui::PopTextWrapPos();
  ImGui::BeginDisabled(!taken);
  // Enter alone never replaces a file.
  if (button(words(taken > 0 ? "export.replace" : "export.save"), true) ||
      (entered && taken == 0)) {
    ImGui::CloseCurrentPopup();
    save();
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (button(words("frame.cancel"))) ImGui::CloseCurrentPopup();
}

void ExportDialog::save() {
  session_.notify("");
  saving_.emplace(session_, [this](const player::Session& twin) { return planned(twin); }, wake_);
}

void ExportDialog::cancel() {
  if (saving_) saving_->cancel();
}

void ExportDialog::poll() {
  if (!saving_) return;
  const viz::Catalog& words = session_.look().words;
  saving_->serve(camera_of(renderer_));
  if (!saving_->finished()) return session_.set_side_activity(saving_->activity(words));
  session_.set_side_activity({});
  session_.notify(saving_->outcome(words));
  saving_.reset();
}

}  // namespace warpwatch::app
