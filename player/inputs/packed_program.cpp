#include "player/inputs/packed_program.hpp"

#include <nlohmann/json.hpp>

#include "player/inputs/served_run.hpp"

namespace warpwatch::player {
namespace {

constexpr const char* kPackedTrace = "/program/program.wwt";
constexpr const char* kPackedSettings = "/program/settings.json";
constexpr const char* kPackedKnobs = "/program/knobs.json";

}  // namespace

void pack_trace(Bundle& page, std::string trace) { page.add(kPackedTrace, std::move(trace)); }

void pack_controls(Bundle& page, const std::vector<Knob>& knobs, const source::Edits& first) {
  nlohmann::json list = nlohmann::json::array();
  for (const Knob& knob : knobs) {
    list.push_back(nlohmann::json::array(
        {knob.name, knob.label, knob.values, knob.value_labels, knob.initial}));
  }
  page.add(kPackedKnobs, list.dump());
  page.add(kPackedSettings, to_json({.settings = {.edits = first}}));
}

std::optional<PackedProgram> packed_program(const Bundle& page) {
  if (!page.exists(kPackedTrace)) return {};
  PackedProgram program{open_input(page, kPackedTrace)};
  if (!page.exists(kPackedSettings)) return program;
  program.settings = parse_served_run(page.read(kPackedSettings)).settings;
  // Its code cannot run here, so there is nothing to hold back.
  program.settings.device = DeviceChoice::kLive;
  for (const nlohmann::json& knob : nlohmann::json::parse(page.read(kPackedKnobs))) {
    program.input.knobs.push_back({knob.at(0), knob.at(1), knob.at(2), knob.at(3), knob.at(4)});
  }
  return program;
}

}  // namespace warpwatch::player
