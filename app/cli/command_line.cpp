#include "app/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "app/cli/terminal.hpp"
#include "base/disk.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "viz/text/catalog.hpp"
#include "viz/text/view_names.hpp"

namespace warpwatch::app {
namespace {

using Reader = std::function<void(const std::string&)>;

template <typename Number>
Number number_in(std::string_view text, Number least, Number most, const std::string& expected) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && end == text.end() && number >= least && number <= most) return number;
  throw Error("'" + std::string(text) + "' is not " + expected);
}

/// An option that takes one value each time that it is given.
CLI::Option* add(CLI::App& command, const std::string& name, const std::string& value_name,
                 const std::string& help, const Reader& read) {
  const auto read_each = [name, read](const CLI::results_t& values) {
    try {
      std::ranges::for_each(values, read);
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
    return true;
  };
  return command.add_option(name, read_each, help)->type_name(value_name)->take_all();
}

/// An option that takes one of a few words, and gives its place among them.
void add_choice(CLI::App& command, const std::string& name, const std::vector<std::string>& words,
                const std::string& help, const std::function<void(std::size_t)>& choose) {
  add(command, name, join_items(words, "|"), help, [words, choose](const std::string& word) {
    const auto chosen = std::ranges::find(words, word);
    if (chosen == words.end()) throw Error("'" + word + "' is not one of " + join_items(words));
    choose(chosen - words.begin());
  });
}

/// Reads "0,5,8-11".
void read_blocks(std::string_view list, std::vector<trace::BlockIndex>& blocks) {
  constexpr std::size_t kMostBlocks = 1024;
  const auto block = [](std::string_view text) {
    return number_in<trace::BlockIndex>(text, 0, INT64_MAX, "a block's number");
  };
  for (bool more = true; more;) {
    const std::string_view item = list.substr(0, list.find(','));
    more = item.size() < list.size();
    list.remove_prefix(std::min(list.size(), item.size() + 1));
    const std::size_t dash = item.find('-');
    const trace::BlockIndex first = block(item.substr(0, dash));
    const trace::BlockIndex last =
        dash == std::string_view::npos ? first : block(item.substr(dash + 1));
    if (last < first || last - first + blocks.size() >= kMostBlocks) {
      throw Error("name at most 1024 blocks, in rising ranges");
    }
    for (trace::BlockIndex index = first; index <= last; ++index) blocks.push_back(index);
  }
}

void add_edit_options(CLI::App& command, player::RunSettings& run) {
  add(command, "--off", "[FILE:]LINE|all", "Turn off the switch on that line; repeatable",
      [&run](const std::string& line) {
        if (line == "all") {
          run.all_switches_off = true;
        } else if (const auto name = LineName::parse(line)) {
          run.edits.off.insert(*name);
        } else {
          throw Error("'" + line + "' is not a line or 'all'");
        }
      });
  add(command, "--set", "NAME=VALUE", "Set a #define or constexpr constant; repeatable",
      [&run](const std::string& setting) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) throw Error("'" + setting + "' is not NAME=VALUE");
        run.edits.knobs[setting.substr(0, equals)] = setting.substr(equals + 1);
      });
  add(command, "-I", "DIR", "Search this folder for headers",
      [&run](const std::string& folder) { run.include_folders.emplace_back(folder); });
  add(command, "-D", "NAME[=VALUE]", "Define a macro",
      [&run](const std::string& define) { run.defines.push_back(define); });
  add(command, "-l", "NAME", "Link this library",
      [&run](const std::string& name) { run.libraries.push_back(name); });
  add(command, "-L", "DIR", "Search this folder for libraries",
      [&run](const std::string& folder) { run.library_folders.emplace_back(folder); });
  const std::vector<std::string> standards = {"c++03", "c++11", "c++14", "c++17", "c++20"};
  add_choice(command, "--std", standards, "The version of C++",
             [&run, standards](std::size_t choice) { run.standard = standards[choice]; });
  add(command, "--arch", "sm_NN", "Build for this architecture, not for the device's own",
      [&run](std::string_view name) {
        if (!name.starts_with("sm_")) throw Error("'" + std::string(name) + "' is not sm_NN");
        name.remove_prefix(3);
        number_in(name.substr(0, name.size() - name.ends_with('a')), 70, 999,
                  "an architecture from 70 on");
        run.architecture = name;
      });
  command.add_flag("--as-written", run.as_written,
                   "Compile without optimisation, which keeps each branch and access");
}

