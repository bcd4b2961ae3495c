#include "web/host/page.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "player/inputs/packed_program.hpp"
#include "player/keys.hpp"
#include "viz/render/svg.hpp"
#include "web/host/drawing.hpp"

namespace warpwatch::web {
namespace {

using nlohmann::json;

/// A longer list is of no use in a dialog.
constexpr std::size_t kMostMenuEntries = 2000;

player::SessionOptions options_for(const Bundle& files, const json& start) {
  player::SessionOptions options{.theme = start.at("theme") == "light" ? "light" : "dark"};
  const std::vector<std::string> known = viz::languages(files);
  const std::vector<std::string> wishes = start.at("languages");
  const auto wish = std::ranges::find_first_of(wishes, known);
  if (wish != wishes.end()) options.language = *wish;
  return options;
}

/// For a screen reader.
std::string spoken(const viz::Frame& frame) {
  std::string text = frame.cue.tag;
  if (frame.view || frame.caption) append_item(text, plain(caption_of(frame)), ": ");
  for (std::size_t at = 0; at < frame.cue.choices.size(); ++at) {
    append_item(text, viz::choice_letter(at) + ". " + frame.cue.choices[at], " ");
  }
  return text;
}

}  // namespace

Page::Page(Bundle files, const viz::TextMeasure& measure, const json& start)
    : files_(std::move(files)),
      traces_(files_, start.at("served")),
      player_({files_, traces_, later_, measure}, options_for(files_, start),
              {.reduced_motion = start.at("reducedMotion")}) {
  if (auto program = player::packed_program(files_)) {
    player_.open_program(std::move(program->input), program->settings);
  } else {
    player_.open("");
  }
}

Answer Page::take(const Message& message, std::string bytes) {
  traces_.not_packed = session_.look().words("page.not_packed");
  try {
    dispatch(message, std::move(bytes));
  } catch (const std::exception& error) {
    traces_.is_following_a_link = false;
    session_.notify(error.what());
  }
  return std::exchange(answer_, {});
}

void Page::dispatch(const Message& message, std::string bytes) {
  const std::string type = message.at("type");
  if (type == "frame") return draw_frame(message);
  if (type == "link") return follow_link(message.at("address"));
  if (type == "key") return press_key(message);
  if (type == "text") return act(viz::Type{message.at("text")});
  if (type == "pointer") return use_pointer(message);
  if (type == "menu") return use_menu(message);
  if (type == "trace") return open_trace(message.at("name"), std::move(bytes));
  if (type == "run") return open_served(message.at("name"));
  if (type == "server") return hear_from_server(message, std::move(bytes));
  if (type == "picture") return save_picture(message);
  if (type == "windowed") player_.settings().full_screen = false;
  if (type == "words") {
    for (const auto& [key, text] : session_.look().words.entries()) {
      if (key.starts_with("page.") || key.starts_with("frame."))
        answer_.fields["words"][key] = text;
    }
  }
}

void Page::follow_link(const Address& address) {
  traces_.is_following_a_link = true;
  go_to(player_, address);
  traces_.is_following_a_link = false;
}

void Page::press_key(const Message& message) {
  const player::Chord chord{message.at("key"), message.at("modifier")};
  if (chord.key == "Backspace" && player_.takes_text()) return act(viz::Browse::kErase);
  if (chord.makes_a_character() && player_.takes_text()) return;
  if (chord == player::Chord{"O", player::Chord::Modifier::kCtrl}) return act(viz::Tool::kOpen);
  const auto binding = std::ranges::find(player::key_bindings(), chord, &player::Binding::chord);
  if (binding == player::key_bindings().end()) return;
  // Ctrl+R then stays the browser's.
  if (!traces_.can_run() && is_one_of(binding->action, viz::RunCommand::kRun)) return;
  answer_.fields["handled"] = true;
  if (binding->repeats() || !message.at("held")) act(binding->action);
}

/// Its place comes in widths of the picture.
void Page::use_pointer(const Message& message) {
  const std::string deed = message.at("deed");
  const viz::Point place{message.value("x", 0.F) * shown_.width,
                         message.value("y", 0.F) * shown_.width};
  const bool is_finger = message.value("finger", false);
  hovered_ = is_finger || deed == "leave" ? std::nullopt : std::optional(place);
  if (deed == "press") act(pointer_.press(shown_, place, is_finger));
  if (deed == "press" || deed == "drag") pointer_.move(place, session_);
  if (deed == "release") act(pointer_.release(shown_));
  if (deed == "leave") pointer_.cancel();
  if (deed == "wheel") player::turn_wheel(shown_, place, message.at("notches"), session_);
}

void Page::act(const std::optional<viz::Action>& action) {
  if (!action) return;
  answer_.fields["handled"] = true;
  player_.apply(*action, [this](const viz::Action& left) { return give_to_script(left); });
}

bool Page::give_to_script(const viz::Action& action) {
  using enum viz::Tool;
  if (const auto* menu = std::get_if<viz::Menu>(&action); menu && session_.view()) {
    menu_ = *menu;
    describe_menu();
  } else if (is_one_of(action, kExport) && session_.view()) {
    answer_.fields["tool"] = "export";
  } else if (is_one_of(action, kOpen, kEdit) && traces_.can_run()) {
    answer_.fields["tool"] = "edit";
    if (session_.input().lesson) answer_.fields["lessonText"] = session_.input().text;
  } else if (is_one_of(action, kOpen)) {
    answer_.fields["tool"] = "open";
  }
  return viz::holds<viz::Menu, viz::Tool>(action);
}

void Page::describe_menu() {
  const player::MenuContent menu = content_of(*menu_, session_);
  json& out = answer_.fields["menu"] = {{"prompt", menu.prompt},
                                        {"footnotes", menu.footnotes},
                                        {"fields", json::array()},
                                        {"entries", json::array()}};
  for (const player::MenuField& field : menu.fields) {
    out["fields"].push_back({{"label", field.label}, {"value", field.value}, {"hint", field.hint}});
  }
  for (std::size_t at = 0; at < std::min(menu.entries, kMostMenuEntries); ++at) {
    const player::MenuEntry entry = menu.entry(at);
    out["entries"].push_back({{"label", entry.label}, {"detail", entry.detail}});
  }
}

void Page::use_menu(const Message& message) {
  if (!menu_ || !session_.view()) return;
  const player::MenuContent menu = content_of(*menu_, session_);
  const std::size_t index = message.at("index");
  if (!message.contains("text")) {
    if (index < menu.entries) act(menu.entry(index).action);
    return;
  }
  try {
    menu.fields.at(index).enter(message.at("text"));
  } catch (const Error& error) {
    answer_.fields["refusal"] = error.what();
  }
}

void Page::open_trace(const std::string& name, std::string bytes) {
  const Bundle::Path path = Bundle::Path(name).filename().replace_extension(".wwt");
  Bundle dropped;
  dropped.add(path, std::move(bytes));
  player::Input input = player::open_input(dropped, path);
  player_.open_program(std::move(input), {});
}

/// Switches stay as they are only while their lines do, so a run of new text has them all on.
void Page::open_served(const std::string& name) {
  player::Input input{.path = std::string(kServedRoot) + name, .name = name};
  player_.open_program(std::move(input), {.device = player::DeviceChoice::kLive});
}

void Page::hear_from_server(const Message& message, std::string bytes) {
  for (auto& [request, errand] : traces_.errands()) {
    if (errand.id != message.at("id")) continue;
    if (message.contains("error")) {
      errand.error = message["error"];
    } else if (message.contains("phase")) {
      errand.progress = {std::min(message["phase"].get<Phase>(), Phase::kQueued)};
      if (message.contains("fraction"))
        errand.progress->fraction = message["fraction"].get<double>();
    } else {
      errand.trace = std::move(bytes);
      return;
    }
  }
}

void Page::draw_frame(const Message& message) {
  later_.work();
  session_.playback().advance(message.at("seconds"));
  player_.poll();
  viz::Scene scene = player_.scene(message.at("width"), message.at("height"), hovered_);
  if (scene != shown_) answer_.bytes = encode_drawing(scene);
  shown_ = std::move(scene);
  describe_state();
}

void Page::describe_state() {
  const viz::Frame frame = player_.frame();
  const bool is_in_gallery = player_.is_in_gallery();
  const bool has_verdict = !is_in_gallery && frame.view && !frame.withhold_outcome;
  json errands = json::array();
  for (const auto& [request, errand] : traces_.errands()) {
    errands.push_back({{"id", errand.id}, {"request", request}});
  }
  answer_.fields["state"] = {
      {"title", player_.title()},
      {"caption", is_in_gallery ? player_.focused_title() : spoken(frame)},
      {"verdict", has_verdict ? frame.verdict.title + ". " + frame.verdict.detail : ""},
      {"message", frame.error + frame.notice},
      {"address", address_of(player_)},
      {"language", session_.look().words.language()},
      {"theme", session_.theme_name()},
      {"moving", session_.playback().moving() || later_.has_news()},
      {"takesText", player_.takes_text()},
      {"fullScreen", player_.settings().full_screen},
      {"invitesPress", hovered_ && player::invites_a_press(shown_, *hovered_)},
      {"errands", errands}};
}

void Page::save_picture(const Message& message) {
  session_.playback().finish();
  viz::Frame frame = at_rest(player_.frame());
  frame.is_slide = message.at("slide");
  frame.magnification = 1;
  const int width = message.at("width"), height = message.at("height");
  const viz::Scene scene = compose(frame, session_.look(), width, height);
  answer_.fields["name"] = Bundle::Path(session_.input().name).stem();
  answer_.bytes =
      message.at("format") == "svg" ? viz::encode_svg(scene, width, height) : encode_drawing(scene);
}

}  // namespace warpwatch::web
