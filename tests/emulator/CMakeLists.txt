warpwatch_tests(emulator_tests
  SOURCES
    behaviour_test.cpp contracts_test.cpp cuda_12_test.cpp memory_test.cpp probed_ptx_test.cpp
    recordings_test.cpp referee_test.cpp repeated_blocks_test.cpp screened_ptx_test.cpp
    sizes_test.cpp
  LIBRARIES warpwatch_app warpwatch_interpreter)
