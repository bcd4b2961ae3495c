#include "app/serve/runs.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "app/pages/html.hpp"
#include "app/runs/runner.hpp"
#include "base/disk.hpp"
#include "capture/build/diagnostics.hpp"
#include "player/inputs/run.hpp"
#include "trace/trace_file.hpp"
#include "viz/text/findings.hpp"

namespace warpwatch::app {
namespace {

using nlohmann::json;

/// The command's own options, with what the page's controls have set.
player::RunSettings settings_for(player::RunSettings settings, const player::RunSettings& asked) {
  settings.edits.off = asked.edits.off;
  for (const auto& [name, value] : asked.edits.knobs) settings.edits.knobs[name] = value;
  settings.as_written |= asked.as_written;
  if (asked.device == player::DeviceChoice::kEmulator) settings.device = asked.device;
  if (settings.device == player::DeviceChoice::kAuto) settings.device = player::DeviceChoice::kLive;
  if (asked.seed) settings.seed = asked.seed;
  if (asked.schedule) settings.schedule = asked.schedule;
  if (asked.probes) settings.probes = asked.probes;
  if (!asked.blocks.empty()) settings.blocks = asked.blocks;
  return settings;
}

class Reply {
 public:
  Reply(const Invocation& invocation, const ServedFolder& folder)
      : invocation_(invocation), folder_(folder) {}

  json to(const player::ServedRun& asked, Observer observer) {
    std::string notes;
    observer.note = [&](std::string_view note) { notes.append(note) += '\n'; };
    try {
      open(asked, observer);
      const player::RunSettings settings = settings_for(invocation_.run, asked.settings);
      player::Run run = make_run(LocalCapture(), input_, settings, observer);
      if (asked.question) {
        LocalCapture().follow(input_, settings, *asked.question, run.trace, observer);
      }
      mark_messages(notes);
      mark_findings(run);
      const trace::Outcome& outcome = run.trace.outcome;
      return {{"trace", base64(trace::serialise(run.trace))},
              {"output", outcome.standard_output + outcome.standard_error + notes},
              {"marks", marks_}};
    } catch (const std::exception& error) {
      mark_messages(error.what());
      return {{"error", error.what()}, {"marks", marks_}};
    }
  }

 private:
  void open(const player::ServedRun& asked, const Observer& observer) {
    if (asked.is_lesson) {
      const auto lesson = player::find_lesson(disk(), asked.name);
      if (!lesson) throw Error(Failure::kUsage, "there is no lesson '" + asked.name + "'");
      input_ = player::lesson_input(*lesson);
      return;
    }
    const bool is_project = !asked.name.empty() && asked.name == project_name(folder_);
    input_ = open_named(
        {is_project ? folder_.root() : folder_.path_of(asked.name), {}, invocation_.target},
        invocation_.run.include_folders, observer.stop);
    files_ = source_of(disk(), input_).files;
  }

  void mark(const std::string& file, std::uint32_t line, capture::MessageLevel level,
            const std::string& message) {
    constexpr std::array kLevels = {"info", "warning", "error"};
    marks_.push_back({{"file", real_path(input_.home() / file).lexically_relative(folder_.root())},
                      {"line", line},
                      {"level", kLevels[static_cast<int>(level)]},
                      {"message", message}});
  }

  void mark_messages(std::string_view messages) {
    for (const SourceFile& file : files_) {
      for (const auto& [line, level, message] : capture::read_diagnostics(messages, file.path)) {
        mark(file.path, line.number(), level, message);
      }
    }
  }

  void mark_findings(const player::Run& run) {
    const viz::Catalog words(disk(), locale_language());
    for (const trace::Finding& finding : run.analysis.findings) {
      if (!finding.is_error() || input_.lesson) continue;
      for (const Line line : analysis::lines_of(finding)) {
        mark(run.trace.source.file_of(line).path, line.number(), capture::MessageLevel::kError,
             viz::describe(words, run.trace, finding).message);
      }
    }
  }

  const Invocation& invocation_;
  const ServedFolder& folder_;
  player::Input input_;
  std::vector<SourceFile> files_;
  json marks_ = json::array();
};

}  // namespace

std::string project_name(const ServedFolder& folder) {
  return is_project(folder.root()) ? folder.root().filename().string() + "/" : "";
}

void serve_run(const Invocation& invocation, const ServedFolder& folder,
               const player::ServedRun& asked,
               const std::function<bool(const std::string&)>& send) {
  std::stop_source stop;
  const auto send_line = [&](const json& line) {
    if (!send(line.dump(-1, ' ', false, json::error_handler_t::replace) + "\n")) {
      stop.request_stop();
    }
  };
  std::optional<Phase> told;
  auto told_at = std::chrono::steady_clock::now();
  const auto tell = [&](const Progress& progress) {
    const auto now = std::chrono::steady_clock::now();
    if (told == progress.phase && now - told_at < std::chrono::milliseconds(200)) return;
    told = progress.phase;
    told_at = now;
    json line = {{"phase", progress.phase}};
    if (progress.fraction) line["fraction"] = *progress.fraction;
    send_line(line);
  };
  send_line(Reply(invocation, folder).to(asked, {.progress = tell, .stop = stop.get_token()}));
}

}  // namespace warpwatch::app
