warpwatch_library(warpwatch_base
  SOURCES bundle.cpp digest.cpp source.cpp
  PRIVATE PkgConfig::xxhash)
# An object of its own, so that only those who call it need xxHash.
set_source_files_properties(digest.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT EMSCRIPTEN)
  target_sources(warpwatch_base PRIVATE disk.cpp files.cpp)
  warpwatch_compile_by_folder(warpwatch_base)
endif()
