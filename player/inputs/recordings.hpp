// The traces that need no run: a trace file's own, and those that were recorded for a lesson.
#pragma once

#include <filesystem>
#include <optional>

#include "player/inputs/trace_source.hpp"

namespace warpwatch::player {

std::filesystem::path recordings_of(const Resources& resources, const Lesson& lesson);

/// It is named after the text that ran and the recording options, so an edit of a lesson makes its
/// recordings go missing rather than lie.
std::filesystem::path recording_path(const Resources& resources, const Input& input,
                                     const RunSettings& settings);

/// What a lesson is recorded with: each combination of its controls, and each step's schedule.
std::vector<RunSettings> recorded_settings(const Lesson& lesson);

/// Whether it is not one of ours and came with recordings. Its code then runs only on request.
bool brings_recordings(const Resources& resources, const Lesson& lesson);

/// A source of traces that never runs anything.
class Recordings : public TraceSource {
 public:
  explicit Recordings(const Resources& resources) : resources_(resources) {}

  /// The stored trace that answers these settings, or none if they are left to a run. Throws Error
  /// if there is none and they allow no run.
  std::optional<trace::Trace> find(const Input& input, const RunSettings& settings,
                                   const Observer& observer) const;

  trace::Trace obtain(const Input& input, const RunSettings& settings,
                      const Observer& observer) const override;

 private:
  const Resources& resources_;
};

}  // namespace warpwatch::player
