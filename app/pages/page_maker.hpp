// Makes one HTML file of the web player, its fonts and texts, and what it is to play.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/bundle.hpp"
#include "base/observer.hpp"
#include "player/inputs/run.hpp"

namespace warpwatch::app {

/// All its functions block, and throw Error.
class PageMaker {
 public:
  /// In a checkout, it first builds the player if that is stale.
  explicit PageMaker(Observer observer);

  // One of these two. A setting with no recording is run, unless its code is held back.

  void add_course(const std::vector<player::Lesson>& lessons, const player::RunSettings& settings);
  /// A lesson, a trace or a program. `shown` is its run with these settings, if that is at hand.
  void add_input(const player::Input& input, const player::RunSettings& settings,
                 const trace::Trace* shown = nullptr);

  /// A served page has the editor too, and may talk to its server.
  std::string html(bool is_served = false) const;

  /// The page's first address, as web/host/address.hpp has it. An empty value counts as none.
  std::map<std::string, std::string> start;

 private:
  void add_lesson(const player::Lesson& lesson, const player::RunSettings& settings);
  void add_program(player::Input input, const player::RunSettings& settings,
                   const trace::Trace* shown);
  trace::Trace run(const player::Input& input, const player::RunSettings& settings) const;
  void start_at(const source::Edits& edits, const std::string& view);

  Observer observer_;
  Bundle files_;
};

}  // namespace warpwatch::app