void add_run_options(CLI::App& command, player::RunSettings& run) {
  add_choice(command, "--device", {"auto", "gpu", "recorded", "emulator"},
             "Where to run; a named device never falls back", [&run](std::size_t choice) {
               using enum player::DeviceChoice;
               run.device = std::array{kAuto, kGpu, kRecorded, kEmulator}[choice];
             });
  add_edit_options(command, run);
  add(command, "--seed", "N", "The emulator's order of warps; one seed gives one trace",
      [&run](const std::string& seed) {
        run.seed = number_in<std::uint64_t>(seed, 0, UINT64_MAX, "a whole number");
      });
  add_choice(command, "--schedule", {player::kScheduleNames.begin(), player::kScheduleNames.end()},
             "How the emulator orders warps",
             [&run](std::size_t choice) { run.schedule = static_cast<trace::Schedule>(choice); });
  add(command, "--gpus", "N", "How many devices the emulator offers (1)",
      [&run](const std::string& count) {
        run.gpus = number_in<std::uint32_t>(count, 1, 16, "a number from 1 to 16");
      });
  add_choice(command, "--probes", {player::kProbesNames.begin(), player::kProbesNames.end()},
             "How much to record",
             [&run](std::size_t choice) { run.probes = static_cast<trace::Probes>(choice); });
  add(command, "--blocks", "LIST", "The blocks to log in full, such as 0,5,8-11",
      [&run](const std::string& list) { read_blocks(list, run.blocks); });
  command.add_flag("--every-launch", run.runs_every_launch,
                   "Also check the launches and blocks that only repeat an earlier one");
  add(command, "--timeout", "SECONDS", "Bounds the program's run, not its compilation (60)",
      [&run](const std::string& seconds) {
        run.timeout = std::chrono::duration<double>(
            number_in<double>(seconds, 1e-3, 1e7, "a positive number of seconds"));
      });
}

void add_machine_options(CLI::App& command, capture::Machine& machine) {
  add(command, "--host", "[USER@]HOST", "Build and run there, over SSH",
      [&machine](const std::string& host) {
        if (host.empty() || host.starts_with('-')) throw Error("'" + host + "' is no host");
        machine.host = host;
      });
  add(command, "--slurm", "'OPTIONS'", "Run as a Slurm job with these options, here or on --host",
      [&machine](const std::string& options) { machine.slurm = split_arguments(options); });
}

void add_language(CLI::App& command, PictureOptions& picture) {
  add(command, "--lang", "en|zh", "The language of the texts; the locale's by default",
      [&picture](const std::string& name) {
        viz::check_language(disk(), name);
        picture.language = name;
      });
}

CLI::Option* add_against(CLI::App& command, PictureOptions& picture) {
  return add(command, "--against", "INPUT", "Compare with this other lesson, file or trace",
             [&picture](const std::string& input) { picture.against = input; });
}

/// Reads "3", "2-4" or "all".
StepRange read_steps(std::string_view range) {
  if (range == "all") return {};
  const std::size_t dash = range.find('-');
  const auto first =
      number_in<std::size_t>(range.substr(0, dash), 1, INT32_MAX, "a step from 1 or 'all'");
  if (dash == std::string_view::npos) return {first, first};
  return {first, number_in<std::size_t>(range.substr(dash + 1), first, INT32_MAX, "a later step")};
}

