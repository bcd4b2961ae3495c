// The calls that a library makes for the program, as CUPTI reports them.
#pragma once

#include <cupti.h>

#include "capture/gpu/hooks/host_log.hpp"

namespace warpwatch::gpu {

/// Whether this is part of a library's call that is recorded as a whole. If so, what it queues
/// counts for the time of that call.
bool take_as_part_of_library_call(const CUpti_CallbackData& data);

/// If this launches a kernel that is not the program's, it gets an operation with no buffers, and
/// the name of the library's function that the program called.
void describe_foreign_launch(const CUpti_CallbackData& data, HostLog& log, OpenCall& open);

}  // namespace warpwatch::gpu
