#include <gmock/gmock.h>

#include <set>

#include "base/disk.hpp"
#include "player/inputs/lesson.hpp"
#include "tests/support/command.hpp"
#include "viz/text/catalog.hpp"

namespace warpwatch::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Names = std::set<std::string>;

/// The `{fields}` or `<tags>` of a text.
Names marks_of(std::string_view text, char open, char close) {
  Names marks;
  for (auto at = text.find(open); at != std::string_view::npos; at = text.find(open, at + 1)) {
    const std::string_view mark = text.substr(at, text.find(close, at) - at);
    if (mark.find(' ') == std::string_view::npos) marks.emplace(mark);
  }
  return marks;
}

/// A language with no plural may give one text for the forms `one` and `other`.
std::vector<std::string> faults_of(const viz::Texts& english, viz::Texts translation) {
  std::vector<std::string> faults;
  Names used;
  for (const auto& [key, text] : english) {
    const bool is_form = key.ends_with(".one") || key.ends_with(".other");
    const std::string stem = key.substr(0, key.rfind('.'));
    const bool is_merged = is_form && english.contains(stem + ".one") && translation.contains(stem);
    const auto found = translation.find(is_merged ? stem : key);
    if (found == translation.end()) {
      faults.push_back("missing: " + key);
      continue;
    }
    used.insert(found->first);
    const std::string& model = is_merged ? english.at(stem + ".other") : text;
    if (marks_of(model, '{', '}') != marks_of(found->second, '{', '}') ||
        marks_of(model, '<', '>') != marks_of(found->second, '<', '>')) {
      faults.push_back("other fields or tags: " + key);
    }
  }
  for (const auto& [key, text] : translation) {
    if (!used.contains(key)) faults.push_back("unused: " + key);
  }
  return faults;
}

/// Under the keys that their translations have. Numbers and formulas need none.
void add_lessons(viz::Texts& english) {
  for (const player::Lesson& lesson : player::load_lessons(disk())) {
    english["lesson.topics." + lesson.topic] = lesson.topic;
    std::vector<std::string> texts = {lesson.title};
    for (const player::Knob& knob : lesson.knobs) {
      texts.push_back(knob.label);
      if (knob.value_labels != knob.values) {
        std::ranges::copy(knob.value_labels, back_inserter(texts));
      }
    }
    for (const player::Step& step : lesson.steps) {
      texts.push_back(step.say);
      texts.push_back(step.why);

      std::ranges::copy(step.choices, back_inserter(texts));
    }
    const auto are_letters = [](unsigned char a, unsigned char b) {
      return std::isalpha(a) && std::isalpha(b);
    };
    for (const std::string& text : texts) {
      if (std::ranges::adjacent_find(text, are_letters) == text.end()) continue;
      english["lesson." + lesson.id + "." + text] = text;
    }
  }
}

TEST(Languages, ChineseHasEveryTextWithTheSameFields) {
  viz::Texts english = viz::read_texts(disk(), "en");
  add_lessons(english);
  viz::Texts chinese = viz::read_texts(disk(), "zh");
  // Their English is in the lessons' code.
  std::erase_if(chinese,
                [](const auto& text) { return text.first.starts_with("lesson.printed."); });
  EXPECT_THAT(faults_of(english, chinese), IsEmpty());
}

TEST(Languages, TheCheckSeesEachKindOfFault) {
  EXPECT_THAT(faults_of({{"a", "{x}"}, {"b", "b"}, {"c.one", "1"}, {"c.other", "{count}"}},
                        {{"a", "{y}"}, {"c", "{count}"}, {"d", "d"}}),
              ::testing::ElementsAre("other fields or tags: a", "missing: b", "unused: d"));
}

TEST(Languages, TheLocalePicksTheDefaultOfTheCommandLine) {
  const auto said = [](const char* all, const char* lang, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"run", "missing-barrier", "--off", "all"});
    return run_warpwatch(more,
                         {{"LC_ALL", all}, {"LC_MESSAGES", ""}, {"LANG", lang}, {"LANGUAGE", ""}})
        .standard_error;
  };
  EXPECT_THAT(said("", "zh_CN.UTF-8"),
              ::testing::AllOf(HasSubstr(": error: 线程"), HasSubstr("[shared-race]")));
  EXPECT_THAT(said("fr_FR.UTF-8", "zh_CN.UTF-8"), HasSubstr(": error: thread"));
  EXPECT_THAT(said("", "zh_CN.UTF-8", {"--lang", "en"}), HasSubstr(": error: thread"));
}

}  // namespace
}  // namespace warpwatch::testing
