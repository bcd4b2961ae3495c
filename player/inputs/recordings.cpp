#include "player/inputs/recordings.hpp"

#include <algorithm>

#include "base/digest.hpp"
#include "source/decode.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::player {
namespace {

namespace fs = std::filesystem;

/// A teacher's own lessons keep their recordings beside them.
fs::path recordings_of_course(const Resources& resources, const fs::path& course) {
  const fs::path folder = resources.resolve(course);
  const bool is_shipped = folder == resources.resolve(resources.shipped("kernels"));
  return is_shipped ? resources.shipped("assets/recordings") : folder / "recordings";
}

/// `source` is `unedited` with its controls set.
std::string file_name(const Source& unedited, const Source& source, const trace::Options& options,
                      std::optional<trace::Schedule> schedule) {
  std::vector<std::string> parts = {source::text_to_compile(source),
                                    std::to_string(static_cast<int>(options.probes)),
                                    options.as_written ? "as written" : "optimised"};
  for (const trace::BlockIndex block : options.blocks) parts.push_back(std::to_string(block));
  for (const std::string& define : options.defines) parts.push_back("-D" + define);
  for (const std::string& argument : options.arguments) parts.push_back("--" + argument);
  if (!options.architecture.empty()) parts.push_back("sm_" + options.architecture);
  if (schedule) parts.emplace_back(kScheduleNames[static_cast<int>(*schedule)]);
  for (const CompiledFile& file : source.build.files) {
    parts.push_back(file.path);
    std::ranges::copy(file.options, std::back_inserter(parts));
  }
  // A header counts only where a control has changed it, so format 1's names still hold.
  for (FileId header = 1; header < source.files.size(); ++header) {
    std::string text = source::text_to_compile(source, header);
    if (text == unedited.files[header].text) continue;
    parts.push_back(source.files[header].path);
    parts.push_back(std::move(text));
  }
  return digest(parts) + ".wwt";
}

/// A recording in format 1 holds no headers, so there are none to compare.
bool has_same_headers(const Source& recorded, const Source& now) {
  return recorded.files.size() == 1 || std::equal(recorded.files.begin() + 1, recorded.files.end(),
                                                  now.files.begin() + 1, now.files.end());
}

/// A lesson knows its headers already, so a flip does not look for them again.
Source unedited_source(const Resources& resources, const Input& input,
                       const RunSettings& settings) {
  const bool is_as_read = input.lesson && input.text == input.lesson->source.text() &&
                          input.headers.empty() && settings.include_folders.empty() &&
                          settings.standard.empty();
  return is_as_read ? input.lesson->source
                    : source_of(resources, with_build_options(resources, input, settings));
}

/// Format 1 read a lesson that is not Unicode in one of these encodings, and named its recordings
/// after that text. ICU may read the same bytes otherwise.
std::vector<Source> earlier_readings(const Resources& resources, const Input& input,
                                     const Source& unedited) {
  if (!input.lesson || input.text != input.lesson->source.text()) return {};
  const std::string bytes = resources.read(input.lesson->source_path);
  if (bytes.find('\0') != std::string::npos) return {};
  std::vector<Source> readings;
  for (const char* encoding : {"GBK", "GB18030", "windows-1252", "ISO-8859-1"}) {
    readings.push_back(unedited);
    readings.back().files.front().text = source::decode_source(bytes, encoding).text;
  }
  return readings;
}

/// Of this very text and these options, from beside the source or from any shipped lesson.
std::optional<trace::Trace> find_recording(const Resources& resources, const Input& input,
                                           const RunSettings& settings) {
  const Source unedited = unedited_source(resources, input, settings);
  const Source source = with_edits(unedited, input, settings);
  const trace::Options options = options_of(input, settings);
  const auto read = [&](const fs::path& file) -> std::optional<trace::Trace> {
    if (!resources.exists(file)) return {};
    trace::Trace trace = trace::read_trace(file, resources);
    if (!has_same_headers(trace.source, source)) return {};
    trace.source = source;
    return trace;
  };
  const std::string name = file_name(unedited, source, options, settings.schedule);
  const fs::path beside = recordings_of_course(resources, input.path.parent_path());
  const fs::path own = beside / input.path.stem();
  if (auto trace = read(own / name)) return trace;
  for (const Source& earlier : earlier_readings(resources, input, unedited)) {
    const Source edited = with_edits(earlier, input, settings);
    if (auto trace = read(own / file_name(earlier, edited, options, settings.schedule))) {
      return trace;
    }
  }
  for (const fs::path& course : {beside, resources.shipped("assets/recordings")}) {
    for (const fs::path& folder : resources.list(course)) {
      if (auto trace = read(folder / name)) return trace;
    }
  }
  return {};
}

bool asks_for_a_run(const RunSettings& settings) {
  return (settings.device != DeviceChoice::kAuto && settings.device != DeviceChoice::kRecorded) ||
         settings.edits != source::Edits{} || settings.all_switches_off ||
         asks_for_emulator(settings) || settings.probes || !settings.blocks.empty() ||
         settings.as_written || !settings.defines.empty() || !settings.arguments.empty() ||
         !settings.architecture.empty() || !settings.standard.empty();
}

trace::Trace replay(trace::Trace trace, const Observer& observer) {
  observer.standard_output(trace.outcome.standard_output);
  observer.standard_error(trace.outcome.standard_error);
  return trace;
}

Error no_recording(const Input& input, const std::string& advice) {
  return Error(Failure::kUsage,
               "there is no recording of " + input.name + " with these settings" + advice);
}

}  // namespace

