warpwatch_tests(capture_tests
  SOURCES probe_log_test.cpp probe_pass_test.cpp ptx_test.cpp
  LIBRARIES warpwatch_capture)
warpwatch_tests(source_tests
  SOURCES compile_test.cpp decode_test.cpp generated_main_test.cpp process_test.cpp source_test.cpp
  LIBRARIES warpwatch_capture)
