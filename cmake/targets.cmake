# How every target of ours is compiled.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O1 keeps the first build short; the hot folders ask for more with OPTIMISED.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
set(WARPWATCH_HOT_OPTIMISATION -O2)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The linker lists its inputs unescaped, so a path with a space would be relinked at every build.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/warpwatch")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(NOT EMSCRIPTEN)
  # The same for executables as for libraries, so that they can share precompiled headers.
  add_compile_options(-fPIC)
endif()
include_directories("${PROJECT_SOURCE_DIR}")

# All that a user runs, and no test. The launcher builds only the part that its command needs, and
# each of these holds the one before.
add_custom_target(for_the_command_line)
add_custom_target(for_the_window)
add_custom_target(product)
add_dependencies(for_the_window for_the_command_line)
add_dependencies(product for_the_window)

# Parses the standard headers once, for the targets that follow in this folder and below. A
# source with options of its own must skip them.
function(warpwatch_precompile name)
  if(NOT WARPWATCH_UNITY)
    return()
  endif()
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  target_precompile_headers(${name} PRIVATE
    <algorithm> <array> <charconv> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex>
    <optional> <set> <span> <string> <thread> <unordered_map> <variant> <vector>)
  set(WARPWATCH_PRECOMPILED ${name} PARENT_SCOPE)
endfunction()

# Compiles each folder of a target as one unit. Most of a file's time goes on headers and templates,
# so this more than halves the first build. It needs a folder's file-local names to be distinct.
function(warpwatch_compile_by_folder name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${WARPWATCH_UNITY} UNITY_BUILD_MODE GROUP)
  # GCC takes a source that is included in such a unit for a header.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  if(WARPWATCH_PRECOMPILED)
    target_precompile_headers(${name} REUSE_FROM ${WARPWATCH_PRECOMPILED})
  endif()
  get_target_property(sources ${name} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "all_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

function(warpwatch_executable name)
  add_executable(${name} ${ARGN})
  warpwatch_compile_by_folder(${name})
endfunction()

# warpwatch_library(NAME [OPTIMISED] SOURCES ... [PUBLIC ...] [PRIVATE ...])
function(warpwatch_library name)
  cmake_parse_arguments(ARG "OPTIMISED" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  if(ARG_OPTIMISED)
    # Headers that were precompiled with other options do not fit.
    unset(WARPWATCH_PRECOMPILED)
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:${WARPWATCH_HOT_OPTIMISATION}>)
  endif()
  warpwatch_compile_by_folder(${name})
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# A library that is loaded into the user's program, which may bring an older libstdc++:
# ours is linked statically and only the CUDA runtime's names are exported.
function(warpwatch_preloaded_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PRIVATE" ${ARGN})
  add_library(${name} SHARED ${ARG_SOURCES})
  warpwatch_compile_by_folder(${name})
  target_link_libraries(${name} PRIVATE ${ARG_PRIVATE})
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc
                      LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:--no-undefined)
  add_dependencies(for_the_command_line ${name})
endfunction()