void add_export_options(CLI::App& command, PictureOptions& picture) {
  const auto add_fraction = [&](const char* name, const char* help, std::optional<double>& place) {
    add(command, name, "FRACTION", help, [&place](const std::string& fraction) {
      place = number_in<double>(fraction, 0, 1, "a fraction from 0 to 1");
    })->excludes("--step");
  };
  add_fraction("--from", "Where a film starts, from 0 to 1", picture.from);
  add_fraction("--to", "Where a film ends", picture.to);
  add(command, "--row-width", "ARRAY=N", "Draw a flat array as rows of N elements",
      [&picture](std::string_view choice) {
        const std::size_t sign = choice.find('=');
        if (sign == std::string_view::npos) {
          throw Error("'" + std::string(choice) + "' is not ARRAY=N");
        }
        picture.row_widths[std::string(choice.substr(0, sign))] =
            number_in<std::uint64_t>(choice.substr(sign + 1), 1, INT32_MAX, "a width from 1");
      });
  add(command, "--caption", "TEXT", "Your own words above the picture",
      [&picture](const std::string& text) { picture.caption = text; });
  command
      .add_flag_callback(
          "--no-caption", [&picture] { picture.caption = ""; }, "Leave out the caption")
      ->excludes("--caption");
}

void add_pointing_options(CLI::App& command, player::Pointing& pointing) {
  add(command, "--cell", "CELL", "Where its value came from, such as 'out[447]'",
      [&pointing](const std::string& cell) { pointing.cell = cell; });
  add(command, "--thread", "BLOCK:THREAD", "Its steps and variables; each is a number or x,y,z",
      [&pointing](const std::string& thread) { pointing.thread = thread; })
      ->excludes("--cell");
  add(command, "--launch", "N", "The launch of that cell or thread, from 1",
      [&pointing](const std::string& launch) {
        pointing.launch = number_in<std::uint32_t>(launch, 1, INT32_MAX, "a number from 1");
      });
  add(command, "--block", "BLOCK", "Whose shared cell it is",
      [&pointing](const std::string& block) { pointing.block = block; })
      ->needs("--cell");
  command.add_flag("--before", pointing.is_before, "The cell as that launch found it")
      ->needs("--cell", "--launch");
  command.add_flag("--reach", pointing.is_forwards, "Which results the cell reaches instead")
      ->needs("--cell");
}

void add_picture_options(CLI::App& command, PictureOptions& picture) {
  add(command, "--view", join_items(viz::view_names(), "|"), "The view to show",
      [&picture](const std::string& name) { picture.view = name; });
  auto* at = add(command, "--at", "FRACTION", "Where the cursor is, from 0 to 1",
                 [&picture](const std::string& fraction) {
                   picture.at = number_in<double>(fraction, 0, 1, "a fraction from 0 to 1");
                 });
  add(command, "--moment", "N|all", "The moment to show, from 1; 'all' writes numbered files",
      [&picture](const std::string& moment) {
        picture.all_moments = moment == "all";
        if (!picture.all_moments) {
          picture.moment = number_in(moment, 1, INT32_MAX, "a number from 1 or 'all'");
        }
      })
      ->excludes(at);
  add(command, "--step", "N|N-M|all", "Steps of a lesson: one film, or a picture of each",
      [&picture](const std::string& range) { picture.steps = read_steps(range); })
      ->excludes(at, "--moment", "--view", "--off", "--set");
  add(command, "--size", "WxH", "In pixels (1920x1080)", [&picture](std::string_view size) {
    const std::size_t x = size.find('x');
    if (x == std::string_view::npos) throw Error("'" + std::string(size) + "' is not WxH");
    picture.has_size = true;
    picture.width = number_in(size.substr(0, x), 16, 16384, "a width from 16 to 16384");
    picture.height = number_in(size.substr(x + 1), 16, 16384, "a height from 16 to 16384");
  });
  add_choice(command, "--theme", {"dark", "light"}, "The colours",
             [&picture](std::size_t choice) { picture.theme = choice == 0 ? "dark" : "light"; });
  add_language(command, picture);
  command
      .add_flag("--compare", picture.compare, "Beside the run with no switch off and no knob set")
      ->excludes("--step");
  add_against(command, picture)->excludes("--step", "--compare");
  command.add_flag("--stage-only", picture.stage_only, "Leave out the source and the transport");
  command.add_flag("--slide", picture.is_slide,
                   "Keep the source and the verdict, and leave out all buttons");
}

