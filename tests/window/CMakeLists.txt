if(NOT TARGET warpwatch-window)
  return()
endif()

find_package(GIF REQUIRED)
warpwatch_tests(window_tests
  SOURCES
    background_test.cpp
    clicker_test.cpp
    desktop.cpp
    export_test.cpp
    formats_test.cpp
    settings_test.cpp
    stage_test.cpp
    window_test.cpp
  LIBRARIES warpwatch_scene_checks warpwatch_desktop GIF::GIF nlohmann_json::nlohmann_json)

# Both environments hold a libEGL, and that of the product must come first.
if(WARPWATCH_TEST_TOOLS)
  set_target_properties(window_tests PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${CMAKE_BUILD_RPATH};${WARPWATCH_TEST_TOOLS}/lib")
endif()
