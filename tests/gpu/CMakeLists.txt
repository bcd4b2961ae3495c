warpwatch_tests(gpu_tests SOURCES capture_test.cpp LIBRARIES warpwatch_app)
