#include "web/host/address.hpp"

#include <cmath>
#include <utility>

#include "analysis/flow/cell_names.hpp"
#include "base/text.hpp"
#include "viz/frame/pointer.hpp"
#include "viz/text/view_names.hpp"

namespace warpwatch::web {
namespace {

constexpr std::string_view kKnobPrefix = "set.";

class LinkFollower {
 public:
  LinkFollower(player::Player& player, const Address& address)
      : player_(player), session_(player.session()), address_(address) {}

  void go() {
    if (has("lesson") && !player_.open_lesson(text("lesson"))) refuse("lesson");
    if (player_.is_in_gallery()) return;
    player_.wait();
    set_run();
    if (!session_.view()) return;
    if (has("view")) {
      viz::check_view_name(text("view"));
      if (session_.frame().view_name != text("view")) session_.apply(viz::ShowView{text("view")});
    }
    select();
    if (has("finding")) {
      if (number("finding") >= session_.run()->analysis.findings.size()) refuse("finding");
      session_.apply(viz::ShowFinding{number("finding")});
    }
    if (has("compare") && !session_.comparing()) session_.apply(viz::RunCommand::kCompare);
    player_.wait();
    if (has("at")) session_.playback().seek(number("at"));
  }

 private:
  bool has(const char* name) const { return address_.contains(name); }
  std::string text(const char* name) const { return has(name) ? address_.at(name) : ""; }
  [[noreturn]] void refuse(const char* name) const {
    throw Error(session_.look().words("page.bad_address", {{"part", name + ("=" + text(name))}}));
  }

  /// 0 where it is left out.
  std::uint32_t number(const char* name) const {
    std::uint32_t value = 0;
    if (has(name) && !read_number(text(name), value)) refuse(name);
    return value;
  }

  source::Edits edits() const {
    source::Edits edits;
    const std::string off = text("off");
    for (std::string_view rest = off; !rest.empty();) {
      const std::optional<LineName> line = LineName::parse(take_until(rest, ','));
      if (!line) refuse("off");
      edits.off.insert(*line);
    }
    for (const auto& [name, value] : address_) {
      if (name.starts_with(kKnobPrefix)) edits.knobs[name.substr(kKnobPrefix.size())] = value;
    }
    return edits;
  }

  void set_run() {
    player::Lecture* const lecture = player_.lecture();
    if (lecture && has("step")) {
      lecture->go(number("step") - 1);
      player_.wait();
      if (has("answer")) lecture->next_beat();
    } else if (has("view") && session_.run()) {
      if (lecture) lecture->improvise();
      player::RunSettings settings = session_.run()->settings;
      if (std::exchange(settings.edits, edits()) != edits())
        session_.open(session_.input(), settings);
    }
    player_.wait();
  }

  void select() {
    const trace::Trace& trace = session_.run()->trace;
    if (has("cell") || has("thread")) {
      session_.point_at({text("cell"), text("thread"), text("block"), number("launch")},
                        text("view"));
    } else if (has("launch")) {
      viz::Selection selection{.launch = analysis::launch_numbered(trace, number("launch"))};
      if (has("block")) selection.block = number("block");
      if (!viz::exists_in(trace, selection)) refuse("block");
      session_.apply(viz::Select{selection});
    }
    player_.wait();
    if (!has("line")) return;
    const std::optional<LineName> line = LineName::parse(text("line"));
    if (!line) refuse("line");
    session_.apply(viz::InspectLine{session_.run()->trace.source.find(*line)});
  }

  player::Player& player_;
  player::Session& session_;
  const Address& address_;
};

void add_selection(Address& address, const trace::Trace& trace, const viz::Frame& frame) {
  const viz::Selection& selection = frame.selection;
  const player::Pointing pointing = player::name_of(trace, selection);
  address["cell"] = pointing.cell;
  address["thread"] = pointing.thread;
  address["block"] = pointing.block;
  if (pointing.launch != 0) {
    address["launch"] = std::to_string(pointing.launch);
  } else if (selection.launch && !selection.cell) {
    address["launch"] = std::to_string(analysis::launch_number(trace, *selection.launch));
    if (selection.block) address["block"] = std::to_string(*selection.block);
  }
  if (frame.inspection) address["line"] = trace.source.name_of(frame.inspection->line).text();
}

}  // namespace

Address address_of(player::Player& player) {
  const player::Session& session = player.session();
  if (player.is_in_gallery() || !session.view()) return {};
  const viz::Frame frame = session.frame();
  const player::Run& run = *session.run();
  Address address = {{"view", frame.view_name},
                     {"at", std::to_string(std::llround(frame.cursor.position))}};
  if (session.input().lesson) address["lesson"] = session.input().lesson->id;
  if (const player::Lecture* lecture = player.lecture(); lecture && !lecture->improvising()) {
    address["step"] = std::to_string(lecture->step() + 1);
    if (lecture->answering()) address["answer"] = "1";
  } else {
    for (const LineName& line : run.settings.edits.off)
      append_item(address["off"], line.text(), ",");
    for (const auto& [name, value] : run.settings.edits.knobs)
      address[std::string(kKnobPrefix) + name] = value;
  }
  if (frame.comparing) address["compare"] = "1";
  add_selection(address, run.trace, frame);
  std::erase_if(address, [](const auto& part) { return part.second.empty(); });
  return address;
}

void go_to(player::Player& player, const Address& address) { LinkFollower(player, address).go(); }

}  // namespace warpwatch::web
