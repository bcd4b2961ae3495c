#include "player/inputs/served_run.hpp"

#include <bit>
#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace warpwatch::player {
namespace {

using nlohmann::json;

template <typename Choice>
Choice choice_up_to(const json& number, Choice last) {
  if (number.get<std::uint64_t>() > static_cast<std::uint64_t>(last)) {
    throw Error(Failure::kUsage, "the request names an unknown choice");
  }
  return number.get<Choice>();
}

json question_json(const analysis::Question& question) {
  json fields = {{"launch", question.launch},
                 {"before", question.is_before},
                 {"forwards", question.is_forwards}};
  if (question.block) fields["block"] = *question.block;
  if (!question.cell) return fields;
  fields["address"] = std::bit_cast<std::uint64_t>(question.cell->address);
  fields["bytes"] = question.cell->bytes;
  return fields;
}

analysis::Question read_question(const json& fields) {
  analysis::Question question{.launch = fields.at("launch"),
                              .is_before = fields.at("before"),
                              .is_forwards = fields.at("forwards")};
  if (fields.contains("block")) question.block = fields["block"].get<trace::BlockIndex>();
  if (fields.contains("address")) {
    question.cell = {std::bit_cast<trace::Address>(fields["address"].get<std::uint64_t>()),
                     fields.at("bytes")};
  }
  return question;
}

RunSettings read_settings(const json& fields) {
  RunSettings settings;
  for (const std::string& line : fields.value("off", std::vector<std::string>())) {
    const std::optional<LineName> name = LineName::parse(line);
    if (!name) throw Error(Failure::kUsage, "'" + line + "' is not a line");
    settings.edits.off.insert(*name);
  }
  settings.edits.knobs = fields.value("set", settings.edits.knobs);
  settings.blocks = fields.value("blocks", settings.blocks);
  settings.as_written = fields.value("as_written", false);
  if (fields.value("emulated", false)) settings.device = DeviceChoice::kEmulator;
  if (fields.contains("seed")) settings.seed = fields["seed"].get<std::uint64_t>();
  if (fields.contains("schedule")) {
    settings.schedule = choice_up_to(fields["schedule"], trace::Schedule::kReversed);
  }
  if (fields.contains("probes")) {
    settings.probes = choice_up_to(fields["probes"], trace::Probes::kOff);
  }
  return settings;
}

}  // namespace

std::string to_json(const ServedRun& run) {
  const RunSettings& settings = run.settings;
  json fields = {{"name", run.name},
                 {"lesson", run.is_lesson},
                 {"emulated", settings.device == DeviceChoice::kEmulator},
                 {"off", json::array()},
                 {"set", settings.edits.knobs},
                 {"blocks", settings.blocks},
                 {"as_written", settings.as_written}};
  for (const LineName& line : settings.edits.off) fields["off"].push_back(line.text());
  if (settings.seed) fields["seed"] = *settings.seed;
  if (settings.schedule) fields["schedule"] = *settings.schedule;
  if (settings.probes) fields["probes"] = *settings.probes;
  if (run.question) fields["question"] = question_json(*run.question);
  return fields.dump(-1, ' ', false, json::error_handler_t::replace);
}

ServedRun parse_served_run(std::string_view text) try {
  const json fields = json::parse(text);
  ServedRun run{fields.at("name"), fields.value("lesson", false), read_settings(fields)};
  if (fields.contains("question")) run.question = read_question(fields["question"]);
  return run;
} catch (const json::exception& error) {
  throw Error(Failure::kUsage, std::string("the request cannot be read: ") + error.what());
}

}  // namespace warpwatch::player
