warpwatch_library(warpwatch_analysis OPTIMISED
  SOURCES
    banks.cpp
    barrier_rounds.cpp
    bursts.cpp
    names.cpp
    sectors.cpp
    shared_history.cpp
    source_outline.cpp
    source_tokens.cpp
    verdict.cpp
    warp_steps.cpp
  PUBLIC warpwatch_trace)