CLI::Option* add_input(CLI::App& to, Invocation& invocation, const char* name, const char* help) {
  CLI::Option* const input = to.add_option(name, invocation.input, help);
  if (std::string_view(name) == "INPUT") {
    to.add_option("FILES", invocation.other_files, "The program's other .cu, .cpp and .c files");
    to.add_option("--target", invocation.target, "Which program of a Makefile or CMake project")
        ->type_name("NAME");
  }
  return input;
}

/// A program, with how and where to run it.
void add_program(CLI::App& to, Invocation& invocation) {
  add_input(to, invocation, "INPUT", "A lesson's id, FILE.cu, a project's folder or TRACE.wwt")
      ->required();
  add_run_options(to, invocation.run);
  add_machine_options(to, invocation.machine);
}

CLI::Option* add_output(CLI::App& to, Invocation& invocation, const char* value_name,
                        const char* help) {
  return add(to, "-o", value_name, help,
             [&](const std::string& file) { invocation.output = file; });
}

/// The result as JSON, and the language of its words.
void add_result(CLI::App& to, Invocation& invocation) {
  add(to, "--json", "FILE", "Also write the result as JSON",
      [&](const std::string& file) { invocation.json = file; })
      // At once, so that a usage error is written there too.
      ->trigger_on_parse();
  add_language(to, invocation.picture);
}

struct CommandRow {
  Command command;
  const char *name, *help;
  void (*add_options)(CLI::App&, Invocation&);
};

constexpr CommandRow kCommands[] = {
    {Command::kRun, "run", "Run a program and report on it; its arguments follow --",
     [](CLI::App& run, Invocation& invocation) {
       add_program(run, invocation);
       add_output(run, invocation, "TRACE.wwt", "Keep the trace");
       add_result(run, invocation);
     }},
    {Command::kReport, "report", "Report on a trace file",
     [](CLI::App& report, Invocation& invocation) {
       add_input(report, invocation, "TRACE", "A .wwt file")->required();
       add_result(report, invocation);
     }},
    {Command::kAudit, "audit", "Turn each switch off in turn, and say which are needed",
     [](CLI::App& audit, Invocation& invocation) {
       add_program(audit, invocation);
       add_result(audit, invocation);
     }},
    {Command::kFix, "fix", "Find the smallest edit that mends a race, prove it, and print its diff",
     [](CLI::App& fix, Invocation& invocation) {
       add_program(fix, invocation);
       fix.add_flag("--write", invocation.writes, "Also change the files");
     }},
    {Command::kProfile, "profile", "Say how long each kernel takes, and what limits it",
     [](CLI::App& profile, Invocation& invocation) {
       add_program(profile, invocation);
       add_against(profile, invocation.picture);
       add_output(profile, invocation, "TRACE.wwt", "Keep the trace");
       add_result(profile, invocation);
     }},
    {Command::kExplain, "explain", "Say where a cell's value came from, or what a thread did",
     [](CLI::App& explain, Invocation& invocation) {
       add_pointing_options(explain, invocation.picture.pointing);
       add_program(explain, invocation);
       add_output(explain, invocation, "TRACE.wwt", "Keep the trace, with what was fetched");
       add_result(explain, invocation);
     }},
    {Command::kExport, "export", "Write a picture, a film or a web page, with no display",
     [](CLI::App& picture, Invocation& invocation) {
       add_output(picture, invocation, "FILE",
                  "A .png, .svg, .pdf, .gif, .mp4 or .html, or .json for Perfetto")
           ->required();
       add_program(picture, invocation);
       add_picture_options(picture, invocation.picture);
       add_export_options(picture, invocation.picture);
       add_pointing_options(picture, invocation.picture.pointing);
     }},
    {Command::kLessons, "lessons", "List the lessons",
     [](CLI::App& lessons, Invocation& invocation) {
       add_input(lessons, invocation, "FOLDER", "A folder of your own lessons");
       add_result(lessons, invocation);
     }},
    {Command::kServe, "serve", "Edit, run and play in a browser, for one user",
     [](CLI::App& serve, Invocation& invocation) {
       add_input(serve, invocation, "FOLDER",
                 "The folder to serve, or a file in it; the present one by default");
       serve.add_option("--target", invocation.target, "Which program of a project")
           ->type_name("NAME");
       add(serve, "--port", "N", "On this machine's loopback; 0 takes a free one (8642)",
           [&invocation](const std::string& port) {
             invocation.port = number_in(port, 0, 65535, "a port");
           });
       add_run_options(serve, invocation.run);
       add_machine_options(serve, invocation.machine);
     }},
    {Command::kDoctor, "doctor", "Check the toolkit, the driver, the GPU and OpenGL",
     [](CLI::App& doctor, Invocation& invocation) {
       add_machine_options(doctor, invocation.machine);
     }},
    {Command::kRecord, "record", "Make the lessons' recordings again",
     [](CLI::App& record, Invocation& invocation) {
       add_input(record, invocation, "LESSONS", "One lesson, or a folder of your own");
       add_choice(record, "--device", {"gpu", "emulator"}, "Where to run (gpu)",
                  [&invocation](std::size_t choice) {
                    if (choice == 1) invocation.run.device = player::DeviceChoice::kEmulator;
                  });
       record.add_flag("--variables-only", invocation.variables_only,
                       "Keep the recordings and fetch their variables again, with no GPU");
       add_machine_options(record, invocation.machine);
     }},
};

