#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <future>
#include <optional>

#include "app/cli/command_line.hpp"
#include "app/cli/console.hpp"
#include "app/cli/doctor.hpp"
#include "app/cli/explain.hpp"
#include "app/cli/fix_report.hpp"
#include "app/cli/lesson_list.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/profile_report.hpp"
#include "app/cli/report.hpp"
#include "app/cli/terminal.hpp"
#include "app/cli/window_program.hpp"
#include "app/pages/page_maker.hpp"
#include "app/runs/record.hpp"
#include "app/runs/runner.hpp"
#include "app/runs/timed_run.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "player/inputs/run.hpp"
#include "source/pauses.hpp"
#include "trace/perfetto.hpp"
#include "trace/trace_file.hpp"

namespace warpwatch::app {
namespace {

player::Input open_named(const Invocation& invocation) {
  return open_named(invocation.naming(), invocation.run.include_folders);
}

viz::Catalog words_for(const Invocation& invocation) {
  const std::string& asked = invocation.picture.language;
  return viz::Catalog(disk(), asked.empty() ? locale_language() : asked);
}

/// Each run needs all of it, so it is read first; but a shell loop's list is left to the loop.
std::string input_for_every_run(const player::Input& input, const player::RunSettings& settings) {
  constexpr std::uint64_t kLargestInput = 256 << 20;
  const Source source = source_of(disk(), with_build_options(disk(), input, settings));
  if (std::ranges::none_of(source.files, source::reads_input, &SourceFile::text)) return {};
  if (isatty(STDIN_FILENO) != 0) print_plainly("Type the program's input, then Ctrl+D.\n", stderr);
  return read_standard_input(kLargestInput);
}

int run(const Invocation& invocation) {
  // Reading the texts takes a twentieth of a short run, so it is done meanwhile.
  auto words = std::async(std::launch::async, words_for, std::cref(invocation));
  player::RunSettings settings = invocation.run;
  const player::Input input = open_named(invocation);
  settings.inherit_input = !capture::runs_elsewhere();
  if (!settings.inherit_input) settings.input = input_for_every_run(input, settings);
  const trace::Trace trace = obtain_trace(input, settings, Console().observer());
  if (!invocation.output.empty()) trace::write_trace(invocation.output, trace);
  require_output_written();
  return report(words.get(), trace, invocation.json, {.checks_itself = input.lesson.has_value()},
                player::points_of(input));
}

int audit(const Invocation& invocation) {
  const player::Input input = open_named(invocation);
  player::RunSettings settings = invocation.run;
  settings.input = input_for_every_run(input, settings);
  const Audit result = audit_switches(input, settings, words_for(invocation), Console().observer());
  return report(result, invocation.json);
}

int fix(const Invocation& invocation) {
  const player::Input input = open_named(invocation);
  player::RunSettings settings = invocation.run;
  settings.input = input_for_every_run(input, settings);
  const viz::Catalog words = words_for(invocation);
  return report_fix(words, input, find_fix(input, settings, words, Console().observer()),
                    invocation.writes);
}

int profile(const Invocation& invocation) {
  const player::Input input = open_named(invocation);
  std::optional<player::Input> other;
  if (!invocation.picture.against.empty()) {
    other = player::open_input(disk(), invocation.picture.against, invocation.run.include_folders);
  }
  player::RunSettings settings = invocation.run;
  if (!input.trace) settings.input = input_for_every_run(input, settings);
  const Console console;
  const trace::Trace trace = obtain_timed_trace(input, settings, console.observer());
  if (!invocation.output.empty()) trace::write_trace(invocation.output, trace);
  std::optional<trace::Trace> earlier;
  if (other) {
    earlier = obtain_timed_trace(*other, settings_against(input, settings, *other),
                                 without_output(console.observer()));
  }
  return report_profile(words_for(invocation), trace, earlier ? &*earlier : nullptr,
                        invocation.json);
}

void explain(const Invocation& invocation) {
  const player::Input input = open_named(invocation);
  player::RunSettings settings = invocation.run;
  settings.input = input_for_every_run(input, settings);
  explain(invocation, input, settings, words_for(invocation), Console().observer());
}

/// The one export that needs no graphics libraries.
int export_perfetto(const Invocation& invocation) {
  if (invocation.picture.steps) {
    throw Error(Failure::kUsage, "a timeline is of one run: give --set or --off, not --step");
  }
  const player::Input input = open_named(invocation);
  write_file(invocation.output, trace::to_perfetto(obtain_trace(input, invocation.run)));
  return kExitClean;
}

int export_page(const Invocation& invocation) {
  const PictureOptions& picture = invocation.picture;
  const Console console;
  Observer observer = without_output(console.observer());
  observer.note = console.observer().note;
  PageMaker page(observer);
  page.start = {{"theme", picture.theme}, {"lang", picture.language}};
  const bool is_shipped_course = invocation.input == "course" && !disk().exists("course");
  const bool is_course = disk().is_folder(invocation.input) &&
                         !names_a_project(invocation.naming()) &&
                         !player::find_lesson(disk(), invocation.input);
  if (is_shipped_course || is_course) {
    page.add_course(
        is_course ? player::load_course(disk(), invocation.input) : player::load_lessons(disk()),
        invocation.run);
  } else {
    const player::Input input = open_named(invocation);
    player::RunSettings settings = invocation.run;
    if (!input.trace && !input.lesson) settings.input = input_for_every_run(input, settings);
    page.start["view"] = picture.view;
    if (picture.steps) page.start["step"] = std::to_string(picture.steps->first);
    page.add_input(input, settings);
  }
  write_file(invocation.output, page.html());
  return kExitClean;
}

[[noreturn]] void hand_over(const std::filesystem::path& program, char** argv) {
  execv(program.c_str(), argv);
  throw Error("cannot start " + program.filename().string() + ": " + std::strerror(errno));
}

/// All shipped lessons, those of a folder, or just one.
std::vector<player::Lesson> lessons_named(const std::string& argument) {
  if (argument.empty()) return player::load_lessons(disk());
  if (std::filesystem::is_directory(argument)) return player::load_course(disk(), argument);
  if (const auto lesson = player::open_input(disk(), argument).lesson) return {*lesson};
  throw Error(Failure::kUsage,
              "'" + argument + "' is no lesson; a lesson has a .toml file beside its source");
}

int perform(const Invocation& invocation, char** argv) {
  switch (invocation.command) {
    case Command::kRun:
      return run(invocation);
    case Command::kReport:
      return report(words_for(invocation), trace::read_trace(invocation.input), invocation.json);
    case Command::kAudit:
      return audit(invocation);
    case Command::kFix:
      return fix(invocation);
    case Command::kProfile:
      return profile(invocation);
    case Command::kExplain:
      explain(invocation);
      break;
    case Command::kLessons:
      list_lessons(words_for(invocation), lessons_named(invocation.input), invocation.json);
      break;
    case Command::kDoctor:
      print_diagnosis(Console().observer());
      break;
    case Command::kRecord:
      if (!invocation.variables_only) {
        record(lessons_named(invocation.input),
               asks_for_emulator(invocation.run) ? trace::DeviceKind::kEmulator
                                                 : trace::DeviceKind::kGpu,
               Console().observer());
      }
      record_variables(lessons_named(invocation.input), Console().observer());
      break;
    case Command::kExport:
      if (invocation.output.extension() == ".json") return export_perfetto(invocation);
      if (invocation.output.extension() == ".html") return export_page(invocation);
      [[fallthrough]];
    case Command::kWindow:
      hand_over(window_program(), argv);
    case Command::kServe:
      hand_over(install_prefix() / "bin/warpwatch-serve", argv);
  }
  return kExitClean;
}

}  // namespace
}  // namespace warpwatch::app

int main(int argc, char** argv) {
  using namespace warpwatch::app;
  // A write beyond `ulimit -f` then fails with a message, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  const auto perform_with_checks = [argv](const Invocation& invocation) {
    check_outputs(invocation);
    const int status = perform(invocation, argv);
    require_output_written();
    return status;
  };
  const int status = run_command_line(argc, argv, perform_with_checks, write_failure);
  die_of_caught_signal();
  return status;
}
