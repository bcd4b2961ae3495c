warpwatch_library(warpwatch_report
  SOURCES report.cpp report_json.cpp
  PUBLIC warpwatch_text
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(report_json.cpp PROPERTIES COMPILE_OPTIONS -O0)

find_package(CLI11 REQUIRED)

warpwatch_library(warpwatch_app
  SOURCES audit.cpp command_line.cpp input.cpp lesson.cpp recordings.cpp reruns.cpp run.cpp
          runner.cpp trial.cpp
  PUBLIC warpwatch_capture warpwatch_text
  PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)
# CLI11 takes long to optimise and runs once.
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS "WARPWATCH_VERSION=\"${PROJECT_VERSION}\"" COMPILE_OPTIONS -O0)

warpwatch_executable(warpwatch console.cpp doctor.cpp lesson_list.cpp main.cpp)
target_link_libraries(warpwatch PRIVATE warpwatch_app warpwatch_report nlohmann_json::nlohmann_json)
add_dependencies(product warpwatch)

add_subdirectory(window)
if(TARGET warpwatch_session)
  add_subdirectory(editor)
endif()
