#include "player/gallery.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/text.hpp"
#include "player/inputs/translation.hpp"

namespace warpwatch::player {
namespace {

/// Each word of the search is somewhere in what the lesson says, in English or as it is shown.
bool matches(const Lesson& lesson, std::string_view search, const viz::Catalog& words) {
  std::vector<std::string> texts = {lesson.id, lesson.title, lesson.topic};
  for (const Step& step : lesson.steps) texts.push_back(step.say);
  std::string said;
  for (const std::string& text : texts) said += text + " " + translated(words, lesson, text) + " ";
  while (!search.empty()) {
    if (!strcasestr(said.c_str(), std::string(take_until(search, ' ')).c_str())) return false;
  }
  return true;
}

}  // namespace

Gallery::Gallery(Host host, std::vector<Lesson> lessons, std::string name)
    : host_(host), lessons_(std::move(lessons)), name_(std::move(name)) {
  for (const Lesson& lesson : lessons_) {
    sources_.push_back(host.resources.resolve(lesson.source_path));
  }
  end_search();
}

void Gallery::lay_out(const std::function<bool(const Lesson&)>& is_shown) {
  rows_.clear();
  for (std::size_t index = 0; index < lessons_.size(); ++index) {
    if (!is_shown(lessons_[index])) continue;
    if (rows_.empty() || std::ssize(rows_.back()) == viz::gallery_columns(lessons_.size()) ||
        lessons_[rows_.back().back()].topic != lessons_[index].topic) {
      rows_.emplace_back();
    }
    rows_.back().push_back(index);
  }
  if (!rows_.empty() && !is_shown(lessons_[focus_])) focus_ = rows_[0][0];
}

void Gallery::type(const std::string& text, const viz::Catalog& words) {
  search_ = search_.value_or("") + text;
  lay_out([&](const Lesson& lesson) { return matches(lesson, *search_, words); });
}

void Gallery::end_search() {
  search_.reset();
  lay_out([](const Lesson&) { return true; });
}

std::optional<std::size_t> Gallery::find(const std::filesystem::path& source) const {
  const auto found = std::ranges::find(sources_, host_.resources.resolve(source));
  if (found == sources_.end()) return {};
  return found - sources_.begin();
}

void Gallery::shift_focus(std::ptrdiff_t cards) {
  std::vector<std::size_t> shown;
  for (const viz::GalleryRow& row : rows_) shown.insert(shown.end(), row.begin(), row.end());
  if (shown.empty()) return;
  const std::ptrdiff_t next = std::ranges::find(shown, focus_) - shown.begin() + cards;
  focus_ = shown[std::clamp<std::ptrdiff_t>(next, 0, std::ssize(shown) - 1)];
}

void Gallery::shift_rows(std::ptrdiff_t rows) {
  const std::ptrdiff_t row = viz::row_with(rows_, focus_), next = row + rows;
  if (row == std::ssize(rows_) || next < 0 || next >= std::ssize(rows_)) return;
  const std::size_t column = std::ranges::find(rows_[row], focus_) - rows_[row].begin();
  focus_ = rows_[next][std::min(column, rows_[next].size() - 1)];
}

void Gallery::browse(viz::Browse move, const viz::Catalog& words) {
  const std::size_t per_page = viz::rows_on_a_page(lessons_.size());
  const std::size_t next_page = (viz::row_with(rows_, focus_) / per_page + 1) * per_page;
  switch (move) {
    case viz::Browse::kUp:
      return shift_rows(-1);
    case viz::Browse::kDown:
      return shift_rows(1);
    case viz::Browse::kNextPage:
      if (has_matches()) set_focus(rows_[next_page < rows_.size() ? next_page : 0][0]);
      return;
    case viz::Browse::kSearch:
      return type("", words);
    case viz::Browse::kErase:
      if (!search_) return;
      // A character's later bytes start with the bits 10.
      while (!search_->empty() && (search_->back() & 0xc0) == 0x80) search_->pop_back();
      if (!search_->empty()) search_->pop_back();
      return type("", words);
  }
}

void Gallery::move_focus(viz::Transport move) {
  using enum viz::Transport;
  switch (move) {
    case kPreviousMoment:
      return shift_focus(-1);
    case kNextMoment:
      return shift_focus(1);
    case kRewind:
      return shift_focus(-std::ssize(lessons_));
    case kEnd:
      return shift_focus(std::ssize(lessons_));
    case kPlay:
    case kPreviousStep:
    case kNextStep:
    case kSpeed:
      return;
  }
}

void Gallery::draw_thumbnails(const std::string& theme) {
  if (!thumbnail_session_ || thumbnail_session_->theme_name() != theme) {
    thumbnail_session_ = std::make_unique<Session>(host_, SessionOptions{.theme = theme});
    thumbnails_.clear();
  } else if (!is_drawn()) {
    thumbnail_session_->poll();
    if (thumbnail_session_->is_running()) return;
    thumbnails_.emplace_back();
    if (thumbnail_session_->error().empty()) {
      thumbnails_.back() =
          viz::make_thumbnail(*thumbnail_session_->view(), thumbnail_session_->look());
      const trace::Device& device = thumbnail_session_->run()->trace.device();
      has_emulated_ |= device.kind == trace::DeviceKind::kEmulator;
      if (device.kind == trace::DeviceKind::kGpu) device_ = device.name;
    }
  }
  if (is_drawn()) return;
  Lesson next = lessons_[thumbnails_.size()];
  next.view = next.cover;
  thumbnail_session_->open(lesson_input(std::move(next)), {.device = DeviceChoice::kRecorded});
}

viz::GalleryPage Gallery::page(const viz::Catalog& words) const {
  viz::GalleryPage page{.rows = rows_, .focus = focus_, .search = search_, .course = name_};
  if (!device_.empty()) {
    page.footnote =
        words(has_emulated_ ? "gallery.origin_mixed" : "gallery.origin", {{"device", device_}});
  } else if (has_emulated_) {
    page.footnote = words("gallery.origin_emulated");
  }
  for (std::size_t i = 0; i < lessons_.size(); ++i) {
    viz::GalleryCard& card = page.cards.emplace_back();
    card.title = translated(words, lessons_[i], lessons_[i].title);
    card.topic = translated(words, lessons_[i], lessons_[i].topic);
    if (i >= thumbnails_.size()) continue;
    if (const auto& thumbnail = thumbnails_[i]) {
      card.thumbnail = &*thumbnail;
    } else {
      card.remark = words("gallery.unrecorded");
    }
  }
  return page;
}

}  // namespace warpwatch::player
