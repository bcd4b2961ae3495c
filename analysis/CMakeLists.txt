warpwatch_library(warpwatch_analysis OPTIMISED
  SOURCES
    source_tokens.cpp
  PUBLIC warpwatch_trace)
