warpwatch_library(warpwatch_test_support
  SOURCES
    paths.cpp
    trace_builder.cpp
  PUBLIC warpwatch_trace)
