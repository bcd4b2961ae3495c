warpwatch_library(warpwatch_ptx SOURCES layout.cpp link.cpp own_arrays.cpp own_sites.cpp sites.cpp PUBLIC warpwatch_trace)
