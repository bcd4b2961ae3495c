warpwatch_tests(capture_tests
  SOURCES probe_log_test.cpp probe_pass_test.cpp ptx_test.cpp screen_cell_test.cpp
  LIBRARIES warpwatch_capture)
warpwatch_tests(build_tests
  SOURCES compile_test.cpp process_test.cpp
  LIBRARIES warpwatch_capture)

warpwatch_tests(own_code_tests SOURCES own_code_test.cpp LIBRARIES warpwatch_source_files)
add_library(old_driver SHARED old_driver.cpp)
set_target_properties(old_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/old-driver")
add_dependencies(own_code_tests old_driver)
