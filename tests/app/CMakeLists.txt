warpwatch_tests(app_tests SOURCES command_line_test.cpp lessons_test.cpp LIBRARIES warpwatch_app)
warpwatch_tests(command_tests
  SOURCES accidents_test.cpp fix_test.cpp libraries_test.cpp many_files_test.cpp profile_test.cpp projects_test.cpp
          reference_scenes_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json warpwatch_app)
target_compile_definitions(command_tests PRIVATE WARPWATCH_TESTED_DEVICE="emulator")
foreach(case InstallsOnceUnderTheXdgCache StartsAnInterruptedInstallAgain
             DownloadsAnInstallerOnlyWhenToldTo)
  add_test(NAME Launcher.${case} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/launcher_test.sh" ${case})
endforeach()
# A sanitized program names its source files, so it is not one to install.
if(WARPWATCH_SANITIZE)
  return()
endif()
add_test(NAME Install.RunsAfterAMove
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh" "${CMAKE_COMMAND}" "${CMAKE_READELF}"
          "${PROJECT_BINARY_DIR}")
