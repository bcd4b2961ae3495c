warpwatch_library(warpwatch_journal
  SOURCES crash.cpp inquiry.cpp journal.cpp pointers.cpp reader.cpp
  PUBLIC warpwatch_trace)
