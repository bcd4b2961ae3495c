# ./run builds these with clang and libFuzzer. Compiling them here keeps them in step with the code.
add_library(fuzzers OBJECT
  connection_fuzzer.cpp ptx_fuzzer.cpp source_fuzzer.cpp trace_fuzzer.cpp)
target_link_libraries(fuzzers PRIVATE zstd::libzstd_shared)
