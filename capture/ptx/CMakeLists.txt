find_path(LIBDW_INCLUDE_DIR elfutils/libdw.h REQUIRED)
warpwatch_library(warpwatch_ptx
  SOURCES debug_types.cpp dwarf.cpp layout.cpp link.cpp own_arrays.cpp own_sites.cpp sites.cpp
    source_variables.cpp
  PUBLIC warpwatch_trace)
target_include_directories(warpwatch_ptx SYSTEM PRIVATE ${LIBDW_INCLUDE_DIR})
