warpwatch_library(warpwatch_report
  SOURCES cli/explain.cpp cli/fix_report.cpp cli/profile_report.cpp cli/report.cpp cli/report_json.cpp
  PUBLIC warpwatch_app
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(cli/report_json.cpp PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

find_package(CLI11 REQUIRED)

warpwatch_library(warpwatch_app
  SOURCES
    cli/command_line.cpp cli/terminal.cpp runs/audit.cpp runs/fit.cpp runs/fix.cpp runs/follow.cpp runs/opening.cpp
    runs/record.cpp runs/reruns.cpp runs/runner.cpp runs/timed_run.cpp runs/trial.cpp
  PUBLIC warpwatch_capture warpwatch_inputs
  PRIVATE CLI11::CLI11)
# CLI11 takes long to optimise and runs once.
set_source_files_properties(cli/command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS "WARPWATCH_VERSION=\"${PROJECT_VERSION}\""
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

warpwatch_executable(warpwatch cli/console.cpp cli/doctor.cpp cli/lesson_list.cpp cli/main.cpp
  cli/outputs.cpp)
target_link_libraries(warpwatch PRIVATE warpwatch_app warpwatch_report nlohmann_json::nlohmann_json)
add_dependencies(product warpwatch)

add_subdirectory(desktop)
if(TARGET warpwatch_host)
  add_subdirectory(desktop/editor)
endif()
