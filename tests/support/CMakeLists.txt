warpwatch_library(warpwatch_test_support
  SOURCES
    paths.cpp
  PUBLIC warpwatch_trace)
