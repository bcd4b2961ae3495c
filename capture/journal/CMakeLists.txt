warpwatch_library(warpwatch_journal SOURCES journal.cpp reader.cpp PUBLIC warpwatch_trace)
