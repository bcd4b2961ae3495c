warpwatch_library(warpwatch_test_support
  SOURCES
    command.cpp
    invariants.cpp
    paths.cpp
    trace_builder.cpp
  PUBLIC warpwatch_process warpwatch_trace)
