# Words alone, with no fonts or OpenGL, so that the command line can use them on a server.
warpwatch_library(warpwatch_text
  SOURCES catalog.cpp coverage.cpp findings.cpp mistakes.cpp numbers.cpp origins.cpp profile.cpp
          run_title.cpp too_large.cpp witnesses.cpp
  PUBLIC warpwatch_analysis
  PRIVATE tomlplusplus::tomlplusplus)