void add_commands(CLI::App& app, Invocation& invocation) {
  add_input(app, invocation, "INPUT",
            "A lesson's id, a folder of lessons or of a project, FILE.cu or TRACE.wwt");
  add_run_options(app, invocation.run);
  add_picture_options(app, invocation.picture);
  add_machine_options(app, invocation.machine);
  for (const CommandRow& row : kCommands) {
    CLI::App* const command = app.add_subcommand(row.name, row.help);
    // Adding those of every command would take a tenth of a small run's time.
    command->preparse_callback(
        [&, command](std::size_t) { row.add_options(*command, invocation); });
    command->callback([&] { invocation.command = row.command; });
  }
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

std::string locale_language() {
  std::string_view locale;
  for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    if (locale.empty()) locale = variable(name);
  }
  if (locale.empty() || locale == "C" || locale == "POSIX") return "en";
  const std::string wishes = std::string(variable("LANGUAGE")) + ":" + std::string(locale) + ":";
  const std::vector<std::string> known = viz::languages(disk());
  for (std::size_t at = 0; at < wishes.size(); at = wishes.find(':', at) + 1) {
    std::string wish = wishes.substr(at, wishes.find_first_of("_-.@:", at) - at);
    if (std::ranges::count(known, wish) > 0) return wish;
  }
  return "en";
}

int run_command_line(int argc, char** argv, const std::function<int(const Invocation&)>& perform,
                     const std::function<void(const Invocation&, const Error&)>& on_failure) {
  Invocation invocation;
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  if (dashes != end) invocation.run.arguments.assign(dashes + 1, end);

  CLI::App app("Warpwatch shows a GPU at work. With no command, it opens its window.", "warpwatch");
  app.set_version_flag("--version", "warpwatch " WARPWATCH_VERSION);
  app.require_subcommand(0, 1);
  add_commands(app, invocation);
  const auto fail = [&](const Error& error, const std::string& hint = "") {
    print_plainly("warpwatch: " + std::string(error.what()) + "\n" + hint, stderr);
    if (on_failure) on_failure(invocation, error);
    return kExitUnusable;
  };
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
    capture::use_machine(invocation.machine);
    return perform(invocation);
  } catch (const CLI::Success& answered) {
    return app.exit(answered);
  } catch (const CLI::ParseError& error) {
    return fail({Failure::kUsage, error.what()}, "See warpwatch --help.\n");
  } catch (const Error& error) {
    return fail(error);
  } catch (const std::exception& error) {
    return fail(Error(error.what()));
  }
}

}  // namespace warpwatch::app
