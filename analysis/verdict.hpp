// The one thing to say of a run. Matching output is never called safe.
#pragma once

#include <cstdint>

#include "analysis/analysis.hpp"

namespace warpwatch::analysis {

enum class Verdict : std::uint8_t {
  kNoRaceFound,
  kRightByLuck,
  kWrong,
  kUndefinedBehaviour,
  kCorrectButSlow,
  kNotChecked,
};

/// Such as "right_by_luck".
std::string_view verdict_name(Verdict verdict);

enum class Answer : std::uint8_t { kUnknown, kRight, kWrong };

/// What tells whether a program's answer is right. With neither, only a failure does.
struct Yardstick {
  /// The program exits non-zero when its result is wrong, as every lesson does.
  bool checks_itself = false;
  /// A run of the same program in which no error was found.
  const trace::Trace* clean_run = nullptr;
};

Answer judge_answer(const trace::Trace& trace, const Yardstick& yardstick = {});

Verdict judge(const trace::Trace& trace, const Analysis& analysis, const Yardstick& yardstick = {});

}  // namespace warpwatch::analysis
