// A lesson is NAME.cu, an ordinary CUDA program, and NAME.toml, which says how to present it.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/resources.hpp"
#include "source/edits.hpp"
#include "trace/setup.hpp"

namespace warpwatch::player {

struct Knob {
  /// The constant that it rewrites.
  std::string name;
  std::string label;
  std::vector<std::string> values;
  /// What the control shows for each value.
  std::vector<std::string> value_labels;
  /// The value that the source has.
  std::string initial;
};

enum class StepKind : std::uint8_t {
  kPredict,   ///< The class votes, with the outcome hidden.
  kReveal,    ///< The run is walked, moment by moment.
  kChange,    ///< One control changes, and the new run is walked.
  kCompare,   ///< The run stands beside the one before the last change.
  kRemember,  ///< The point of the lesson.
};

/// As a .toml spells them, by StepKind.
inline constexpr std::array<std::string_view, 5> kStepKindNames = {"predict", "reveal", "change",
                                                                   "compare", "remember"};

struct Step {
  StepKind kind = StepKind::kReveal;
  std::string say;
  std::vector<std::string> choices;
  /// The right choice, from 1.
  int answer = 0;
  /// Shown with the answer.
  std::string why;
  /// For the teacher alone.
  std::string notes;

  /// The whole setting of the controls: a step keeps what the steps before it set.
  source::Edits edits;
  std::string view;
  /// An order of warps, which only the emulator can keep. It holds for this step alone.
  std::optional<trace::Schedule> schedule;
  /// Where the step starts, from 1; 0 leaves that to its kind.
  std::size_t moment = 0;
  /// What it selects, as `explain` names them.
  std::string thread, cell, block;
  std::uint32_t launch = 0;
};

/// As a .toml and the command line spell them, by trace::Probes.
inline constexpr std::array<std::string_view, 3> kProbesNames = {"all", "blocks", "none"};

/// The same by trace::Schedule.
inline constexpr std::array<std::string_view, 3> kScheduleNames = {"mixed", "in-order", "reversed"};

struct Lesson {
  std::string id;
  /// Its place in the course, from 1.
  int number = 0;
  /// Its question.
  std::string title;
  /// The name of its group in the course, if that has groups.
  std::string topic;
  std::string view;
  /// The view on its card, where its own would look like another lesson's.
  std::string cover;
  std::filesystem::path source_path;
  /// With its headers, as they were when the lesson was read.
  Source source;
  /// The lines of the switches that it offers.
  std::vector<LineName> switches;
  std::vector<Knob> knobs;
  trace::Probes probes = trace::Probes::kAll;
  bool as_written = false;
  /// With more than one, it runs on the emulator.
  std::uint32_t gpus = 1;

  std::vector<Step> steps;
};

/// Throws Error, with the line, for a mistake in the file.
Lesson load_lesson(const Resources& resources, const std::filesystem::path& toml_path);

/// A folder may also hold a .toml of some other tool's.
bool holds_lessons(const Resources& resources, const std::filesystem::path& folder);

/// The lessons of a folder, in the order of its course.toml, or else of their names.
std::vector<Lesson> load_course(const Resources& resources, const std::filesystem::path& folder);

/// The shipped course.
std::vector<Lesson> load_lessons(const Resources& resources);
/// Just one of them.
std::optional<Lesson> find_lesson(const Resources& resources, const std::string& id);

/// Every combination of these switches and knobs.
std::vector<source::Edits> combinations(const std::vector<LineName>& switches,
                                        const std::vector<Knob>& knobs);
inline std::vector<source::Edits> offered_settings(const Lesson& lesson) {
  return combinations(lesson.switches, lesson.knobs);
}

}  // namespace warpwatch::player
