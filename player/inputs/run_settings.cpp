#include "player/inputs/run_settings.hpp"

#include <algorithm>

#include "source/switches.hpp"

namespace warpwatch::player {

std::vector<LineName> offered_switches(const Input& input, const Source& source) {
  if (input.lesson) return input.lesson->switches;
  std::vector<LineName> lines;
  for (const Switch& control : source::find_switches(source.files)) {
    const LineName line = source.name_of(control.line);
    if (lines.empty() || lines.back() != line) lines.push_back(line);
  }
  return lines;
}

bool asks_for_emulator(const RunSettings& settings) {
  return settings.device == DeviceChoice::kEmulator || settings.seed || settings.schedule ||
         settings.gpus;
}

Input with_build_options(const Resources& resources, Input input, const RunSettings& settings) {
  if (!settings.include_folders.empty()) input.include_folders = settings.include_folders;
  Build& build = input.build;
  std::ranges::copy(settings.libraries, std::back_inserter(build.libraries));
  for (const std::filesystem::path& folder : settings.library_folders) {
    build.library_folders.push_back(
        resources.resolve(folder).lexically_relative(resources.resolve(input.home())));
  }
  if (settings.standard.empty()) return input;
  if (build.files.empty()) build.files = {{input.name}};
  for (CompiledFile& file : build.files) {
    if (file.language == Language::kC) continue;
    std::erase_if(file.options, [](const std::string& option) {
      return option.find("-std=") != std::string::npos;
    });
    file.options.push_back("-std=" + settings.standard);
  }
  return input;
}

Source with_edits(Source source, const Input& input, const RunSettings& settings) {
  source::Edits edits = settings.edits;
  if (settings.all_switches_off) {
    for (const LineName& line : offered_switches(input, source)) edits.off.insert(line);
  }
  return source::apply_edits(std::move(source), edits);
}

trace::Options options_of(const Input& input, const RunSettings& settings) {
  trace::Options options;
  if (input.trace) options = input.trace->options;
  if (input.lesson) {
    options = {.probes = input.lesson->probes, .as_written = input.lesson->as_written};
    options.gpus = input.lesson->gpus;
  }
  options.probes = settings.probes.value_or(options.probes);
  options.seed = settings.seed.value_or(options.seed);
  options.schedule = settings.schedule.value_or(options.schedule);
  options.gpus = settings.gpus.value_or(options.gpus);
  options.as_written = options.as_written || settings.as_written;
  options.runs_every_launch |= settings.runs_every_launch;
  if (!settings.architecture.empty()) options.architecture = settings.architecture;
  if (!settings.blocks.empty()) options.blocks = settings.blocks;
  if (!settings.defines.empty()) options.defines = settings.defines;
  if (!settings.arguments.empty()) options.arguments = settings.arguments;
  std::ranges::sort(options.blocks);
  options.blocks.erase(std::ranges::unique(options.blocks).begin(), options.blocks.end());
  return options;
}

}  // namespace warpwatch::player
