warpwatch_library(warpwatch_report
  SOURCES cli/explain.cpp cli/fix_report.cpp cli/profile_report.cpp cli/report.cpp cli/report_json.cpp
  PUBLIC warpwatch_app
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(cli/report_json.cpp PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
warpwatch_library(warpwatch_pages
  SOURCES pages/html.cpp pages/page_maker.cpp
  PUBLIC warpwatch_app
  PRIVATE OpenSSL::Crypto ZLIB::ZLIB tomlplusplus::tomlplusplus)

find_path(HTTPLIB_INCLUDE_DIR httplib.h)
if(HTTPLIB_INCLUDE_DIR)
  warpwatch_executable(warpwatch-serve serve/folder.cpp serve/main.cpp serve/runs.cpp serve/server.cpp)
  target_include_directories(warpwatch-serve SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
  target_link_libraries(warpwatch-serve PRIVATE warpwatch_pages nlohmann_json::nlohmann_json OpenSSL::Crypto)
  add_dependencies(product warpwatch-serve)
endif()

find_package(CLI11 REQUIRED)

warpwatch_library(warpwatch_app
  SOURCES
    cli/command_line.cpp cli/terminal.cpp runs/audit.cpp runs/fit.cpp runs/fix.cpp runs/follow.cpp
    runs/doomed_run.cpp runs/opening.cpp runs/quiet_run.cpp runs/screen_run.cpp
    runs/record.cpp runs/reruns.cpp runs/runner.cpp runs/timed_run.cpp runs/trial.cpp
  PUBLIC warpwatch_capture warpwatch_inputs
  PRIVATE CLI11::CLI11)
# CLI11 takes long to optimise and runs once.
set_source_files_properties(cli/command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS "WARPWATCH_VERSION=\"${PROJECT_VERSION}\""
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

warpwatch_executable(warpwatch cli/console.cpp cli/doctor.cpp cli/lesson_list.cpp cli/main.cpp
  cli/outputs.cpp)
target_link_libraries(warpwatch PRIVATE warpwatch_pages warpwatch_report nlohmann_json::nlohmann_json)
add_dependencies(for_the_command_line warpwatch)

add_subdirectory(desktop)
if(TARGET warpwatch_host)
  add_subdirectory(desktop/editor)
endif()
