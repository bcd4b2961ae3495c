warpwatch_tests(trace_tests SOURCES trace_file_test.cpp)
