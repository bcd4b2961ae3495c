warpwatch_library(warpwatch_trace
  SOURCES codec.cpp files.cpp perfetto.cpp trace.cpp trace_file.cpp validate.cpp
  PRIVATE nlohmann_json::nlohmann_json zstd::libzstd_shared)
