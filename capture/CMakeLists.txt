# Without the toolkit, the build is a viewer of recordings and trace files.
find_package(CUDAToolkit 13)

add_subdirectory(source)
add_subdirectory(ptx)
add_subdirectory(journal)
add_subdirectory(process)
add_subdirectory(compile)
add_subdirectory(gpu)

warpwatch_library(warpwatch_capture
  SOURCES build.cpp header_kernels.cpp run.cpp
  PUBLIC warpwatch_compile warpwatch_gpu warpwatch_journal)
target_compile_definitions(warpwatch_capture PRIVATE
  WARPWATCH_SANITIZER_RUNTIME="${WARPWATCH_SANITIZER_RUNTIME}")
add_subdirectory(emulator)
