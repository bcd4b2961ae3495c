// Has all the files of a program register their kernels and variables as one module.
//
// The code that nvcc writes into each file registers a module of its own. Its calls are renamed as
// it is compiled, and a C file that is written for the link takes them. That gives each symbol the
// name that it has in the joined PTX, and so also does the host's part of a device link.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpwatch::capture {

struct Object;

/// An option for nvcc.
std::string registration_macros(const std::string& tag);

/// `names` are those of `ptx::Linked`. The result must be linked after the objects.
std::string registration_source(const std::vector<Object>& objects,
                                const std::vector<std::map<std::string, std::string>>& names);

}  // namespace warpwatch::capture
