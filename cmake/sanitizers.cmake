# The sanitizers of CMakePresets.json. They also watch the emulator inside the programs that it runs.

set(WARPWATCH_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize names them")
if(NOT WARPWATCH_SANITIZE)
  return()
endif()

add_compile_options(-fsanitize=${WARPWATCH_SANITIZE} -fno-sanitize-recover=all -g1)
# Checks as calls compile far sooner than checks in line.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${WARPWATCH_SANITIZE})

set(WARPWATCH_HOT_OPTIMISATION -O1)

# A user's program is not built with them, so their runtime is preloaded in front of our library.
if(WARPWATCH_SANITIZE MATCHES "^(a)ddress|^(t)hread")
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}"
                          -print-file-name=lib${CMAKE_MATCH_1}${CMAKE_MATCH_2}san.so
                  OUTPUT_VARIABLE WARPWATCH_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

# Tests crash programs and ask for vast memory on purpose, and Mesa is not ours to check.
set(options "handle_segv=0:allocator_may_return_null=1:abort_on_error=1")
set(WARPWATCH_SANITIZER_ENVIRONMENT
  # The frames that it makes to find uses after return are not aligned for GCC's AVX-512 code.
  "ASAN_OPTIONS=${options}:detect_stack_use_after_return=0"
  "UBSAN_OPTIONS=${options}:print_stacktrace=1"
  "LSAN_OPTIONS=print_suppressions=0:suppressions='${PROJECT_SOURCE_DIR}/tests/foreign-leaks.txt'"
  "TSAN_OPTIONS=${options}:halt_on_error=1:ignore_noninstrumented_modules=1")
