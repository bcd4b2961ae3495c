// The player in a web page. The page's script sends it messages, which page/protocol.ts lists, and
// paints what it answers. Nothing here knows of WebAssembly, so tests run it natively too.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "player/menus.hpp"
#include "player/player.hpp"
#include "player/pointer.hpp"
#include "web/host/address.hpp"
#include "web/host/later.hpp"
#include "web/host/page_traces.hpp"

namespace warpwatch::web {

struct Answer {
  nlohmann::json fields = nlohmann::json::object();
  /// A drawing or an SVG.
  std::string bytes;
};

class Page {
 public:
  /// `start` is the first message. Throws Error.
  Page(Bundle files, const viz::TextMeasure& measure, const nlohmann::json& start);

  /// A failure becomes a notice, and the page lives on.
  Answer take(const nlohmann::json& message, std::string bytes);

 private:
  using Message = nlohmann::json;

  void dispatch(const Message& message, std::string bytes);
  void follow_link(const Address& address);
  void press_key(const Message& message);
  void use_pointer(const Message& message);
  void act(const std::optional<viz::Action>& action);
  bool give_to_script(const viz::Action& action);
  void describe_menu();
  void use_menu(const Message& message);
  void open_trace(const std::string& name, std::string bytes);
  void open_served(const std::string& name);
  void hear_from_server(const Message& message, std::string bytes);
  void draw_frame(const Message& message);
  void describe_state();
  void save_picture(const Message& message);

  Bundle files_;
  PageTraces traces_;
  Later later_;
  player::Player player_;
  player::Session& session_ = player_.session();

  player::Pointer pointer_;
  std::optional<viz::Point> hovered_;
  std::optional<viz::Menu> menu_;
  viz::Scene shown_;
  /// To the message in hand.
  Answer answer_;
};

}  // namespace warpwatch::web
