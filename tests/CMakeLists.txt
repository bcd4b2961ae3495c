set(WARPWATCH_TEST_TOOLS "" CACHE PATH "An install of tests/environment.yml, if there is one")
foreach(tool NODE FIREFOX NVCC_12)
  set(WARPWATCH_${tool} "" CACHE FILEPATH "Tests that need this program skip without it")
endforeach()
list(APPEND CMAKE_PREFIX_PATH "${WARPWATCH_TEST_TOOLS}")
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Tests gain more from compiling quickly than from running quickly.
add_compile_options(-O0)
warpwatch_precompile(warpwatch_test_headers)

# The tests have a cache of their own, but not a toolchain.
cmake_path(GET WARPWATCH_TEST_TOOLS PARENT_PATH environments)
# The tests' Mesa and the system's would share a shader cache, and the older one shortens its index
# while the newer one has it mapped.
set(test_environment
  "MESA_SHADER_CACHE_DISABLE=true"
  "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-home/cache"
  "XDG_CONFIG_HOME=${PROJECT_BINARY_DIR}/test-home/config"
  "XDG_STATE_HOME=${PROJECT_BINARY_DIR}/test-home/state"
  "LC_ALL=C"
  "RC_PARAMS=seed=1"
  "WARPWATCH_ENVIRONMENTS=${environments}"
  "WARPWATCH_TEST_TOOLS=${WARPWATCH_TEST_TOOLS}"
  "WARPWATCH_NODE=${WARPWATCH_NODE}"
  "WARPWATCH_NVCC_12=${WARPWATCH_NVCC_12}"
  ${WARPWATCH_SANITIZER_ENVIRONMENT})
file(CREATE_LINK "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/checkout" SYMBOLIC)

# warpwatch_tests(NAME SOURCES ... [LIBRARIES ...])
function(warpwatch_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  warpwatch_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE warpwatch_test_support GTest::gtest_main GTest::gmock
                        rapidcheck ${ARG_LIBRARIES})
  add_dependencies(${name} product)
  set_target_properties(${name} PROPERTIES
    TEST_LAUNCHER "${CMAKE_COMMAND};-E;env;${test_environment}")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 600 LABELS "${name}")
endfunction()

add_subdirectory(support)
add_subdirectory(trace)
add_subdirectory(source)
add_subdirectory(analysis)
add_subdirectory(app)
add_subdirectory(gpu)
add_subdirectory(capture)
add_subdirectory(emulator)
add_subdirectory(viz)
add_subdirectory(player)
add_subdirectory(values)
add_subdirectory(window)
add_subdirectory(editor)
add_subdirectory(remote)
add_subdirectory(web)
add_subdirectory(fuzz)

set(layers_test "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh")
foreach(layer IN LISTS WARPWATCH_LAYERS)
  add_test(NAME Layers.IncludeOnlyFromBelow/${layer}
           COMMAND "${layers_test}" includes ${layer} ${WARPWATCH_USED_BY_${layer}})
endforeach()
add_test(NAME Layers.RefuseAWrongLink
         COMMAND "${layers_test}" wrong_link "${CMAKE_COMMAND}" "${CMAKE_MAKE_PROGRAM}")

if(NOT WARPWATCH_UNITY)
  include(lone_headers.cmake)
endif()
