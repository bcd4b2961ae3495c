#include "app/desktop/editor/main_keeper.hpp"

#include <algorithm>

#include "base/disk.hpp"
#include "source/generated_main.hpp"

namespace warpwatch::app {
namespace {

std::string generated_part(const Documents& documents) {
  const std::string& text = documents.input().buffer().text();
  return text.substr(source::without_generated_main(text).size());
}

/// Whether what the user set in one form still makes sense in the other.
bool has_same_fields(const source::LaunchForm& first, const source::LaunchForm& second) {
  const auto same = [](const source::ArgumentForm& a, const source::ArgumentForm& b) {
    return a.declared == b.declared;
  };
  return first.kernel == second.kernel && first.has_dynamic_shared == second.has_dynamic_shared &&
         std::ranges::equal(first.arguments, second.arguments, same) &&
         std::ranges::equal(first.template_arguments, second.template_arguments, same);
}

}  // namespace

void MainKeeper::read(const Documents& documents) {
  const std::string& text = documents.input().buffer().text();
  if (!forms_.empty()) forms_ = source::read_launches(text);
  run_forms_ = forms_;
  written_ = text == source::with_main(text, forms_) ? generated_part(documents) : "";
}

void MainKeeper::refresh(const Documents& documents) {
  const std::string_view own = source::without_generated_main(documents.input().buffer().text());
  std::vector<source::LaunchForm> launches;
  player::Input without_main = documents.as_input();
  without_main.text = own;
  if (player::seems_to_lack_main(disk(), without_main)) {
    launches = player::guess_launches(disk(), without_main);
  }
  const std::vector<source::LaunchForm> old_guesses = std::exchange(guesses_, launches);
  // Only what the user has changed is worth keeping; a guess is better made again.
  for (source::LaunchForm& launch : launches) {
    const auto old = std::ranges::find_if(
        forms_, [&](const source::LaunchForm& form) { return has_same_fields(form, launch); });
    if (old == forms_.end()) {
      has_tried_guesses_ = false;
    } else if (std::ranges::count(old_guesses, *old) == 0) {
      launch = *old;
    }
  }
  forms_ = std::move(launches);
}

void MainKeeper::follow_file(const Documents& documents) {
  const std::string& text = documents.input().buffer().text();
  if (text == source::with_main(text, source::read_launches(text))) {
    written_ = generated_part(documents);
  }
}

void MainKeeper::update(Documents& documents) {
  const bool is_form_changed = std::exchange(run_forms_, forms_) != forms_ && forms_ != guesses_;
  const std::string generated = generated_part(documents);
  const bool is_untouched = generated.empty() || generated == written_;
  if (generated.empty() && forms_.empty()) return;
  if (!is_untouched && !(is_form_changed && !forms_.empty())) return;
  const std::string& text = documents.input().buffer().text();
  documents.rewrite_main(forms_.empty() ? std::string(source::without_generated_main(text))
                                        : source::with_main(text, forms_));
  written_ = generated_part(documents);
}

bool MainKeeper::needs_trial(const Documents& documents) const {
  return !has_tried_guesses_ && !forms_.empty() && forms_ == guesses_ &&
         generated_part(documents) == written_;
}

bool MainKeeper::take_fitted(std::string_view fitted_text, Documents& documents) {
  if (forms_ != run_forms_) return false;
  forms_ = source::read_launches(fitted_text);
  update(documents);
  return true;
}

}  // namespace warpwatch::app
