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
  SOURCES
    diagnosis.cpp inquire.cpp library_kernels.cpp machine.cpp prepare.cpp run.cpp
    remote/connection.cpp remote/luggage.cpp remote/messages.cpp remote/peer.cpp
  PUBLIC warpwatch_build warpwatch_gpu warpwatch_journal warpwatch_project)
target_compile_definitions(warpwatch_capture PRIVATE
  WARPWATCH_SANITIZER_RUNTIME="${WARPWATCH_SANITIZER_RUNTIME}")
add_subdirectory(emulator)

# What `--host` sends to the far side, with the libraries that it needs.
warpwatch_executable(warpwatch-capture
  remote/program/main.cpp remote/program/orders.cpp remote/program/slurm.cpp)
target_link_libraries(warpwatch-capture PRIVATE warpwatch_capture)
target_link_options(warpwatch-capture PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
set_property(TARGET warpwatch-capture APPEND PROPERTY BUILD_RPATH "$ORIGIN/../lib/warpwatch/bundled")
add_dependencies(for_the_command_line warpwatch-capture)
