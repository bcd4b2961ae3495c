warpwatch_tests(gpu_tests
  SOURCES capture_test.cpp gaps_test.cpp screen_test.cpp ../app/libraries_test.cpp
  LIBRARIES warpwatch_app warpwatch_gap_programs)
target_compile_definitions(gpu_tests PRIVATE WARPWATCH_TESTED_DEVICE="gpu")
