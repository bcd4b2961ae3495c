warpwatch_library(warpwatch_project
  SOURCES cmake.cpp compiler_call.cpp make.cpp project.cpp project_copy.cpp
  PUBLIC warpwatch_build
  PRIVATE nlohmann_json::nlohmann_json)
# The JSON library takes long to optimise and runs once.
set_source_files_properties(cmake.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
