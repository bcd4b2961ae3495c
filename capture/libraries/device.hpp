// What the libraries' entry points need of a device. The GPU's hooks and the emulator each define
// all of this.
#pragma once

#include <functional>
#include <string>

#include "capture/journal/journal.hpp"
#include "capture/libraries/library_work.hpp"

namespace warpwatch::libraries {

bool is_emulated();
const capture::Journal& journal();

/// A range of no length at the host's present time, in the calling thread.
trace::NamedRange range_from_now();

/// The host's part of a call: on a GPU, the real function. Gives the name of its status if it
/// failed.
using HostPart = std::function<std::string()>;

// These record a call, and on the emulator they queue its work unless the host's part fails. They
// return false if the emulated device could not take the work.

/// For one that queues nothing.
bool serve_call(const std::string& name, trace::CallKind kind, const HostPart& host_part);
bool serve_work(const std::string& name, cudaStream_t stream, const LibraryWork& work,
                const HostPart& host_part);
bool serve_copy(const std::string& name, cudaStream_t stream, const LibraryCopy& copy,
                const HostPart& host_part);

}  // namespace warpwatch::libraries