fs::path recordings_of(const Resources& resources, const Lesson& lesson) {
  return recordings_of_course(resources, lesson.source_path.parent_path()) / lesson.id;
}

fs::path recording_path(const Resources& resources, const Input& input,
                        const RunSettings& settings) {
  const Source unedited = unedited_source(resources, input, settings);
  return recordings_of_course(resources, input.path.parent_path()) / input.path.stem() /
         file_name(unedited, with_edits(unedited, input, settings), options_of(input, settings),
                   settings.schedule);
}

std::vector<RunSettings> recorded_settings(const Lesson& lesson) {
  std::vector<RunSettings> all;
  for (const source::Edits& edits : offered_settings(lesson)) all.push_back({.edits = edits});
  for (const Step& step : lesson.steps) {
    if (step.schedule) all.push_back({.edits = step.edits, .schedule = step.schedule});
  }
  return all;
}

bool brings_recordings(const Resources& resources, const Lesson& lesson) {
  return resources.is_folder(lesson.source_path.parent_path() / "recordings");
}

std::optional<trace::Trace> Recordings::find(const Input& input, const RunSettings& settings,
                                             const Observer& observer) const {
  if (input.trace && !asks_for_a_run(settings)) return replay(*input.trace, observer);
  const bool is_demanded = settings.device == DeviceChoice::kRecorded;
  const bool is_preferred = settings.device == DeviceChoice::kAuto && input.lesson;
  // Of the emulator's choices, only a step's order of warps is ever recorded.
  if (settings.seed || settings.gpus || (!is_demanded && !is_preferred)) return {};
  if (auto recording = find_recording(resources_, input, settings)) {
    return replay(std::move(*recording), observer);
  }
  if (is_demanded) throw no_recording(input, "; `warpwatch lessons` lists those that have one");
  if (!settings.schedule && brings_recordings(resources_, *input.lesson)) {
    throw no_recording(input, ". To run its code, with your rights, press Run or name a --device");
  }
  return {};
}

trace::Trace Recordings::obtain(const Input& input, const RunSettings& settings,
                                const Observer& observer) const {
  if (auto trace = find(input, settings, observer)) return std::move(*trace);
  throw no_recording(input, ", and nothing can be run here");
}

}  // namespace warpwatch::player
