// From a trace's PTX to the SASS of each source line, with ptxas and nvdisasm. It needs no GPU.
#pragma once

#include <stop_token>

#include "trace/machine_code.hpp"

namespace warpwatch::capture {

/// For the trace's device, with no probes. Throws Error.
trace::MachineCode disassemble(const trace::Trace& trace, const std::stop_token& stop);

}  // namespace warpwatch::capture
