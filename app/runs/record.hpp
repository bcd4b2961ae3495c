// Makes lessons' recordings.
#pragma once

#include <vector>

#include "base/observer.hpp"
#include "player/inputs/lesson.hpp"

namespace warpwatch::app {

/// Runs every offered setting of each lesson on that device and replaces its recordings.
void record(const std::vector<player::Lesson>& lessons, trace::DeviceKind device,
            const Observer& observer);

/// Gives each recording the variables of the blocks that its pictures open on, from the emulator.
void record_variables(const std::vector<player::Lesson>& lessons, const Observer& observer);

}  // namespace warpwatch::app
