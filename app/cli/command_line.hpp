// The command line, shared by `warpwatch` and by `warpwatch-window`, to which it hands over
// whatever needs OpenGL.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/runs/opening.hpp"
#include "base/error.hpp"
#include "capture/machine.hpp"
#include "player/inputs/pointing.hpp"
#include "player/inputs/run_settings.hpp"

namespace warpwatch::app {

inline constexpr int kExitClean = 0, kExitFault = 1, kExitUnusable = 2;

enum class Command : std::uint8_t {
  kWindow,
  kRun,
  kReport,
  kExport,
  kLessons,
  kDoctor,
  kProfile,
  kRecord,
  kAudit,
  kFix,
  kExplain,
  kServe
};

/// Steps of a lesson, counted from 1.
struct StepRange {
  std::size_t first = 1, last = SIZE_MAX;
};

struct PictureOptions {
  /// Empty for the lesson's view, or the one that suits the trace best.
  std::string view;
  std::optional<double> at;
  /// Counted from 1.
  std::optional<int> moment;
  bool all_moments = false;
  int width = 1920, height = 1080;
  /// Whether that size was asked for, so that the window takes it over the remembered one.
  bool has_size = false;
  /// Empty where not given.
  std::string theme, language;
  bool stage_only = false;
  bool is_slide = false;
  /// Beside the run with every switch on and every knob at its default.
  bool compare = false;
  /// Another input to compare with; empty for none.
  std::string against;
  /// In place of the view's; empty for none at all.
  std::optional<std::string> caption;
  /// The span of a GIF, as fractions.
  std::optional<double> from, to;
  std::optional<StepRange> steps;
  player::Pointing pointing;
  /// By the name of a flat array.
  std::map<std::string, std::uint64_t> row_widths;
};

struct Invocation {
  Command command = Command::kWindow;
  /// Empty where the command takes none or it was left out.
  std::string input;
  /// The files that follow it, and the value of `--target`.
  std::vector<std::string> other_files;
  std::string target;
  player::RunSettings run;
  capture::Machine machine;
  int port = 8642;
  PictureOptions picture;
  bool variables_only = false;
  bool writes = false;
  std::filesystem::path output, json;

  Naming naming() const { return {input, other_files, target}; }
};

/// The language that LANGUAGE, LC_ALL, LC_MESSAGES or LANG asks for, as gettext reads them; else
/// "en".
std::string locale_language();

/// All of a `main`: answers --help and --version, or has the command performed. A usage error or an
/// exception becomes a message, a call of `on_failure` and kExitUnusable.
int run_command_line(int argc, char** argv, const std::function<int(const Invocation&)>& perform,
                     const std::function<void(const Invocation&, const Error&)>& on_failure = {});

}  // namespace warpwatch::app
