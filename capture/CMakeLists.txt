# Without the toolkit, the build is a viewer of recordings and trace files.
find_package(CUDAToolkit 13)

add_subdirectory(ptx)
add_subdirectory(journal)
add_subdirectory(preload)
add_subdirectory(process)
add_subdirectory(build)
add_subdirectory(project)
add_subdirectory(libraries)
add_subdirectory(gpu)

warpwatch_library(warpwatch_capture
  SOURCES inquire.cpp library_kernels.cpp prepare.cpp run.cpp
  PUBLIC warpwatch_build warpwatch_gpu warpwatch_journal warpwatch_project)
target_compile_definitions(warpwatch_capture PRIVATE
  WARPWATCH_SANITIZER_RUNTIME="${WARPWATCH_SANITIZER_RUNTIME}")
add_subdirectory(emulator)
