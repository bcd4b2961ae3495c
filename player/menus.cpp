#include "player/menus.hpp"

#include <algorithm>

#include "analysis/flow/cell_names.hpp"
#include "viz/text/coverage.hpp"
#include "viz/text/findings.hpp"

namespace warpwatch::player {
namespace {

class MenuMaker {
 public:
  explicit MenuMaker(Session& session)
      : session_(session),
        words_(session.look().words),
        run_(*session.run()),
        shown_(session.view()->story().shown) {}

  /// It starts with what the verdict's strip has no room for.
  MenuContent findings() const {
    const std::string detail = session_.frame().verdict.detail;
    MenuContent menu{.prompt = detail.substr(0, detail.find('\n')),
                     .entries = run_.analysis.findings.size()};
    menu.entry = [&words = words_, &run = run_](std::size_t at) -> MenuEntry {
      const viz::FindingText text = viz::describe(words, run.trace, run.analysis.findings[at]);
      return {text.title, viz::ShowFinding{at}, viz::sentence(words, text.message)};
    };
    if (menu.entries == 0) menu.footnotes = {words_("window.menu.no_findings")};
    for (const std::string& part :
         viz::describe_coverage(words_, run_.trace, run_.analysis.coverage)) {
      menu.footnotes.push_back(viz::sentence(words_, part));
    }
    return menu;
  }

  MenuContent launches() const {
    const auto entry = [&words = words_, &trace = run_.trace](std::size_t at) -> MenuEntry {
      if (at == 0) return {words("window.menu.any"), viz::Select{}};
      const auto id = static_cast<trace::LaunchId>(at - 1);
      const trace::Launch& launch = trace.launches[id];
      return {words("window.menu.launch", {{"launch", analysis::launch_number(trace, id)},
                                           {"kernel", trace.kernels[launch.kernel].name},
                                           {"line", trace.calls[launch.call].line}}),
              viz::Select{{.launch = id}}};
    };
    return {.entries = run_.trace.launches.size() + 1, .entry = entry};
  }

  MenuContent blocks() const {
    if (!shown_.launch) return {};
    const trace::LaunchId launch = *shown_.launch;
    const auto logs = run_.trace.logs_of(launch);
    const auto go = [&session = session_, launch,
                     grid = run_.trace.launches[launch].grid](const std::string& block) {
      session.apply(viz::Select{{launch, analysis::flat_index(block, grid, "block")}});
    };
    const auto entry = [&words = words_, logs, launch](std::size_t at) -> MenuEntry {
      return {words("frame.block", {{"block", logs[at].block}}),
              viz::Select{{launch, logs[at].block}}};
    };
    const bool can_run = session_.host().traces.can_run();
    return {.fields = {{words_(can_run ? "window.menu.other_block" : "window.menu.any_block"), "",
                        "0", go}},
            .entries = logs.size(),
            .entry = entry};
  }

  MenuContent warps() const {
    if (!shown_.launch) return {};
    const auto entry = [&words = words_, shown = shown_](std::size_t warp) -> MenuEntry {
      return {words("view.warp", {{"warp", warp}}),
              viz::Select{{shown.launch, shown.block, static_cast<trace::WarpIndex>(warp)}}};
    };
    return {.entries = trace::warps_in(run_.trace.launches[*shown_.launch].block), .entry = entry};
  }

  MenuContent cell() const {
    const auto point = [&session = session_, shown = shown_](const std::string& name) {
      Pointing pointing{.block = std::to_string(shown.block.value_or(0))};
      (name.find_first_of("0123456789") == 0 ? pointing.thread : pointing.cell) = name;
      if (!pointing.thread.empty() && shown.launch) {
        pointing.launch = analysis::launch_number(session.run()->trace, *shown.launch);
      }
      session.point_at(pointing);
    };
    return {.prompt = words_("window.menu.cell"), .fields = {{"", "", "out[447]", point}}};
  }

  MenuContent row_widths() const {
    if (!shown_.launch) return {};
    MenuContent menu{.prompt = words_("window.menu.row_widths")};
    for (const std::string& name : analysis::flat_arrays(run_.trace, *shown_.launch)) {
      const auto set = [&session = session_, name](const std::string& width) {
        session.apply(viz::SetRowWidth{name, analysis::flat_index(width, {INT32_MAX}, "width")});
      };
      const auto chosen = session_.row_widths().find(name);
      const bool is_chosen = chosen != session_.row_widths().end();
      menu.fields.push_back({name, std::to_string(is_chosen ? chosen->second : 0), "", set});
    }
    return menu;
  }

 private:
  Session& session_;
  const viz::Catalog& words_;
  const Run& run_;
  viz::Selection shown_;
};

}  // namespace

MenuContent content_of(viz::Menu menu, Session& session) {
  const MenuMaker make(session);
  switch (menu) {
    case viz::Menu::kFindings:
      return make.findings();
    case viz::Menu::kLaunches:
      return make.launches();
    case viz::Menu::kBlocks:
      return make.blocks();
    case viz::Menu::kWarps:
      return make.warps();
    case viz::Menu::kCell:
      return make.cell();
    case viz::Menu::kRowWidths:
      return make.row_widths();
  }
  return {};
}

}  // namespace warpwatch::player
