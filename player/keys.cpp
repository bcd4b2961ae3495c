#include "player/keys.hpp"

#include "viz/text/view_names.hpp"

namespace warpwatch::player {
namespace {

std::vector<Binding> make_bindings() {
  using enum Chord::Modifier;
  std::vector<Binding> bindings = {
      {{"Space"}, viz::Transport::kPlay},
      {{"PageDown"}, viz::Transport::kNextMoment},
      {{"RightArrow"}, viz::Transport::kNextMoment},
      {{"PageUp"}, viz::Transport::kPreviousMoment},
      {{"LeftArrow"}, viz::Transport::kPreviousMoment},
      {{"RightArrow", kShift}, viz::Transport::kNextStep},
      {{"LeftArrow", kShift}, viz::Transport::kPreviousStep},
      {{"Home"}, viz::Transport::kRewind},
      {{"End"}, viz::Transport::kEnd},
      {{"Escape"}, viz::Dismiss{}},
      {{"C"}, viz::RunCommand::kCompare},
      {{"X"}, viz::RunCommand::kFlip},
      {{"Slash"}, viz::Browse::kSearch},
      {{"F"}, viz::Menu::kFindings},
      {{"W"}, viz::Menu::kCell},
      {{"S"}, viz::Hide::kSource},
      {{"E"}, viz::Tool::kEdit},
      {{"K"}, viz::Tool::kKeepStep},
      {{"T"}, viz::Appearance::kTheme},
      {{"G"}, viz::Appearance::kLanguage},
      {{"M"}, viz::Appearance::kMotion},
      {{"P"}, viz::Hide::kOutcome},
      {{"H"}, viz::Hide::kAllButSelection},
      {{"N"}, viz::Go::kNextLesson},
      {{"B"}, viz::Overlay::kBlank},
      {{"Period"}, viz::Overlay::kBlank},
      {{"F5"}, viz::Appearance::kPresent},
      {{"F5", kShift}, viz::Appearance::kPresent},
      {{"F11"}, viz::Appearance::kFullScreen},
      {{"F1"}, viz::Overlay::kKeys},
      {{"Slash", kShift}, viz::Overlay::kKeys},
      {{"Equal"}, viz::Appearance::kLargerText},
      {{"Equal", kShift}, viz::Appearance::kLargerText},
      {{"KeypadAdd"}, viz::Appearance::kLargerText},
      {{"Minus"}, viz::Appearance::kSmallerText},
      {{"KeypadSubtract"}, viz::Appearance::kSmallerText},
      {{"UpArrow"}, viz::Browse::kUp},
      {{"DownArrow"}, viz::Browse::kDown},
      {{"Enter"}, viz::Accept{}},
      {{"KeypadEnter"}, viz::Accept{}},
      {{"L"}, viz::Go::kLessons},
      {{"R", kCtrl}, viz::RunCommand::kRun},
      {{"E", kCtrl}, viz::Tool::kExport},
  };
  int digit = 0;
  for (const std::string& name : viz::view_names()) {
    bindings.push_back({{std::to_string(++digit)}, viz::ShowView{name}});
  }
  return bindings;
}

}  // namespace

bool Chord::makes_a_character() const {
  return key.size() == 1 || key == "Space" || key == "Slash" || key == "Period" || key == "Equal" ||
         key == "Minus" || key == "KeypadAdd" || key == "KeypadSubtract";
}

bool Binding::repeats() const {
  return is_one_of(action, viz::Transport::kNextStep, viz::Transport::kPreviousStep);
}

const std::vector<Binding>& key_bindings() {
  static const std::vector<Binding> kBindings = make_bindings();
  return kBindings;
}

}  // namespace warpwatch::player
