warpwatch_library(warpwatch_source
  SOURCES code.cpp constants.cpp decode.cpp edits.cpp switches.cpp
  PUBLIC warpwatch_analysis)
