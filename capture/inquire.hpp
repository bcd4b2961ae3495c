// Runs a program again on the emulator, to learn what its trace does not tell.
#pragma once

#include <vector>

#include "base/observer.hpp"
#include "capture/journal/inquiry.hpp"
#include "capture/run.hpp"
#include "trace/flow.hpp"

namespace warpwatch::capture {

/// `request` gave `trace`, on whichever device. Of the inquiry, give only its cell or its blocks.
/// The program's output is dropped. Throws Error, also if the program makes other launches this
/// time.
std::vector<trace::Flow> inquire(Request request, const trace::Trace& trace, Inquiry inquiry,
                                 const Observer& observer);

/// Adds the unoptimised PTX that the request's inquiry needs, on the machine that will run it.
void complete_inquiry(Request request, const Observer& observer);

}  // namespace warpwatch::capture
