warpwatch_library(warpwatch_process SOURCES child.cpp folders.cpp PUBLIC warpwatch_trace)
