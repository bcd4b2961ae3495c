warpwatch_library(warpwatch_page
  SOURCES host/address.cpp host/drawing.cpp host/page.cpp host/page_traces.cpp
  PUBLIC warpwatch_player nlohmann_json::nlohmann_json)
if(NOT EMSCRIPTEN)
  return()
endif()

# One module with no script of Emscripten's round it; page/module.ts is all that it needs.
add_executable(player host/browser.cpp)
target_link_libraries(player PRIVATE warpwatch_page PkgConfig::xxhash)
# Above -O1 the linker calls a wasm-opt that is older than it expects.
target_link_options(player PRIVATE -O1 -g0 -Wl,--strip-all --no-entry -sSTANDALONE_WASM
                    -sALLOW_MEMORY_GROWTH -sABORTING_MALLOC=0 -sSTACK_SIZE=4MB)
set_target_properties(player PROPERTIES SUFFIX .wasm)
