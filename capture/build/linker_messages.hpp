// What a linker cannot find, or finds twice, said at the user's files and lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "capture/build/object.hpp"
#include "capture/ptx/link.hpp"

namespace warpwatch::capture {

/// What the linker is to call an object, so that its messages tell which.
std::string object_link_name(std::size_t index);

/// Both throw CompileError.
[[noreturn]] void throw_link_error(const Source& source, const std::vector<Object>& objects,
                                   std::string_view messages);
[[noreturn]] void throw_device_link_error(const Source& source, const std::vector<Object>& objects,
                                          const std::vector<ptx::LinkProblem>& problems);

}  // namespace warpwatch::capture
