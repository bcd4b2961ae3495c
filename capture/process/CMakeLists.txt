warpwatch_library(warpwatch_process
  SOURCES child.cpp folders.cpp guard.cpp limits.cpp
  PUBLIC warpwatch_trace)
