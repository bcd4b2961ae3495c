warpwatch_library(warpwatch_analysis OPTIMISED
  SOURCES
    banks.cpp
    names.cpp
    sectors.cpp
    source_outline.cpp
    source_tokens.cpp
    verdict.cpp
  PUBLIC warpwatch_trace)
